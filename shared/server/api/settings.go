package api

import (
	"context"

	"feedme/shared/service/auth"
	"feedme/shared/wire"
)

func (a *api) settingsRoutes() {
	handleJSON(a, a.showMe, route{pattern: "GET /v1/me", summary: "Show yourself"})
	handleJSON(a, a.changeSettings, route{pattern: "PATCH /v1/me", summary: "Change your settings"})
}

func (a *api) showMe(_ context.Context, c auth.Caller, _ *noInput) (wire.Me, error) {
	return a.service.Settings.Me(c.User), nil
}

func (a *api) changeSettings(
	ctx context.Context, c auth.Caller, in *withBody[wire.SettingsChange],
) (wire.Me, error) {
	return a.service.Settings.Change(ctx, c.User, in.Body)
}
