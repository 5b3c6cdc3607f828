package client

import (
	"context"
	"net/http"

	"feedme/shared/wire"
)

// Me returns the user with their settings.
func (c Client) Me(ctx context.Context) (wire.Me, error) {
	return Call[wire.Me](ctx, c, http.MethodGet, "/v1/me", nil)
}

// ChangeSettings changes the user's settings.
func (c Client) ChangeSettings(ctx context.Context, change wire.SettingsChange) (wire.Me, error) {
	return Call[wire.Me](ctx, c, http.MethodPatch, "/v1/me", change)
}
