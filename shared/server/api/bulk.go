package api

import (
	"context"

	"feedme/shared/service"
	"feedme/shared/wire"
)

func (a *api) bulkRoutes() {
	handleJSON(a, a.changeSeveral, route{
		pattern: "POST /v1/subscriptions/change", summary: "Change several subscriptions",
	})
	handleJSON(a, a.unsubscribeSeveral, route{
		pattern: "POST /v1/subscriptions/remove", summary: "End several subscriptions",
	})
}

func (a *api) changeSeveral(
	ctx context.Context, c service.Caller, in *withBody[wire.SeveralChange],
) (wire.Affected, error) {
	return a.service.ChangeSubscriptions(ctx, c.User, in.Body)
}

func (a *api) unsubscribeSeveral(
	ctx context.Context, c service.Caller, in *withBody[wire.Several],
) (wire.Affected, error) {
	return a.service.UnsubscribeSeveral(ctx, c.User, in.Body)
}
