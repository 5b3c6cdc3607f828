package wire

import (
	"time"

	"feedme/shared/domain"
)

// Inbox is a source that apps push alerts to. It belongs to the team.
type Inbox struct {
	ID       string         `json:"id"`
	Name     string         `json:"name"`
	URL      string         `json:"url" doc:"Where to POST alerts."`
	Mapping  domain.Mapping `json:"mapping,omitzero" required:"false"`
	Refusing bool           `json:"refusing,omitempty" doc:"It could not read its latest request."`
	Token    string         `json:"token,omitempty" doc:"Shown only when created or replaced."`
	Secret   string         `json:"secret,omitempty" doc:"For GitHub, which signs its requests with it. Shown only when created or replaced."`
}

// InboxChange changes the fields that it has.
type InboxChange struct {
	Name    *string         `json:"name,omitempty"`
	Mapping *domain.Mapping `json:"mapping,omitempty" doc:"Expressions that read JSON of any shape. Empty for none."`
}

// MappingTrial is what a mapping makes of the request that an inbox last refused.
type MappingTrial struct {
	Items    []PushedAlert `json:"items" nullable:"false"`
	Warnings []string      `json:"warnings,omitempty" doc:"One for each expression that finds nothing in the request."`
}

// Pushed answers a push.
type Pushed struct {
	Accepted int `json:"accepted"`
	Ignored  int `json:"ignored" doc:"Alerts that repeat what the inbox has seen."`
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
