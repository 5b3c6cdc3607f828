package api

import (
	"bytes"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"feedme/shared/domain"
	"feedme/shared/service"
	"feedme/shared/wire"
)

const opmlType = "text/x-opml; charset=utf-8"

func (a *api) sourceRoutes() {
	s := a.service
	list(a, "GET /v1/sources", "List the team's sources", s.Sources, func(source wire.Source) string { return source.ID })
	show(a, "POST /v1/sources/join", "Subscribe to all shared feeds", s.JoinShared)

	list(a, "GET /v1/subscriptions", "List subscriptions", s.Subscriptions, func(sub wire.Subscription) string { return sub.ID })
	create(a, "POST /v1/subscriptions", "Subscribe", s.Subscribe)
	one(a, "GET /v1/subscriptions/{id}", "Show a subscription", s.Subscription)
	change(a, "PATCH /v1/subscriptions/{id}", "Change a subscription", s.ChangeSubscription)
	act(a, "DELETE /v1/subscriptions/{id}", "Unsubscribe", s.Unsubscribe)
	one(a, "POST /v1/subscriptions/{id}/refresh", "Poll a feed now", s.Refresh)

	list(a, "GET /v1/inboxes", "List inboxes", s.Inboxes, func(inbox wire.Inbox) string { return inbox.ID })
	create(a, "POST /v1/inboxes", "Create an inbox", s.CreateInbox)
	change(a, "PATCH /v1/inboxes/{id}", "Rename an inbox", s.RenameInbox)
	act(a, "DELETE /v1/inboxes/{id}", "Delete an inbox", s.DeleteInbox)
	one(a, "POST /v1/inboxes/{id}/token", "Replace an inbox's token", s.ReplaceInboxToken)

	a.raw(route{pattern: "POST /v1/opml", summary: "Import OPML"}, func(op *huma.Operation) {
		op.RequestBody = &huma.RequestBody{Required: true, Description: "The file, under any content type.", Content: content[string](a, opmlType)}
		op.Responses["200"] = &huma.Response{Description: "OK", Content: content[wire.Imported](a, "application/json")}
	}, a.importOPML)
	a.raw(route{pattern: "GET /v1/opml", summary: "Export OPML"}, func(op *huma.Operation) {
		op.Responses["200"] = &huma.Response{Description: "OK", Content: content[string](a, opmlType)}
	}, a.exportOPML)
}

func (a *api) importOPML(w http.ResponseWriter, r *http.Request, c service.Caller) error {
	file, err := readBody(w, r, domain.MaxOPMLBytes)
	if err != nil {
		return err
	}
	imported, err := a.service.ImportOPML(r.Context(), c.User, file)
	if err == nil {
		writeJSON(w, "application/json", http.StatusOK, imported)
	}
	return err
}

func (a *api) exportOPML(w http.ResponseWriter, r *http.Request, c service.Caller) error {
	var file bytes.Buffer
	if err := a.service.ExportOPML(r.Context(), c.User, &file); err != nil {
		return err
	}
	w.Header().Set("Content-Type", opmlType)
	_, _ = file.WriteTo(w) // the caller has gone
	return nil
}
