package client

import (
	"context"
	"net/http"

	"feedme/shared/wire"
)

// Tokens lists the user's API tokens.
func (c Client) Tokens(ctx context.Context) ([]wire.Token, error) {
	return List[wire.Token](ctx, c, "/v1/tokens", 0)
}

// CreateToken makes an API token.
func (c Client) CreateToken(ctx context.Context, request wire.Named) (wire.Token, error) {
	return Call[wire.Token](ctx, c, http.MethodPost, "/v1/tokens", request)
}

// RenameToken changes a token's name.
func (c Client) RenameToken(ctx context.Context, id string, request wire.Named) (wire.Token, error) {
	return Call[wire.Token](ctx, c, http.MethodPatch, pathOf("/v1/tokens/%s", id), request)
}

// DeleteToken revokes a token.
func (c Client) DeleteToken(ctx context.Context, id string) error {
	return c.do(ctx, http.MethodDelete, pathOf("/v1/tokens/%s", id))
}
