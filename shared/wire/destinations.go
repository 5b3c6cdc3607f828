package wire

import (
	"time"

	"feedme/shared/domain"
)

// Destination is where a user's kept alerts go.
type Destination struct {
	ID      string                 `json:"id"`
	Kind    domain.DestinationKind `json:"kind"`
	Name    string                 `json:"name"`
	Host    string                 `json:"host,omitempty" doc:"An e-mail address, or the host of a URL, whose rest is a secret."`
	URLHash string                 `json:"url_hash,omitempty" doc:"Tells whether a URL that you hold is this one."`

	ChatID      string   `json:"chat_id,omitempty"`
	OneTap      bool     `json:"one_tap"`
	TrackOpens  bool     `json:"track_opens"`
	Calm        bool     `json:"calm"`
	DailyCap    int      `json:"daily_cap"`
	Mention     string   `json:"mention,omitempty"`
	Body        string   `json:"body,omitempty"`
	HeaderNames []string `json:"header_names,omitempty"`

	State        string    `json:"state" enum:"untested,ok,failing,paused,unconfirmed,unsubscribed"`
	FailingSince time.Time `json:"failing_since,omitzero"`
	Error        string    `json:"error,omitempty" doc:"What went wrong at the last try, in plain words."`
	Advice       string    `json:"advice,omitempty" doc:"What to do about the error."`

	// These are only in the answer to the request that made them.
	Secret       string      `json:"secret,omitempty" doc:"A webhook's signing secret. Shown only when made or replaced."`
	FeedURL      string      `json:"feed_url,omitempty" doc:"A feed's address. Shown only when made or replaced."`
	Confirmation *TestResult `json:"confirmation,omitempty" doc:"What came of the mail to a new e-mail address."`
	Notice       string      `json:"notice,omitempty" doc:"Something to tell whoever added the destination."`
}

// The states of a destination or a feed.
const (
	StateOK      = "ok"
	StateFailing = "failing"
	StatePaused  = "paused"
	StateWaiting = "waiting"
	StateGone    = "gone"
	// StateUntested is a destination to which nothing has been sent yet.
	StateUntested     = "untested"
	StateUnconfirmed  = string(domain.Unconfirmed)
	StateUnsubscribed = string(domain.Unsubscribed)
)

// Blocked reports whether the owner of an e-mail address has yet to confirm it, or has unsubscribed.
func (d Destination) Blocked() bool {
	return d.State == StateUnconfirmed || d.State == StateUnsubscribed
}

// DestinationChange changes the fields that it has. It is also the flags of `feedme destinations add` and `set`.
//
// A new setting is a field of the same name here, in Destination and in domain.Destination, and a line each in
// the service's applyDestination and destinationView. A checkbox on the page is one more entry in web's switches.
type DestinationChange struct {
	Name       *string `json:"name,omitempty" yaml:"name,omitempty" doc:"A name for it. By default, its kind."`
	URL        *string `json:"url,omitempty" yaml:"url,omitempty" kong:"-" doc:"Changing it revokes the links that were sent, and ends a pause."`
	ChatID     *string `json:"chat_id,omitempty" yaml:"chat_id,omitempty" maxLength:"100" placeholder:"ID" doc:"The chat, for Telegram."`
	DailyCap   *int    `json:"daily_cap,omitempty" yaml:"daily_cap,omitempty" placeholder:"N" doc:"Messages a day before the rest go to the digest. 0 for no cap."`
	Calm       *bool   `json:"calm,omitempty" yaml:"calm,omitempty" negatable:"" doc:"Apply quiet hours, roll-ups and the cap to a webhook or custom destination."`
	OneTap     *bool   `json:"one_tap,omitempty" yaml:"one_tap,omitempty" negatable:"" doc:"Let a thumb's page submit itself. Unsafe where link scanners run scripts."`
	TrackOpens *bool   `json:"track_opens,omitempty" yaml:"track_opens,omitempty" negatable:"" doc:"Link titles through FeedMe, and count opening one as a thumbs-up."`
	Mention    *string `json:"mention,omitempty" yaml:"mention,omitempty" placeholder:"WHOM" doc:"Whom a critical alert notifies in a chat, such as @here."`
	Body       *string `json:"body,omitempty" yaml:"body,omitempty" placeholder:"EXPRESSION" doc:"What a custom destination posts as JSON."`

	Headers *map[string]string `json:"headers,omitempty" yaml:"headers,omitempty" kong:"-" doc:"Replaces all of a custom destination's headers."`
}

// MayMend reports whether the change touches what decides if messages get through.
func (c DestinationChange) MayMend() bool {
	return c.URL != nil || c.ChatID != nil || c.Body != nil || c.Headers != nil
}

// NewDestination asks for a destination.
type NewDestination struct {
	Kind              domain.DestinationKind `json:"kind,omitempty" yaml:"kind,omitempty" doc:"If absent, inferred from a well-known address, else webhook."`
	DestinationChange `yaml:",inline"`
}

// URLHash is a Destination's URLHash for a URL.
func URLHash(destinationID, url string) string { return domain.HashID(16, destinationID, url) }
