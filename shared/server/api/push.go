package api

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"feedme/shared/domain"
	"feedme/shared/service"
	"feedme/shared/source/inbound"
	"feedme/shared/wire"
)

func (a *api) pushRoutes() {
	unverified := &uploads{}
	push := func(w http.ResponseWriter, r *http.Request, _ service.Caller) error { return a.push(w, r, unverified) }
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

func (a *api) push(w http.ResponseWriter, r *http.Request, unverified *uploads) error {
	_, password, _ := r.BasicAuth()
	secret := cmp.Or(bearer(r), password, r.URL.Query().Get("token"))
	request := inbound.Request{Header: r.Header, Query: r.URL.Query()}
	pushed, err := a.service.Push(r.Context(), r.PathValue("id"), secret, request, func() ([]byte, error) {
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

func (a *api) send(w http.ResponseWriter, r *http.Request, c service.Caller) error {
	body, err := readBody(w, r, domain.MaxPushBytes)
	if err != nil {
		return err
	}
	pushed, err := a.service.Send(r.Context(), c.User, r.PathValue("id"), body)
	if err != nil {
		return err
	}
	writeJSON(w, http.StatusAccepted, pushed)
	return nil
}
