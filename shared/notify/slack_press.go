package notify

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/notify/link"
)

const (
	// SlackActionsPath is the Request URL of a Slack app.
	SlackActionsPath = "/slack/actions"

	// maxEchoBytes is several times the form that carries the largest of our messages back. A larger one is not
	// kept, since it might not fit in a job.
	maxEchoBytes       = 128 << 10
	slackSignatureLife = 5 * time.Minute
)

// SlackPress is the press of a button. It means nothing until SignedBySlack has passed.
type SlackPress struct {
	// Token and Action are those of the link that the button stands for.
	Token  string
	Action link.Action
	// Member is the id of whoever pressed.
	Member string
	// At is when they did, by Slack's clock. It orders a member's presses, which may arrive in any order.
	At      time.Time
	Message domain.SlackMessage
}

// ReadSlackPress reads the form that Slack posts for a block_actions event. It reports false for anything else.
func ReadSlackPress(body []byte, now time.Time) (SlackPress, bool) {
	var payload struct {
		Type        string
		User        struct{ ID string }
		ResponseURL string `json:"response_url"`
		Message     domain.SlackMessage
		Actions     []struct {
			Value string
			Time  string `json:"action_ts"`
		}
	}
	form, _ := url.ParseQuery(string(body)) // a payload that cannot be read is left out
	err := json.Unmarshal([]byte(form.Get("payload")), &payload)
	if err != nil || payload.Type != "block_actions" || payload.User.ID == "" || len(payload.Actions) == 0 {
		return SlackPress{}, false
	}
	token, action, _ := strings.Cut(payload.Actions[0].Value, "/")
	press := SlackPress{Token: token, Action: link.Action(action), Member: payload.User.ID, At: now}
	if at, ok := recentSlackTime(payload.Actions[0].Time, now); ok {
		press.At = at
	}
	if len(body) <= maxEchoBytes {
		press.Message = payload.Message
		press.Message.ResponseURL = payload.ResponseURL
	}
	return press, true
}

// SignedBySlack reports whether a request was signed with an app's secret in the last five minutes.
func SignedBySlack(header http.Header, body []byte, secret string, now time.Time) bool {
	stamp := header.Get("X-Slack-Request-Timestamp")
	if _, recent := recentSlackTime(stamp, now); !recent || secret == "" {
		return false
	}
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte("v0:" + stamp + ":"))
	mac.Write(body)
	return hmac.Equal([]byte(header.Get("X-Slack-Signature")), []byte("v0="+hex.EncodeToString(mac.Sum(nil))))
}

// recentSlackTime reads Unix seconds, with or without a fraction, and reports whether they are close to now.
func recentSlackTime(written string, now time.Time) (time.Time, bool) {
	unix, err := strconv.ParseFloat(written, 64)
	at := time.UnixMicro(int64(unix * 1e6)).UTC()
	return at, err == nil && now.Sub(at).Abs() <= slackSignatureLife
}
