package simulation

import (
	"context"
	"fmt"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/notify/link"
	"feedme/shared/wire"
)

// presses has three Slack members vote at once. A thumbs-down that was lost or overtaken would make it a like.
func presses(w *world) {
	const signingSecret = "signing-secret"
	ada, responses := w.person("Ada"), w.site()
	request := wire.NewDestination{Kind: domain.Slack}
	request.SigningSecret = new(signingSecret)
	ada.destination(request)
	w.request("push", w.inbox(ada).push("one"))
	w.arm()

	decisions, _ := ada.history()
	alert, slack := decisions[0].Alert, ada.user.Destinations[0]
	ref := domain.OutboxRef{Team: ada.user.Team, User: ada.id, Destination: slack.ID}
	token := link.Link{OutboxRef: ref, Subject: alert}.Token(slack.LinkKey)
	message := fmt.Appendf(nil, `{"blocks": [{"type": "actions", "elements": [{"value": "%s/up"}]}]}`, token)
	var made time.Duration
	press := func(member string, action link.Action) func(context.Context) error {
		return func(ctx context.Context) error {
			made += time.Millisecond // the world's clock may not have moved since the last
			button := hosttest.SlackButton{Value: token + "/" + string(action), Message: message}
			pressed := hosttest.SlackPress{At: w.now().Add(made), Member: member, Button: button, ResponseURL: responses.url}
			header, body := pressed.Signed(signingSecret)
			return w.service.Ratings.Press(ctx, header, body)
		}
	}
	w.thumbs[subject{ada, alert}] = domain.Down
	w.request("press", press("U1", link.Up))
	w.request("press", press("U2", link.Up), press("U2", link.Down))
	w.request("press", press("U3", link.Down))
}
