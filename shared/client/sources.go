package client

import (
	"context"
	"net/http"

	"feedme/shared/wire"
)

// Sources lists what the team shares, and the user's own private feeds.
func (c Client) Sources(ctx context.Context) ([]wire.Source, error) {
	return List[wire.Source](ctx, c, "/v1/sources", 0)
}

// JoinShared subscribes to every feed that the team shares.
func (c Client) JoinShared(ctx context.Context) (wire.Imported, error) {
	return Call[wire.Imported](ctx, c, http.MethodPost, "/v1/sources/join", nil)
}

// ImportOPML subscribes to the feeds of an OPML file.
func (c Client) ImportOPML(ctx context.Context, file []byte) (wire.Imported, error) {
	return Call[wire.Imported](ctx, c, http.MethodPost, "/v1/opml", file)
}

// ExportOPML returns the user's feeds as an OPML file.
func (c Client) ExportOPML(ctx context.Context) ([]byte, error) {
	return c.Raw(ctx, http.MethodGet, "/v1/opml", nil)
}
