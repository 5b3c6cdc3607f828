package client

import (
	"context"
	"net/http"

	"feedme/shared/wire"
)

// Sessions lists the browsers in which the user is signed in.
func (c Client) Sessions(ctx context.Context) ([]wire.Session, error) {
	return List[wire.Session](ctx, c, "/v1/sessions", 0)
}

// SignOut signs one browser out.
func (c Client) SignOut(ctx context.Context, id string) error {
	return c.do(ctx, http.MethodDelete, pathOf("/v1/sessions/%s", id))
}

// SignOutAll signs every browser out, and voids the user's unused sign-in links.
func (c Client) SignOutAll(ctx context.Context) error {
	return c.do(ctx, http.MethodDelete, "/v1/sessions")
}
