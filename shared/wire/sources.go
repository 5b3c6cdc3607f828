package wire

import (
	"time"

	"feedme/shared/domain"
)

// Health is how a source is doing.
type Health struct {
	State        string    `json:"state" enum:"ok,waiting,failing,gone" doc:"A feed is waiting until its first poll."`
	Error        string    `json:"error,omitempty"`
	FailingSince time.Time `json:"failing_since,omitzero"`
	LastEntry    time.Time `json:"last_entry,omitzero" doc:"When a poll last found something new."`
}

// Source is a feed or an inbox that a user may subscribe to.
type Source struct {
	ID         string            `json:"id"`
	Kind       domain.SourceKind `json:"kind" enum:"feed,inbox"`
	Title      string            `json:"title"`
	URL        string            `json:"url,omitempty" doc:"Without its query if a teammate has not shared that."`
	Private    bool              `json:"private"`
	Subscribed bool              `json:"subscribed"`
	Health     Health            `json:"health"`
}

// Credentials open a private feed. They are never shown again.
type Credentials struct {
	Username string            `json:"username,omitempty" yaml:"username,omitempty" maxLength:"500" doc:"For basic auth."`
	Password string            `json:"password,omitempty" yaml:"password,omitempty" maxLength:"2000"`
	Headers  map[string]string `json:"headers,omitempty" yaml:"headers,omitempty"`
}

// IsEmpty reports whether there are no credentials at all.
func (c Credentials) IsEmpty() bool {
	return c.Username == "" && c.Password == "" && len(c.Headers) == 0
}

// Imported reports on adding many feeds at once.
type Imported struct {
	Added   int       `json:"added"`
	Skipped []Skipped `json:"skipped,omitempty"`
}

// Skipped is an entry of a list that was not imported.
type Skipped struct {
	Title string `json:"title,omitempty"`
	URL   string `json:"url,omitempty" doc:"Without its password and query."`
	Why   string `json:"why"`
}
