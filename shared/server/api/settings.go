package api

import (
	"context"

	"feedme/shared/service"
	"feedme/shared/wire"
)

func (a *api) settingsRoutes() {
	handleJSON(a, a.showStatus, route{pattern: "GET /v1/status", summary: "Show what fails"})
	handleJSON(a, a.showMe, route{pattern: "GET /v1/me", summary: "Show yourself"})
	handleJSON(a, a.changeSettings, route{pattern: "PATCH /v1/me", summary: "Change your settings"})
}

func (a *api) showStatus(ctx context.Context, c service.Caller, _ *noInput) (wire.Status, error) {
	return a.service.Status(ctx, c.User)
}

func (a *api) showMe(_ context.Context, c service.Caller, _ *noInput) (wire.Me, error) {
	return a.service.Me(c.User), nil
}

func (a *api) changeSettings(
	ctx context.Context, c service.Caller, in *withBody[wire.SettingsChange],
) (wire.Me, error) {
	return a.service.ChangeSettings(ctx, c.User, in.Body)
}
