package wire

import (
	"time"

	"feedme/shared/domain"
)

// Inbox is a source that apps push alerts to. It belongs to the team.
type Inbox struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	URL    string `json:"url" doc:"Where to POST alerts."`
	Token  string `json:"token,omitempty" doc:"Shown only when created or replaced."`
	Secret string `json:"secret,omitempty" doc:"For GitHub, which signs its requests with it. Shown only when created or replaced."`
}

// Pushed answers a push.
type Pushed struct {
	Accepted int `json:"accepted"`
	Ignored  int `json:"ignored" doc:"Alerts whose id the inbox has seen."`
	// Reply, if set, is the plain text that the sender needs in place of the above.
	Reply string `json:"-"`
}

// PushedAlert is an alert in FeedMe's own format. Package inbound reads it; this type describes and writes it.
type PushedAlert struct {
	ID         string                  `json:"id,omitempty" doc:"An id that the inbox has seen is ignored, so a push can be repeated."`
	Title      string                  `json:"title"`
	URL        string                  `json:"url,omitempty"`
	Summary    string                  `json:"summary,omitempty"`
	Author     string                  `json:"author,omitempty"`
	Tags       []string                `json:"tags,omitempty"`
	Published  time.Time               `json:"published,omitzero" required:"false"`
	Attributes map[string]domain.Value `json:"attributes,omitempty"`
}
