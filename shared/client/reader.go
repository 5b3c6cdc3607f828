package client

import (
	"context"
	"net/http"
	"strconv"

	"feedme/shared/wire"
)

// Reader returns the user's connection to their feed reader.
func (c Client) Reader(ctx context.Context) (wire.Reader, error) {
	return Call[wire.Reader](ctx, c, http.MethodGet, "/v1/reader", nil)
}

// ConnectReader connects a feed reader, or gives the connected one a new password.
func (c Client) ConnectReader(ctx context.Context, request wire.NewReader) (wire.Reader, error) {
	return Call[wire.Reader](ctx, c, http.MethodPut, "/v1/reader", request)
}

// ChangeReader changes the connection's settings.
func (c Client) ChangeReader(ctx context.Context, change wire.ReaderChange) (wire.Reader, error) {
	return Call[wire.Reader](ctx, c, http.MethodPatch, "/v1/reader", change)
}

// RefreshReader polls the reader now.
func (c Client) RefreshReader(ctx context.Context) (wire.Refreshed, error) {
	return Call[wire.Refreshed](ctx, c, http.MethodPost, "/v1/reader/refresh", nil)
}

// DisconnectReader ends the connection.
func (c Client) DisconnectReader(ctx context.Context, request wire.Disconnection) (wire.Disconnected, error) {
	path := "/v1/reader?mark_unread=" + strconv.FormatBool(request.MarkUnread)
	return Call[wire.Disconnected](ctx, c, http.MethodDelete, path, nil)
}
