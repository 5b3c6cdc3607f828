package api

import (
	"context"
	"net/http"

	"feedme/shared/service"
	"feedme/shared/wire"
)

func (a *api) deliveryRoutes() {
	handleJSON(a, a.listDeliveries, route{
		pattern: "GET /v1/destinations/{id}/deliveries", summary: "List deliveries",
	})
	handleNoContent(a, a.resendDelivery, route{
		pattern: "POST /v1/destinations/{id}/deliveries/{alert}/resend",
		summary: "Send a delivery again",
		status:  http.StatusAccepted,
	})
	handleJSON(a, a.listMessages, route{
		pattern: "GET /v1/destinations/{id}/messages", summary: "Collect a desktop's messages",
	})
	handleNoContent(a, a.acknowledgeMessage, route{
		pattern: "DELETE /v1/destinations/{id}/messages/{message}", summary: "Acknowledge a desktop's message",
	})
}

type deliveryPath struct {
	ID    string `path:"id"`
	Alert string `path:"alert" maxLength:"100"`
}

type messagePath struct {
	ID      string `path:"id"`
	Message string `path:"message" maxLength:"100"`
}

func (a *api) listDeliveries(
	ctx context.Context, c service.Caller, in *withIDAndPaging,
) (wire.Page[wire.Delivery], error) {
	return a.service.Deliveries(ctx, c.User, in.ID, in.Paging)
}

func (a *api) resendDelivery(ctx context.Context, c service.Caller, in *deliveryPath) error {
	return a.service.Resend(ctx, c.User, in.ID, in.Alert)
}

func (a *api) listMessages(
	ctx context.Context, c service.Caller, in *withIDAndPaging,
) (wire.Page[wire.Message], error) {
	return a.service.Messages(ctx, c.User, in.ID, in.Limit)
}

func (a *api) acknowledgeMessage(ctx context.Context, c service.Caller, in *messagePath) error {
	return a.service.AcknowledgeMessage(ctx, c.User, in.ID, in.Message)
}
