package api

import (
	"context"

	"feedme/shared/service/auth"
	"feedme/shared/wire"
)

func (a *api) statusRoutes() {
	handleJSON(a, a.showStatus, route{pattern: "GET /v1/status", summary: "Show what fails"})
}

func (a *api) showStatus(ctx context.Context, c auth.Caller, _ *noInput) (wire.Status, error) {
	return a.service.Status.Report(ctx, c.User)
}
