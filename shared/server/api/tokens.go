package api

import (
	"context"
	"net/http"

	"feedme/shared/service"
	"feedme/shared/wire"
)

func (a *api) tokenRoutes() {
	handleJSON(a, a.listTokens, route{pattern: "GET /v1/tokens", summary: "List tokens"})
	handleJSON(a, a.createToken, route{
		pattern: "POST /v1/tokens", summary: "Create a token", status: http.StatusCreated,
	})
	handleJSON(a, a.renameToken, route{pattern: "PATCH /v1/tokens/{id}", summary: "Rename a token"})
	handleNoContent(a, a.revokeToken, route{pattern: "DELETE /v1/tokens/{id}", summary: "Revoke a token"})
}

func (a *api) listTokens(ctx context.Context, c service.Caller, in *wire.Paging) (wire.Page[wire.Token], error) {
	all, err := a.service.Tokens(ctx, c.User)
	return service.PageOf(all, *in, func(t wire.Token) string { return t.ID }), err
}

func (a *api) createToken(ctx context.Context, c service.Caller, in *withBody[wire.Named]) (wire.Token, error) {
	return a.service.CreateToken(ctx, c.User, in.Body)
}

func (a *api) renameToken(ctx context.Context, c service.Caller, in *withIDAndBody[wire.Named]) (wire.Token, error) {
	return a.service.RenameToken(ctx, c.User, in.ID, in.Body)
}

func (a *api) revokeToken(ctx context.Context, c service.Caller, in *withID) error {
	return a.service.DeleteToken(ctx, c.User, in.ID)
}
