package domain

import "encoding/json"

// Press asks for the vote of a Slack member who pressed a button to be recorded.
type Press struct {
	Team string `json:"team" cbor:"team"`
	User string `json:"user" cbor:"user"`
	// Votes has one entry for each alert that the button stands for.
	Votes   []ThumbRequest `json:"votes" cbor:"votes"`
	Message SlackMessage   `json:"message" cbor:"message"`
}

// Recount asks for a Slack message to show the votes on its alerts as they now stand.
type Recount struct {
	Team    string       `json:"team" cbor:"team"`
	User    string       `json:"user" cbor:"user"`
	Message SlackMessage `json:"message" cbor:"message"`
	// Alert is the one that was voted on.
	Alert string `json:"alert" cbor:"alert"`
	// Refusal, if set, says why the vote did not count. It is shown to the voter alone, in place of the count.
	Refusal string `json:"refusal,omitempty" cbor:"refusal,omitempty"`
	// Posts counts the tries so far.
	Posts int `json:"posts,omitempty" cbor:"posts,omitempty"`
}

// SlackMessage is a message as Slack hands it back with a press.
type SlackMessage struct {
	// ResponseURL takes a replacement for the message. It is a credential, and comes from outside.
	ResponseURL string            `json:"response_url" cbor:"response_url"`
	Text        string            `json:"text" cbor:"text"`
	Blocks      []json.RawMessage `json:"blocks" cbor:"blocks"`
}
