package api

import (
	"context"

	"feedme/shared/service/auth"
	"feedme/shared/wire"
)

func (a *api) configRoutes() {
	handleJSON(a, a.exportConfig, route{pattern: "GET /v1/config", summary: "Export the configuration"})
	handleJSON(a, a.applyConfig, route{
		pattern: "POST /v1/config/apply", summary: "Apply a configuration", maxBodyBytes: wire.MaxConfigBytes,
	})
}

func (a *api) exportConfig(ctx context.Context, c auth.Caller, _ *noInput) (wire.Config, error) {
	return a.service.Config.Export(ctx, c.User)
}

func (a *api) applyConfig(ctx context.Context, c auth.Caller, in *withBody[wire.Apply]) (wire.Applied, error) {
	return a.service.Config.Apply(ctx, c.User, in.Body)
}
