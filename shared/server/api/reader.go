package api

import (
	"context"

	"feedme/shared/service/auth"
	"feedme/shared/wire"
)

func (a *api) readerRoutes() {
	handleJSON(a, a.showReader, route{pattern: "GET /v1/reader", summary: "Show your feed reader"})
	handleJSON(a, a.connectReader, route{pattern: "PUT /v1/reader", summary: "Connect a feed reader"})
	handleJSON(a, a.changeReader, route{pattern: "PATCH /v1/reader", summary: "Change your feed reader's settings"})
	handleJSON(a, a.refreshReader, route{pattern: "POST /v1/reader/refresh", summary: "Poll your feed reader now"})
	handleJSON(a, a.disconnectReader, route{pattern: "DELETE /v1/reader", summary: "Disconnect your feed reader"})
}

func (a *api) showReader(ctx context.Context, c auth.Caller, _ *noInput) (wire.Reader, error) {
	return a.service.Reader.Get(ctx, c.User)
}

func (a *api) connectReader(ctx context.Context, c auth.Caller, in *withBody[wire.NewReader]) (wire.Reader, error) {
	return a.service.Reader.Connect(ctx, c.User, in.Body)
}

func (a *api) changeReader(ctx context.Context, c auth.Caller, in *withBody[wire.ReaderChange]) (wire.Reader, error) {
	return a.service.Reader.Change(ctx, c.User, in.Body)
}

func (a *api) refreshReader(ctx context.Context, c auth.Caller, _ *noInput) (wire.Refreshed, error) {
	return a.service.Reader.Refresh(ctx, c.User)
}

func (a *api) disconnectReader(ctx context.Context, c auth.Caller, in *wire.Disconnection) (wire.Disconnected, error) {
	return a.service.Reader.Disconnect(ctx, c.User, *in)
}
