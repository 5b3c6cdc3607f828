package api

import (
	"context"
	"net/http"

	"feedme/shared/notify"
	"feedme/shared/service/auth"
	"feedme/shared/wire"
)

func (a *api) destinationRoutes() {
	handleJSON(a, a.listDestinations, route{pattern: "GET /v1/destinations", summary: "List destinations"})
	handleJSON(a, a.createDestination, route{
		pattern: "POST /v1/destinations", summary: "Create a destination", status: http.StatusCreated,
	})
	a.listKindsInSchema()
	handleJSON(a, a.showDestination, route{pattern: "GET /v1/destinations/{id}", summary: "Show a destination"})
	handleJSON(a, a.changeDestination, route{
		pattern: "PATCH /v1/destinations/{id}", summary: "Change a destination",
	})
	handleNoContent(a, a.deleteDestination, route{
		pattern: "DELETE /v1/destinations/{id}", summary: "Delete a destination",
	})
	handleJSON(a, a.replaceSecret, route{
		pattern: "POST /v1/destinations/{id}/secret", summary: "Replace a destination's secret",
	})
	handleJSON(a, a.testDestination, route{
		pattern: "POST /v1/destinations/{id}/test", summary: "Send a test message",
	})
	handleJSON(a, a.sendConfirmation, route{
		pattern: "POST /v1/destinations/{id}/confirmation", summary: "Send the confirming mail again",
	})
	handleJSON(a, a.resumeDestination, route{
		pattern: "POST /v1/destinations/{id}/resume", summary: "Resume a destination",
	})

	handleJSON(a, a.listDeliveries, route{
		pattern: "GET /v1/destinations/{id}/deliveries", summary: "List deliveries",
	})
	handleNoContent(a, a.resendDelivery, route{
		pattern: "POST /v1/destinations/{id}/deliveries/{alert}/resend",
		summary: "Send a delivery again",
		status:  http.StatusAccepted,
	})
	handleNoContent(a, a.resendFailed, route{
		pattern: "POST /v1/destinations/{id}/resend",
		summary: "Send again every delivery that was given up",
		status:  http.StatusAccepted,
	})
	handleJSON(a, a.listMessages, route{
		pattern: "GET /v1/destinations/{id}/messages", summary: "Collect a desktop's messages",
	})
	handleNoContent(a, a.acknowledgeMessage, route{
		pattern: "DELETE /v1/destinations/{id}/messages/{message}", summary: "Acknowledge a desktop's message",
	})
}

// listKindsInSchema puts the kinds of destination in the OpenAPI document, so that notify alone lists them.
func (a *api) listKindsInSchema() {
	schemas := a.huma.OpenAPI().Components.Schemas
	kind := schemas.SchemaFromRef(schemaOf[wire.NewDestination](a).Ref).Properties["kind"]
	for _, name := range notify.KindNames() {
		kind.Enum = append(kind.Enum, name)
	}
	kind.PrecomputeMessages()
}

func (a *api) listDestinations(
	ctx context.Context, c auth.Caller, in *wire.Paging,
) (wire.Page[wire.Destination], error) {
	all, err := a.service.Destinations.List(ctx, c.User)
	return wire.PageOf(all, *in, func(d wire.Destination) string { return d.ID }), err
}

func (a *api) createDestination(
	ctx context.Context, c auth.Caller, in *withBody[wire.NewDestination],
) (wire.Destination, error) {
	return a.service.Destinations.Create(ctx, c.User, in.Body)
}

func (a *api) showDestination(ctx context.Context, c auth.Caller, in *withID) (wire.Destination, error) {
	return a.service.Destinations.Get(ctx, c.User, in.ID)
}

func (a *api) changeDestination(
	ctx context.Context, c auth.Caller, in *withIDAndBody[wire.DestinationChange],
) (wire.Destination, error) {
	return a.service.Destinations.Change(ctx, c.User, in.ID, in.Body)
}

func (a *api) deleteDestination(ctx context.Context, c auth.Caller, in *withID) error {
	return a.service.Destinations.Delete(ctx, c.User, in.ID)
}

func (a *api) replaceSecret(ctx context.Context, c auth.Caller, in *withID) (wire.Destination, error) {
	return a.service.Destinations.ReplaceSecret(ctx, c.User, in.ID)
}

func (a *api) testDestination(ctx context.Context, c auth.Caller, in *withID) (wire.TestResult, error) {
	return a.service.Destinations.Test(ctx, c.User, in.ID)
}

func (a *api) sendConfirmation(ctx context.Context, c auth.Caller, in *withID) (wire.TestResult, error) {
	return a.service.Destinations.SendConfirmation(ctx, c.User, in.ID)
}

func (a *api) resumeDestination(ctx context.Context, c auth.Caller, in *withID) (wire.Destination, error) {
	return a.service.Destinations.Resume(ctx, c.User, in.ID)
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
	ctx context.Context, c auth.Caller, in *withIDAndPaging,
) (wire.Page[wire.Delivery], error) {
	return a.service.Destinations.Deliveries(ctx, c.User, in.ID, in.Paging)
}

func (a *api) resendDelivery(ctx context.Context, c auth.Caller, in *deliveryPath) error {
	return a.service.Destinations.Resend(ctx, c.User, in.ID, in.Alert)
}

func (a *api) resendFailed(ctx context.Context, c auth.Caller, in *withID) error {
	return a.service.Destinations.ResendFailed(ctx, c.User, in.ID)
}

func (a *api) listMessages(
	ctx context.Context, c auth.Caller, in *withIDAndPaging,
) (wire.Page[wire.Message], error) {
	return a.service.Destinations.Messages(ctx, c.User, in.ID, in.Limit)
}

func (a *api) acknowledgeMessage(ctx context.Context, c auth.Caller, in *messagePath) error {
	return a.service.Destinations.AcknowledgeMessage(ctx, c.User, in.ID, in.Message)
}
