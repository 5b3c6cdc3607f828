package api

import (
	"cmp"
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
		"Also takes the webhooks of Alertmanager, Grafana and GitHub (signed with the inbox's secret), " +
		"and Slack-style posts."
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
	pushed, err := a.service.Push(r.Context(), r.PathValue("id"), secret, r.Header, func() ([]byte, error) {
		if inbound.IsGitHub(r.Header) { // its credential may be a signature of the body
			return unverified.read(w, r, domain.MaxWebhookBytes)
		}
		return readBody(w, r, domain.MaxWebhookBytes) // inbound holds other senders to less
	})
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
