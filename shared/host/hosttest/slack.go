package hosttest

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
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
	payload, _ := json.Marshal(map[string]any{ // plain data always encodes
		"type":         "block_actions",
		"user":         map[string]string{"id": member},
		"response_url": s.Responses.URL + "/actions/T1/42/response-secret",
		"message":      button.Message,
		"actions": []map[string]string{{
			"action_id": button.ActionID,
			"value":     button.Value,
			"action_ts": fmt.Sprintf("%d.%06d", at.Unix(), at.Nanosecond()/1000),
		}},
	})
	body := url.Values{"payload": {string(payload)}}.Encode()
	stamp := strconv.FormatInt(at.Unix(), 10)
	mac := hmac.New(sha256.New, []byte(s.Secret))
	mac.Write([]byte("v0:" + stamp + ":" + body))

	address := s.App.URL + "/slack/actions"
	request, _ := http.NewRequestWithContext(s.App.T.Context(), http.MethodPost, address, strings.NewReader(body))
	request.Header.Set("X-Slack-Request-Timestamp", stamp)
	request.Header.Set("X-Slack-Signature", fmt.Sprintf("v0=%x", mac.Sum(nil)))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.App.T.Error(err) // not Fatal, since members press from goroutines of their own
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
