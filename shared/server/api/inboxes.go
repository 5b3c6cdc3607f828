package api

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"feedme/shared/domain"
	"feedme/shared/service/auth"
	"feedme/shared/source/inbound"
	"feedme/shared/wire"
)

func (a *api) inboxRoutes() {
	handleJSON(a, a.listInboxes, route{pattern: "GET /v1/inboxes", summary: "List inboxes"})
	handleJSON(a, a.createInbox, route{
		pattern: "POST /v1/inboxes", summary: "Create an inbox", status: http.StatusCreated,
	})
	handleJSON(a, a.changeInbox, route{pattern: "PATCH /v1/inboxes/{id}", summary: "Change an inbox"})
	handleJSON(a, a.lastRefused, route{pattern: "GET /v1/inboxes/{id}/refused", summary: "Get the last refused push"})
	handleJSON(a, a.tryMapping, route{
		pattern: "POST /v1/inboxes/{id}/try", summary: "Try a mapping on the last refused push",
	})
	handleJSON(a, a.acceptRefused, route{
		pattern: "POST /v1/inboxes/{id}/refused/accept", summary: "Take in the last refused push by the saved mapping",
		status: http.StatusAccepted,
	})
	handleNoContent(a, a.discardRefused, route{
		pattern: "DELETE /v1/inboxes/{id}/refused", summary: "Discard the last refused push",
	})
	handleNoContent(a, a.deleteInbox, route{pattern: "DELETE /v1/inboxes/{id}", summary: "Delete an inbox"})
	handleJSON(a, a.replaceInboxToken, route{
		pattern: "POST /v1/inboxes/{id}/token", summary: "Replace an inbox's token",
	})

	unverified := &uploads{}
	push := func(w http.ResponseWriter, r *http.Request, _ auth.Caller) error { return a.push(w, r, unverified) }
	pushing := handleRaw(a, push, route{
		pattern: "POST /v1/inboxes/{id}/alerts", summary: "Push alerts", access: anyone,
	})
	pushing.Description = "Takes the inbox's token: " +
		"as a bearer token, as the password of basic auth, or in the query. " +
		"Also takes plain text, Slack-style posts, CloudEvents, and the webhooks of Alertmanager, Grafana, " +
		"SNS, EventBridge, Uptime Kuma, Statuspage and GitHub (signed with the inbox's secret)."
	pushing.Security = needsToken
	inbox := &huma.Param{Name: "id", In: "path", Required: true, Schema: schemaOf[string](a)}
	pushing.Parameters = []*huma.Param{
		inbox,
		{Name: "token", In: "query", Description: "For senders that cannot set a header.", Schema: schemaOf[string](a)},
		{
			Name: "format", In: "query", Schema: schemaOf[string](a),
			Description: "With the value own, the inbox's mapping leaves alone each alert that has a title.",
		},
	}
	oneOrMany := &huma.Schema{AnyOf: []*huma.Schema{schemaOf[wire.PushedAlert](a), schemaOf[[]wire.PushedAlert](a)}}
	pushing.RequestBody = &huma.RequestBody{
		Required: true,
		Content:  map[string]*huma.MediaType{jsonType: {Schema: oneOrMany}},
	}
	pushing.Responses["202"] = jsonResponse[wire.Pushed](a, "The alerts are durable.")
	pushing.Responses["200"] = &huma.Response{
		Description: "The same, for a Slack-style post.",
		Content:     content[string](a, "text/plain"),
	}

	putting := handleRaw(a, push, route{
		pattern: "PUT /v1/inboxes/{id}/alerts", summary: "Push alerts by PUT, as some of ntfy's senders do",
		access: anyone,
	})
	putting.Security = pushing.Security
	putting.Parameters = pushing.Parameters
	putting.RequestBody = pushing.RequestBody
	putting.Responses = pushing.Responses

	sending := handleRaw(a, a.send, route{
		pattern: "POST /v1/inboxes/{id}/send", summary: "Push alerts as the inbox's maker",
	})
	sending.Parameters = []*huma.Param{inbox}
	sending.RequestBody = pushing.RequestBody
	sending.Responses["202"] = pushing.Responses["202"]
}

func (a *api) listInboxes(ctx context.Context, c auth.Caller, in *wire.Paging) (wire.Page[wire.Inbox], error) {
	all, err := a.service.Inboxes.List(ctx, c.User)
	return wire.PageOf(all, *in, func(i wire.Inbox) string { return i.ID }), err
}

func (a *api) createInbox(ctx context.Context, c auth.Caller, in *withBody[wire.Named]) (wire.Inbox, error) {
	return a.service.Inboxes.Create(ctx, c.User, in.Body)
}

func (a *api) changeInbox(
	ctx context.Context, c auth.Caller, in *withIDAndBody[wire.InboxChange],
) (wire.Inbox, error) {
	return a.service.Inboxes.Change(ctx, c.User, in.ID, in.Body)
}

func (a *api) lastRefused(ctx context.Context, c auth.Caller, in *withID) (domain.RefusedPush, error) {
	return a.service.Inboxes.LastRefused(ctx, c.User, in.ID)
}

func (a *api) tryMapping(
	ctx context.Context, c auth.Caller, in *withIDAndBody[domain.Mapping],
) (wire.MappingTrial, error) {
	return a.service.Inboxes.TryMapping(ctx, c.User, in.ID, in.Body)
}

func (a *api) acceptRefused(ctx context.Context, c auth.Caller, in *withID) (wire.Pushed, error) {
	return a.service.Inboxes.AcceptRefused(ctx, c.User, in.ID)
}

func (a *api) discardRefused(ctx context.Context, c auth.Caller, in *withID) error {
	return a.service.Inboxes.DiscardRefused(ctx, c.User, in.ID)
}

func (a *api) deleteInbox(ctx context.Context, c auth.Caller, in *withID) error {
	return a.service.Inboxes.Delete(ctx, c.User, in.ID)
}

func (a *api) replaceInboxToken(ctx context.Context, c auth.Caller, in *withID) (wire.Inbox, error) {
	return a.service.Inboxes.ReplaceToken(ctx, c.User, in.ID)
}

func (a *api) push(w http.ResponseWriter, r *http.Request, unverified *uploads) error {
	_, password, _ := r.BasicAuth()
	secret := cmp.Or(bearer(r), password, r.URL.Query().Get("token"))
	request := inbound.Request{Header: r.Header, Query: r.URL.Query(), OwnFormat: r.URL.Query().Get("format") == "own"}
	pushed, err := a.service.Inboxes.Push(r.Context(), r.PathValue("id"), secret, request, func() ([]byte, error) {
		if inbound.IsGitHub(r.Header) { // its credential may be a signature of the body
			return unverified.read(w, r, domain.MaxWebhookBytes)
		}
		return readBody(w, r, domain.MaxWebhookBytes) // inbound holds other senders to less
	})
	if errors.Is(err, domain.ErrUnauthorized) { // SNS sends the password in its address only once it is asked to
		w.Header().Add("WWW-Authenticate", `Basic realm="inbox"`)
	}
	if err != nil {
		return err
	}
	if pushed.Reply != "" {
		writeText(w, pushed.Reply)
		return nil
	}
	writeJSON(w, http.StatusAccepted, pushed)
	return nil
}

func (a *api) send(w http.ResponseWriter, r *http.Request, c auth.Caller) error {
	body, err := readBody(w, r, domain.MaxPushBytes)
	if err != nil {
		return err
	}
	pushed, err := a.service.Inboxes.Send(r.Context(), c.User, r.PathValue("id"), body)
	if err != nil {
		return err
	}
	writeJSON(w, http.StatusAccepted, pushed)
	return nil
}
