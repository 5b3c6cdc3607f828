package api

import (
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"feedme/shared/notify"
	"feedme/shared/service/auth"
)

const maxPressBytes = 1 << 20

func (a *api) slackRoutes() {
	pressing := handleRaw(a, a.press, route{
		pattern: "POST " + notify.SlackActionsPath, summary: "Take the press of a Slack button", access: anyone,
	})
	pressing.Tags = []string{"destinations"}
	pressing.Description = "The Request URL of a Slack app. " +
		"Takes a block_actions form, signed with the signing secret of the destination whose button was pressed."
	pressing.Responses["200"] = &huma.Response{Description: "The vote will count."}
}

func (a *api) press(w http.ResponseWriter, r *http.Request, _ auth.Caller) error {
	body, err := readBody(w, r, maxPressBytes)
	if err != nil {
		return err
	}
	return a.service.Ratings.Press(r.Context(), r.Header, body)
}
