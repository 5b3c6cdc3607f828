package api

import (
	"bytes"
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"feedme/shared/domain"
	"feedme/shared/service/auth"
	"feedme/shared/wire"
)

func (a *api) feedRoutes() {
	handleJSON(a, a.listSubscriptions, route{
		pattern: "GET /v1/subscriptions", summary: "List subscriptions", access: userOrGuest,
	})
	handleJSON(a, a.subscribe, route{
		pattern: "POST /v1/subscriptions", summary: "Subscribe", status: http.StatusCreated,
	})
	handleJSON(a, a.showSubscription, route{pattern: "GET /v1/subscriptions/{id}", summary: "Show a subscription"})
	handleJSON(a, a.changeSubscription, route{
		pattern: "PATCH /v1/subscriptions/{id}", summary: "Change a subscription",
	})
	handleNoContent(a, a.unsubscribe, route{pattern: "DELETE /v1/subscriptions/{id}", summary: "Unsubscribe"})
	handleJSON(a, a.refresh, route{pattern: "POST /v1/subscriptions/{id}/refresh", summary: "Poll a feed now"})

	handleJSON(a, a.changeSeveral, route{
		pattern: "POST /v1/subscriptions/change", summary: "Change several subscriptions",
	})
	handleJSON(a, a.unsubscribeSeveral, route{
		pattern: "POST /v1/subscriptions/remove", summary: "End several subscriptions",
	})

	handleJSON(a, a.listSources, route{pattern: "GET /v1/sources", summary: "List the team's sources"})
	handleJSON(a, a.joinShared, route{pattern: "POST /v1/sources/join", summary: "Subscribe to all shared feeds"})

	importing := handleRaw(a, a.importOPML, route{pattern: "POST /v1/opml", summary: "Import OPML"})
	importing.RequestBody = fileBody(a, opmlType)
	importing.Responses["200"] = jsonResponse[wire.Imported](a, "OK")

	exporting := handleRaw(a, a.exportOPML, route{pattern: "GET /v1/opml", summary: "Export OPML"})
	exporting.Responses["200"] = &huma.Response{Description: "OK", Content: content[string](a, opmlType)}
}

func (a *api) listSubscriptions(
	ctx context.Context, c auth.Caller, in *wire.Paging,
) (wire.Page[wire.Subscription], error) {
	return a.service.Feeds.SubscriptionPage(ctx, c.User, *in)
}

func (a *api) subscribe(
	ctx context.Context, c auth.Caller, in *withBody[wire.NewSubscription],
) (wire.Subscription, error) {
	return a.service.Feeds.Subscribe(ctx, c.User, in.Body)
}

func (a *api) showSubscription(ctx context.Context, c auth.Caller, in *withID) (wire.Subscription, error) {
	return a.service.Feeds.Subscription(ctx, c.User, in.ID)
}

func (a *api) changeSubscription(
	ctx context.Context, c auth.Caller, in *withIDAndBody[wire.SubscriptionChange],
) (wire.Subscription, error) {
	return a.service.Feeds.ChangeSubscription(ctx, c.User, in.ID, in.Body)
}

func (a *api) unsubscribe(ctx context.Context, c auth.Caller, in *withID) error {
	return a.service.Feeds.Unsubscribe(ctx, c.User, in.ID)
}

func (a *api) refresh(ctx context.Context, c auth.Caller, in *withID) (wire.Refreshed, error) {
	return a.service.Feeds.Refresh(ctx, c.User, in.ID)
}

func (a *api) changeSeveral(
	ctx context.Context, c auth.Caller, in *withBody[wire.SeveralChange],
) (wire.Affected, error) {
	return a.service.Feeds.ChangeSubscriptions(ctx, c.User, in.Body)
}

func (a *api) unsubscribeSeveral(
	ctx context.Context, c auth.Caller, in *withBody[wire.Several],
) (wire.Affected, error) {
	return a.service.Feeds.UnsubscribeSeveral(ctx, c.User, in.Body)
}

const opmlType = "text/x-opml; charset=utf-8"

func (a *api) listSources(ctx context.Context, c auth.Caller, in *wire.Paging) (wire.Page[wire.Source], error) {
	all, err := a.service.Feeds.Sources(ctx, c.User)
	return wire.PageOf(all, *in, func(s wire.Source) string { return s.ID }), err
}

func (a *api) joinShared(ctx context.Context, c auth.Caller, _ *noInput) (wire.Imported, error) {
	return a.service.Feeds.JoinShared(ctx, c.User)
}

func (a *api) importOPML(w http.ResponseWriter, r *http.Request, c auth.Caller) error {
	file, err := readBody(w, r, domain.MaxOPMLBytes)
	if err != nil {
		return err
	}
	imported, err := a.service.Feeds.ImportOPML(r.Context(), c.User, file)
	if err != nil {
		return err
	}
	writeJSON(w, http.StatusOK, imported)
	return nil
}

func (a *api) exportOPML(w http.ResponseWriter, r *http.Request, c auth.Caller) error {
	var file bytes.Buffer
	if err := a.service.Feeds.ExportOPML(r.Context(), c.User, &file); err != nil {
		return err
	}
	w.Header().Set("Content-Type", opmlType)
	_, _ = file.WriteTo(w) // the caller has gone
	return nil
}
