package client

import (
	"context"
	"net/http"

	"feedme/shared/wire"
)

// SignInLink makes a link that signs a user in once.
func (c Client) SignInLink(ctx context.Context, request wire.SignInRequest) (wire.SignInLink, error) {
	return Call[wire.SignInLink](ctx, c, http.MethodPost, "/v1/signin-links", request)
}

// SignIn spends a sign-in link on an API token. The client needs no token for it.
func (c Client) SignIn(ctx context.Context, request wire.SignIn) (wire.SignedIn, error) {
	return Call[wire.SignedIn](ctx, c, http.MethodPost, "/v1/signin", request)
}
