package api

import (
	"context"
	"net/http"

	"feedme/shared/service"
	"feedme/shared/wire"
)

func (a *api) inboxRoutes() {
	handleJSON(a, a.listInboxes, route{pattern: "GET /v1/inboxes", summary: "List inboxes"})
	handleJSON(a, a.createInbox, route{
		pattern: "POST /v1/inboxes", summary: "Create an inbox", status: http.StatusCreated,
	})
	handleJSON(a, a.renameInbox, route{pattern: "PATCH /v1/inboxes/{id}", summary: "Rename an inbox"})
	handleNoContent(a, a.deleteInbox, route{pattern: "DELETE /v1/inboxes/{id}", summary: "Delete an inbox"})
	handleJSON(a, a.replaceInboxToken, route{
		pattern: "POST /v1/inboxes/{id}/token", summary: "Replace an inbox's token",
	})
}

func (a *api) listInboxes(ctx context.Context, c service.Caller, in *wire.Paging) (wire.Page[wire.Inbox], error) {
	all, err := a.service.Inboxes(ctx, c.User)
	return service.PageOf(all, *in, func(i wire.Inbox) string { return i.ID }), err
}

func (a *api) createInbox(ctx context.Context, c service.Caller, in *withBody[wire.Named]) (wire.Inbox, error) {
	return a.service.CreateInbox(ctx, c.User, in.Body)
}

func (a *api) renameInbox(ctx context.Context, c service.Caller, in *withIDAndBody[wire.Named]) (wire.Inbox, error) {
	return a.service.RenameInbox(ctx, c.User, in.ID, in.Body)
}

func (a *api) deleteInbox(ctx context.Context, c service.Caller, in *withID) error {
	return a.service.DeleteInbox(ctx, c.User, in.ID)
}

func (a *api) replaceInboxToken(ctx context.Context, c service.Caller, in *withID) (wire.Inbox, error) {
	return a.service.ReplaceInboxToken(ctx, c.User, in.ID)
}
