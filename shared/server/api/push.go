package api

import (
	"cmp"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"feedme/shared/domain"
	"feedme/shared/service"
	"feedme/shared/wire"
)

func (a *api) pushRoutes() {
	a.raw(route{pattern: "POST /v1/inboxes/{id}/alerts", summary: "Push alerts", who: anyone}, func(op *huma.Operation) {
		op.Description = "Takes the inbox's token: as a bearer token, as the password of basic auth, or in the query. " +
			"Also takes the webhooks of Alertmanager, Grafana and GitHub (signed with the inbox's secret), and Slack-style posts."
		op.Security = []map[string][]string{{"token": {}}}
		op.Parameters = []*huma.Param{
			{Name: "id", In: "path", Required: true, Schema: schemaOf[string](a)},
			{Name: "token", In: "query", Description: "For senders that cannot set a header.", Schema: schemaOf[string](a)},
		}
		op.RequestBody = &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{
			"application/json": {Schema: &huma.Schema{AnyOf: []*huma.Schema{schemaOf[wire.PushedAlert](a), schemaOf[[]wire.PushedAlert](a)}}},
		}}
		op.Responses["202"] = &huma.Response{Description: "The alerts are durable.", Content: content[wire.Pushed](a, "application/json")}
		op.Responses["200"] = &huma.Response{Description: "The same, for a Slack-style post.", Content: content[string](a, "text/plain")}
	}, a.push)
	a.raw(route{pattern: "POST /v1/inboxes/{id}/send", summary: "Push alerts as the inbox's maker"}, func(op *huma.Operation) {
		push := a.huma.OpenAPI().Paths["/v1/inboxes/{id}/alerts"].Post
		op.Parameters, op.RequestBody, op.Responses["202"] = push.Parameters[:1], push.RequestBody, push.Responses["202"]
	}, a.send)
}

func (a *api) send(w http.ResponseWriter, r *http.Request, c service.Caller) error {
	body, err := readBody(w, r, domain.MaxPushBytes)
	if err != nil {
		return err
	}
	pushed, err := a.service.Send(r.Context(), c.User, r.PathValue("id"), body)
	if err == nil {
		writeJSON(w, "application/json", http.StatusAccepted, pushed)
	}
	return err
}

func (a *api) push(w http.ResponseWriter, r *http.Request, _ service.Caller) error {
	_, password, _ := r.BasicAuth()
	secret := cmp.Or(bearer(r), password, r.URL.Query().Get("token"))
	pushed, err := a.service.Push(r.Context(), r.PathValue("id"), secret, r.Header, func() ([]byte, error) {
		return readBody(w, r, domain.MaxWebhookBytes) // inbound holds other senders to less
	})
	switch {
	case err != nil:
	case pushed.Reply != "":
		writeText(w, pushed.Reply)
	default:
		writeJSON(w, "application/json", http.StatusAccepted, pushed)
	}
	return err
}
