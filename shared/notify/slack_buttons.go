package notify

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/notify/link"
)

const (
	undoLabel = "Take back my vote"
	// slackRoomForVotes is what a message with buttons leaves free, for the counts and a button to take a vote back.
	slackRoomForVotes = 500
	respondTimeout    = 5 * time.Second
)

// hasSlackButtons reports whether a Slack app answers for a destination, so that its thumbs can be buttons.
func hasSlackButtons(to domain.Destination) bool { return to.SigningSecret != "" }

// slackButton returns a button that does what the link with this token and action would. Its value is that link's end.
func slackButton(label, token string, action link.Action) object {
	return object{
		"type":      "button",
		"text":      object{"type": "plain_text", "text": label},
		"action_id": action,
		"value":     token + "/" + string(action),
	}
}

// slackThumbs returns the block with an alert's buttons, each with its number of votes if it has any.
func slackThumbs(token string, count domain.VoteCount, offerUndo bool) object {
	counted := func(label string, votes int) string {
		if votes == 0 {
			return label
		}
		return fmt.Sprint(label, separator, votes)
	}
	buttons := []object{
		slackButton(counted(upLabel, count.Up), token, link.Up),
		slackButton(counted(downLabel, count.Down), token, link.Down),
	}
	// A second press does not take a vote back, since people press again when they see no answer.
	if offerUndo && count.Up+count.Down > 0 {
		buttons = append(buttons, slackButton(undoLabel, token, link.Undo))
	}
	return object{"type": "actions", "elements": buttons}
}

// slackNone returns the block with a check-in's button for "none of these".
func slackNone(m Message) object {
	_, token, _ := strings.Cut(m.MoreURL, link.GroupPath)
	return object{"type": "actions", "elements": []object{slackButton(noneLabel, token, link.None)}}
}

// linkToken returns the signed part of an alert's links.
func linkToken(item Item) string {
	_, end, _ := strings.Cut(item.Up, link.AlertPath)
	return strings.TrimSuffix(end, "/"+string(link.Up))
}

// readSlackThumbs undoes slackThumbs. It reports false for any other block.
func readSlackThumbs(block json.RawMessage) (token, alert string, ok bool) {
	var row struct{ Elements []struct{ Value string } }
	if json.Unmarshal(block, &row) != nil || len(row.Elements) == 0 {
		return "", "", false
	}
	token, isUp := strings.CutSuffix(row.Elements[0].Value, "/"+string(link.Up))
	claims, _ := link.Parse(token) // what is no token has no subject
	return token, claims.Subject, isUp && !domain.Arrival(claims.Subject).IsZero()
}

// AlertsWithButtons lists the alerts that can be voted on in a Slack message.
func AlertsWithButtons(m domain.SlackMessage) []string {
	var alerts []string
	for _, block := range m.Blocks {
		if _, alert, ok := readSlackThumbs(block); ok {
			alerts = append(alerts, alert)
		}
	}
	return alerts
}

// ShowVotes replaces a Slack message with one whose buttons show the counts, which are by alert. If there is no room
// to offer taking back a vote on every alert, it is offered on the one that was just voted on.
func (s *Sender) ShowVotes(
	ctx context.Context, m domain.SlackMessage, counts map[string]domain.VoteCount, votedOn string,
) Result {
	body := withVotes(m, counts, slices.Collect(maps.Keys(counts)))
	if len(body) > slackMessageLimit {
		body = withVotes(m, counts, []string{votedOn})
	}
	return s.respond(ctx, m.ResponseURL, body)
}

func withVotes(m domain.SlackMessage, counts map[string]domain.VoteCount, undoable []string) []byte {
	blocks := slices.Clone(m.Blocks)
	for i, block := range blocks {
		if token, alert, ok := readSlackThumbs(block); ok {
			blocks[i] = encode(slackThumbs(token, counts[alert], slices.Contains(undoable, alert)))
		}
	}
	payload := slackText(m.Text)
	payload["blocks"] = blocks
	payload["replace_original"] = true
	return encode(payload)
}

// TellVoter shows a line to the member who pressed a button in a Slack message, and to nobody else.
func (s *Sender) TellVoter(ctx context.Context, m domain.SlackMessage, line string) Result {
	payload := slackText(slackEscape(line))
	payload["response_type"] = "ephemeral"
	payload["replace_original"] = false
	return s.respond(ctx, m.ResponseURL, encode(payload))
}

// respond posts to the response_url of a press, with the same client, and so the same guard, as to a destination.
func (s *Sender) respond(ctx context.Context, address string, body []byte) Result {
	ctx, cancel := context.WithTimeout(ctx, respondTimeout)
	defer cancel()
	to := domain.Destination{Kind: domain.Slack, URL: address}
	return s.do(ctx, slack, to, request{url: address, body: body})
}
