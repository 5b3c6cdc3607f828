package api

import (
	"context"
	"net/http"

	"feedme/shared/notify"
	"feedme/shared/service"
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
	ctx context.Context, c service.Caller, in *wire.Paging,
) (wire.Page[wire.Destination], error) {
	all, err := a.service.Destinations(ctx, c.User)
	return service.PageOf(all, *in, func(d wire.Destination) string { return d.ID }), err
}

func (a *api) createDestination(
	ctx context.Context, c service.Caller, in *withBody[wire.NewDestination],
) (wire.Destination, error) {
	return a.service.CreateDestination(ctx, c.User, in.Body)
}

func (a *api) showDestination(ctx context.Context, c service.Caller, in *withID) (wire.Destination, error) {
	return a.service.Destination(ctx, c.User, in.ID)
}

func (a *api) changeDestination(
	ctx context.Context, c service.Caller, in *withIDAndBody[wire.DestinationChange],
) (wire.Destination, error) {
	return a.service.ChangeDestination(ctx, c.User, in.ID, in.Body)
}

func (a *api) deleteDestination(ctx context.Context, c service.Caller, in *withID) error {
	return a.service.DeleteDestination(ctx, c.User, in.ID)
}

func (a *api) replaceSecret(ctx context.Context, c service.Caller, in *withID) (wire.Destination, error) {
	return a.service.ReplaceSecret(ctx, c.User, in.ID)
}

func (a *api) testDestination(ctx context.Context, c service.Caller, in *withID) (wire.TestResult, error) {
	return a.service.TestDestination(ctx, c.User, in.ID)
}

func (a *api) sendConfirmation(ctx context.Context, c service.Caller, in *withID) (wire.TestResult, error) {
	return a.service.SendConfirmation(ctx, c.User, in.ID)
}

func (a *api) resumeDestination(ctx context.Context, c service.Caller, in *withID) (wire.Destination, error) {
	return a.service.Resume(ctx, c.User, in.ID)
}
