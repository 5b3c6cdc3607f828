package client

import (
	"context"
	"net/http"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

// Inboxes lists the team's inboxes.
func (c Client) Inboxes(ctx context.Context) ([]wire.Inbox, error) {
	return List[wire.Inbox](ctx, c, "/v1/inboxes", 0)
}

// CreateInbox makes an inbox. Nobody follows it yet.
func (c Client) CreateInbox(ctx context.Context, request wire.Named) (wire.Inbox, error) {
	return Call[wire.Inbox](ctx, c, http.MethodPost, "/v1/inboxes", request)
}

// ChangeInbox changes an inbox's name or its mapping.
func (c Client) ChangeInbox(ctx context.Context, id string, request wire.InboxChange) (wire.Inbox, error) {
	return Call[wire.Inbox](ctx, c, http.MethodPatch, pathOf("/v1/inboxes/%s", id), request)
}

// LastRefused returns the latest request that an inbox could not read.
func (c Client) LastRefused(ctx context.Context, id string) (domain.RefusedPush, error) {
	return Call[domain.RefusedPush](ctx, c, http.MethodGet, pathOf("/v1/inboxes/%s/refused", id), nil)
}

// TryMapping returns the alerts that a mapping makes of that request.
func (c Client) TryMapping(ctx context.Context, id string, mapping domain.Mapping) (wire.MappingTrial, error) {
	return Call[wire.MappingTrial](ctx, c, http.MethodPost, pathOf("/v1/inboxes/%s/try", id), mapping)
}

// AcceptRefused takes that request in, by the inbox's saved mapping.
func (c Client) AcceptRefused(ctx context.Context, id string) (wire.Pushed, error) {
	return Call[wire.Pushed](ctx, c, http.MethodPost, pathOf("/v1/inboxes/%s/refused/accept", id), nil)
}

// DiscardRefused forgets that request.
func (c Client) DiscardRefused(ctx context.Context, id string) error {
	return c.do(ctx, http.MethodDelete, pathOf("/v1/inboxes/%s/refused", id))
}

// DeleteInbox removes an inbox for the whole team.
func (c Client) DeleteInbox(ctx context.Context, id string) error {
	return c.do(ctx, http.MethodDelete, pathOf("/v1/inboxes/%s", id))
}

// ReplaceInboxToken gives an inbox a new token and secret.
func (c Client) ReplaceInboxToken(ctx context.Context, id string) (wire.Inbox, error) {
	return Call[wire.Inbox](ctx, c, http.MethodPost, pathOf("/v1/inboxes/%s/token", id), nil)
}

// Push posts alerts in FeedMe's own format to an inbox. The client's token must be the inbox's.
func (c Client) Push(ctx context.Context, id string, body []byte) (wire.Pushed, error) {
	return Call[wire.Pushed](ctx, c, http.MethodPost, pathOf("/v1/inboxes/%s/alerts", id)+"?format=own", body)
}

// Send is Push with the token of the inbox's maker or of an admin.
func (c Client) Send(ctx context.Context, id string, body []byte) (wire.Pushed, error) {
	return Call[wire.Pushed](ctx, c, http.MethodPost, pathOf("/v1/inboxes/%s/send", id), body)
}

// SplitInboxURL takes apart the URL of a wire.Inbox.
func SplitInboxURL(address string) (baseURL, id string, ok bool) {
	baseURL, rest, ok := strings.Cut(address, "/v1/inboxes/")
	id, _, _ = strings.Cut(rest, "/")
	return baseURL, id, ok
}
