package hosttest

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

// SlackApp is a Slack destination with buttons, and Slack's side of it.
type SlackApp struct {
	App         *App
	Destination wire.Destination
	Secret      string
	// Channel gets the messages, and Responses what is posted to a press's response_url.
	Channel, Responses *Receiver
}

// SlackApp adds a Slack destination that has a signing secret.
func (u User) SlackApp() SlackApp {
	u.App.T.Helper()
	app := SlackApp{App: u.App, Secret: domain.RandomID(32), Channel: u.App.Receiver(), Responses: u.App.Receiver()}
	request := wire.NewDestination{Kind: domain.Slack}
	request.URL = new(app.Channel.URL + "/hook")
	request.SigningSecret = &app.Secret
	app.Destination = Call[wire.Destination](u.Caller, http.MethodPost, "/v1/destinations", request)
	return app
}

// SlackButton is a button of a message.
type SlackButton struct {
	ActionID string `json:"action_id"`
	Value    string
	Text     struct{ Text string }
	// Message is the JSON of the message that has it.
	Message json.RawMessage `json:"-"`
}

// Buttons returns the buttons of a Slack message, a row for each block that has any.
func (r Request) Buttons() [][]SlackButton {
	var message struct {
		Blocks []struct {
			Type     string
			Elements json.RawMessage
		}
	}
	_ = json.Unmarshal([]byte(r.Body), &message) // what is no message has no buttons
	var rows [][]SlackButton
	for _, block := range message.Blocks {
		var row []SlackButton
		if block.Type != "actions" || json.Unmarshal(block.Elements, &row) != nil {
			continue
		}
		for i := range row {
			row[i].Message = json.RawMessage(r.Body)
		}
		rows = append(rows, row)
	}
	return rows
}

// Press has a member press a button now, and returns the status of the answer.
func (s SlackApp) Press(member string, button SlackButton) int {
	return s.PressAt(s.App.Now(), member, button)
}

// PressAt is Press for a press that was made, and signed, at another time.
func (s SlackApp) PressAt(at time.Time, member string, button SlackButton) int {
	press := SlackPress{At: at, Member: member, Button: button, ResponseURL: s.Responses.URL + "/actions/T1/42/secret"}
	return press.Send(s.App.T, s.App.URL, s.Secret)
}

// SlackPress is a member's press of a button.
type SlackPress struct {
	At          time.Time
	Member      string
	Button      SlackButton
	ResponseURL string
}

// Signed returns the headers and the body that Slack sends for the press.
func (p SlackPress) Signed(secret string) (http.Header, []byte) {
	payload, _ := json.Marshal(map[string]any{ // plain data always encodes
		"type":         "block_actions",
		"user":         map[string]string{"id": p.Member},
		"response_url": p.ResponseURL,
		"message":      p.Button.Message,
		"actions": []map[string]string{{
			"action_id": p.Button.ActionID,
			"value":     p.Button.Value,
			"action_ts": fmt.Sprintf("%d.%06d", p.At.Unix(), p.At.Nanosecond()/1000),
		}},
	})
	body := url.Values{"payload": {string(payload)}}.Encode()
	stamp := strconv.FormatInt(p.At.Unix(), 10)
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte("v0:" + stamp + ":" + body))
	signature := fmt.Sprintf("v0=%x", mac.Sum(nil))
	return http.Header{"X-Slack-Request-Timestamp": {stamp}, "X-Slack-Signature": {signature}}, []byte(body)
}

// Send posts the press to a deployment, and returns the status of the answer.
func (p SlackPress) Send(t testing.TB, baseURL, secret string) int {
	header, body := p.Signed(secret)
	address := baseURL + "/slack/actions"
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, address, bytes.NewReader(body))
	request.Header = header
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Error(err) // not Fatal, since members press from goroutines of their own
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}

// As returns the user acting for a shared channel.
func (u User) As(channel User) User {
	u.Client.As = channel.ID
	return User{Caller: u.Caller, User: channel.User}
}
