package api

import (
	"context"
	"net/http"

	"feedme/shared/service"
	"feedme/shared/wire"
)

func (a *api) subscriptionRoutes() {
	handleJSON(a, a.listSubscriptions, route{pattern: "GET /v1/subscriptions", summary: "List subscriptions"})
	handleJSON(a, a.subscribe, route{
		pattern: "POST /v1/subscriptions", summary: "Subscribe", status: http.StatusCreated,
	})
	handleJSON(a, a.showSubscription, route{pattern: "GET /v1/subscriptions/{id}", summary: "Show a subscription"})
	handleJSON(a, a.changeSubscription, route{
		pattern: "PATCH /v1/subscriptions/{id}", summary: "Change a subscription",
	})
	handleNoContent(a, a.unsubscribe, route{pattern: "DELETE /v1/subscriptions/{id}", summary: "Unsubscribe"})
	handleJSON(a, a.refresh, route{pattern: "POST /v1/subscriptions/{id}/refresh", summary: "Poll a feed now"})
}

func (a *api) listSubscriptions(
	ctx context.Context, c service.Caller, in *wire.Paging,
) (wire.Page[wire.Subscription], error) {
	return a.service.SubscriptionPage(ctx, c.User, *in)
}

func (a *api) subscribe(
	ctx context.Context, c service.Caller, in *withBody[wire.NewSubscription],
) (wire.Subscription, error) {
	return a.service.Subscribe(ctx, c.User, in.Body)
}

func (a *api) showSubscription(ctx context.Context, c service.Caller, in *withID) (wire.Subscription, error) {
	return a.service.Subscription(ctx, c.User, in.ID)
}

func (a *api) changeSubscription(
	ctx context.Context, c service.Caller, in *withIDAndBody[wire.SubscriptionChange],
) (wire.Subscription, error) {
	return a.service.ChangeSubscription(ctx, c.User, in.ID, in.Body)
}

func (a *api) unsubscribe(ctx context.Context, c service.Caller, in *withID) error {
	return a.service.Unsubscribe(ctx, c.User, in.ID)
}

func (a *api) refresh(ctx context.Context, c service.Caller, in *withID) (wire.Refreshed, error) {
	return a.service.Refresh(ctx, c.User, in.ID)
}
