package api

import (
	"context"

	"feedme/shared/domain"
	"feedme/shared/service/auth"
	"feedme/shared/wire"
)

func (a *api) historyRoutes() {
	handleJSON(a, a.listHistory, route{pattern: "GET /v1/alerts", summary: "List the history", access: userOrGuest})
	handleJSON(a, a.showAlert, route{pattern: "GET /v1/alerts/{id}", summary: "Show an alert", access: userOrGuest})
}

type historyQuery struct {
	wire.HistoryFilter
	wire.Paging
}

func (a *api) listHistory(ctx context.Context, c auth.Caller, in *historyQuery) (wire.Page[domain.Item], error) {
	return a.service.History.Search(ctx, c.User, in.HistoryFilter, in.Paging)
}

func (a *api) showAlert(ctx context.Context, c auth.Caller, in *withID) (domain.Item, error) {
	return a.service.History.Alert(ctx, c.User, in.ID)
}
