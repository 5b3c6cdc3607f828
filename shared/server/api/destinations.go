package api

import (
	"context"
	"net/http"

	"feedme/shared/service"
	"feedme/shared/wire"
)

type pagedByID struct {
	ID string `path:"id"`
	wire.Paging
}

type byDelivery struct {
	ID    string `path:"id"`
	Alert string `path:"alert" maxLength:"100"`
}

type byMessage struct {
	ID      string `path:"id"`
	Message string `path:"message" maxLength:"100"`
}

func (a *api) destinationRoutes() {
	s := a.service
	list(a, "GET /v1/destinations", "List destinations", s.Destinations, func(d wire.Destination) string { return d.ID })
	create(a, "POST /v1/destinations", "Create a destination", s.CreateDestination)
	one(a, "GET /v1/destinations/{id}", "Show a destination", s.Destination)
	change(a, "PATCH /v1/destinations/{id}", "Change a destination", s.ChangeDestination)
	act(a, "DELETE /v1/destinations/{id}", "Delete a destination", s.DeleteDestination)
	one(a, "POST /v1/destinations/{id}/secret", "Replace a destination's secret", s.ReplaceSecret)
	one(a, "POST /v1/destinations/{id}/test", "Send a test message", s.TestDestination)
	one(a, "POST /v1/destinations/{id}/resume", "Resume a destination", s.Resume)

	answer(a, route{pattern: "GET /v1/destinations/{id}/deliveries", summary: "List deliveries"},
		func(ctx context.Context, c service.Caller, in *pagedByID) (wire.Page[wire.Delivery], error) {
			return s.Deliveries(ctx, c.User, in.ID, in.Paging)
		})
	perform(a, route{pattern: "POST /v1/destinations/{id}/deliveries/{alert}/resend", summary: "Send a delivery again", status: http.StatusAccepted},
		func(ctx context.Context, c service.Caller, in *byDelivery) error {
			return s.Resend(ctx, c.User, in.ID, in.Alert)
		})
	answer(a, route{pattern: "GET /v1/destinations/{id}/messages", summary: "Collect a desktop's messages"},
		func(ctx context.Context, c service.Caller, in *pagedByID) (wire.Page[wire.Message], error) {
			return s.Messages(ctx, c.User, in.ID, in.Limit)
		})
	perform(a, route{pattern: "DELETE /v1/destinations/{id}/messages/{message}", summary: "Acknowledge a desktop's message"},
		func(ctx context.Context, c service.Caller, in *byMessage) error {
			return s.AcknowledgeMessage(ctx, c.User, in.ID, in.Message)
		})
}
