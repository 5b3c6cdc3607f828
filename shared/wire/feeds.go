package wire

import (
	"time"

	"feedme/shared/domain"
)

// Subscription is a user following a source.
type Subscription struct {
	ID           string            `json:"id"`
	Source       string            `json:"source"`
	Kind         domain.SourceKind `json:"kind" enum:"feed,inbox,reader,reader-feed"`
	URL          string            `json:"url" doc:"Empty for an inbox. Without its query if a teammate has not shared that."`
	URLMasked    bool              `json:"url_masked,omitempty" doc:"The url lacks its query."`
	Via          string            `json:"via,omitempty" doc:"The address that you gave, if it only led to the feed."`
	Title        string            `json:"title"`
	Renamed      bool              `json:"renamed,omitempty" doc:"The title is your own, not the source's."`
	Private      bool              `json:"private"`
	Shared       bool              `json:"shared,omitempty" doc:"The team shares it although its address may hold a key."`
	UserAgent    string            `json:"user_agent,omitempty"`
	Credentials  bool              `json:"has_credentials,omitempty"`
	Headers      []string          `json:"credential_headers,omitempty" doc:"The names of the headers that carry the credentials."`
	Topics       []string          `json:"topics,omitempty"`
	Destinations []string          `json:"destinations,omitempty"`
	Mode         domain.Mode       `json:"mode"`
	Timing       domain.Timing     `json:"timing"`
	Edits        bool              `json:"edits"`
	EveryTelling bool              `json:"every_telling"`
	MutedUntil   time.Time         `json:"muted_until,omitzero"`
	WarnAfter    int               `json:"warn_after_minutes,omitempty"`
	Interval     int               `json:"interval_minutes,omitempty" doc:"As set by a user."`
	Every        int               `json:"polled_every_minutes,omitempty" doc:"As in effect."`
	Health       Health            `json:"health"`
}

// SubscriptionChange changes the fields that it has.
type SubscriptionChange struct {
	Title        *string        `json:"title,omitempty" yaml:"title,omitempty" doc:"Empty for the source's own."`
	Topics       *[]string      `json:"topics,omitempty" yaml:"topics,omitempty,flow"`
	Destinations *[]string      `json:"destinations,omitempty" yaml:"to,omitempty,flow" doc:"Names or ids. Empty for all that are not routed_only."`
	Mode         *domain.Mode   `json:"mode,omitempty" yaml:"mode,omitempty" enum:"auto,filtered,shadow,unfiltered" doc:"auto lets the model hold all but operational alerts, and filtered those too. shadow delivers everything and records what would have been held. unfiltered applies rules only."`
	Timing       *domain.Timing `json:"timing,omitempty" yaml:"timing,omitempty" enum:"instant,daily,weekly"`
	Edits        *bool          `json:"edits,omitempty" yaml:"edits,omitempty" doc:"Alert again when an entry changes."`
	EveryTelling *bool          `json:"every_telling,omitempty" yaml:"every_telling,omitempty" doc:"Send an entry even if another feed has told of its event."`
	MutedUntil   *time.Time     `json:"muted_until,omitempty" yaml:"-" doc:"A time that has passed ends a mute."`
	Interval     *int           `json:"interval_minutes,omitempty" yaml:"interval_minutes,omitempty" doc:"From 1 to 1440, for the whole team. 0 for the default."`
	Credentials  *Credentials   `json:"credentials,omitempty" yaml:",inline" doc:"For a private feed. They are tried first. An empty object removes them."`
	WarnAfter    *int           `json:"warn_after_minutes,omitempty" yaml:"warn_after_minutes,omitempty" doc:"How long the feed may fail before you are told. 0 for a day."`
	Address      *string        `json:"address,omitempty" yaml:"-" doc:"A new address for the feed, which keeps its history. It is tried first."`
	UserAgent    *string        `json:"user_agent,omitempty" yaml:"user_agent,omitempty" doc:"For the whole team. Empty for FeedMe's own."`
	Shared       bool           `json:"shared,omitempty" yaml:"shared,omitempty" doc:"Share the feed and its whole address with the team. This cannot be undone."`
}

// NewSubscription asks to follow a feed by its address, or one of the team's sources by its id.
type NewSubscription struct {
	URL                string   `json:"url,omitempty" yaml:"url,omitempty" doc:"A feed's address, or that of a site which names one."`
	Source             string   `json:"source,omitempty" yaml:"source,omitempty" maxLength:"100"`
	Backlog            *int     `json:"backlog,omitempty" yaml:"-" minimum:"0" doc:"How many of the newest entries to decide like new ones. 1 by default with a url, else 0."`
	Private            bool     `json:"private,omitempty" yaml:"private,omitempty" doc:"Keep the feed, and what its ratings teach, from the team. Credentials imply it, and so does a query that may hold a key."`
	AddTopics          []string `json:"add_topics,omitempty" yaml:"-" doc:"Unlike topics, these keep the others of a source that you follow already."`
	SubscriptionChange `yaml:",inline"`
}

// Refreshed answers a refresh.
type Refreshed struct {
	New int `json:"new"`
}

// Several picks some of a user's subscriptions: by their ids, or all that have a topic.
type Several struct {
	IDs   []string `json:"ids,omitempty"`
	Topic string   `json:"topic,omitempty" maxLength:"100" doc:"In place of ids."`
}

// SeveralChange makes the same change to several subscriptions.
type SeveralChange struct {
	Several
	Change       SubscriptionChange `json:"change,omitzero" required:"false" doc:"Without what is one feed's own, such as a title. Inboxes skip what is about polling."`
	AddTopics    []string           `json:"add_topics,omitempty" doc:"Each subscription keeps its other topics."`
	RemoveTopics []string           `json:"remove_topics,omitempty"`
}

// Affected lists the subscriptions that a request changed, as they now are, or removed.
type Affected struct {
	Subscriptions []Subscription `json:"subscriptions" nullable:"false"`
}

// Health is how a source is doing.
type Health struct {
	State        string    `json:"state" enum:"ok,waiting,failing,gone" doc:"A feed is waiting until its first poll. An inbox is failing if it could not read its latest request."`
	Error        string    `json:"error,omitempty"`
	FailingSince time.Time `json:"failing_since,omitzero"`
	LastEntry    time.Time `json:"last_entry,omitzero" doc:"When a poll last found something new."`
}

// Source is a feed or an inbox that a user may subscribe to.
type Source struct {
	ID         string            `json:"id"`
	Kind       domain.SourceKind `json:"kind" enum:"feed,inbox,reader,reader-feed"`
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
