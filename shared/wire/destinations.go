package wire

import (
	"time"

	"feedme/shared/domain"
)

// Destination is where a user's kept alerts go.
type Destination struct {
	ID   string                 `json:"id"`
	Kind domain.DestinationKind `json:"kind"`
	Name string                 `json:"name"`
	Host string                 `json:"host,omitempty" doc:"An e-mail address, or the host of a URL, whose rest is a secret."`

	ChatID      string   `json:"chat_id,omitempty"`
	RoutedOnly  bool     `json:"routed_only"`
	OneTap      bool     `json:"one_tap"`
	TrackOpens  bool     `json:"track_opens"`
	Calm        bool     `json:"calm"`
	DailyCap    int      `json:"daily_cap"`
	DigestOnly  bool     `json:"digest_only"`
	Mention     string   `json:"mention,omitempty"`
	Body        string   `json:"body,omitempty"`
	HeaderNames []string `json:"header_names,omitempty"`
	Buttons     bool     `json:"buttons,omitempty" doc:"It has a Slack app's signing secret, so its thumbs are buttons."`

	State        string    `json:"state" enum:"untested,ok,failing,paused,unconfirmed,unsubscribed"`
	FailingSince time.Time `json:"failing_since,omitzero"`
	FailedTest   bool      `json:"failed_test,omitempty" doc:"What failed is the latest test, and not an alert."`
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

// IgnoresQuietHours reports whether it is sent each alert at once, as a webhook is unless it is made calm. A feed
// is not calm either, but it interrupts nobody.
func (d Destination) IgnoresQuietHours() bool { return !d.Calm && d.Kind != domain.AtomFeed }

// DestinationChange changes the fields that it has. It is also the flags of `feedme destinations add` and `set`.
//
// A new setting is a field of the same name here, in Destination and in domain.Destination, and a line each in
// the service's applyDestination and destinationView. A checkbox on the page is one more entry in web's switches.
type DestinationChange struct {
	Name       *string `json:"name,omitempty" yaml:"name,omitempty" doc:"A name for it. By default, its kind."`
	URL        *string `json:"url,omitempty" yaml:"url,omitempty" kong:"-" doc:"Changing it revokes the links that were sent, ends a pause, and sends again what was given up."`
	ChatID     *string `json:"chat_id,omitempty" yaml:"chat_id,omitempty" maxLength:"100" placeholder:"ID" doc:"The chat, for Telegram."`
	RoutedOnly *bool   `json:"routed_only,omitempty" yaml:"routed_only,omitempty" negatable:"" doc:"Send it only the alerts of rules and subscriptions that name it, as for a pager."`
	DailyCap   *int    `json:"daily_cap,omitempty" yaml:"daily_cap,omitempty" placeholder:"N" doc:"Messages a day before the rest go to the digest. 0 for no cap."`
	DigestOnly *bool   `json:"digest_only,omitempty" yaml:"digest_only,omitempty" negatable:"" doc:"Leave every alert that is not urgent to the daily digest."`
	Calm       *bool   `json:"calm,omitempty" yaml:"calm,omitempty" negatable:"" doc:"Apply quiet hours, roll-ups and the cap to a webhook or custom destination."`
	OneTap     *bool   `json:"one_tap,omitempty" yaml:"one_tap,omitempty" negatable:"" doc:"Let a thumb's page submit itself. Unsafe where link scanners run scripts."`
	TrackOpens *bool   `json:"track_opens,omitempty" yaml:"track_opens,omitempty" negatable:"" doc:"Link titles through FeedMe, and count opening one as a thumbs-up."`
	Mention    *string `json:"mention,omitempty" yaml:"mention,omitempty" placeholder:"WHOM" doc:"Whom a critical alert notifies in a chat, such as @here."`
	Body       *string `json:"body,omitempty" yaml:"body,omitempty" placeholder:"EXPRESSION" doc:"What a custom destination posts as JSON."`

	SigningSecret *string            `json:"signing_secret,omitempty" yaml:"signing_secret,omitempty" kong:"-" maxLength:"200" doc:"That of a Slack destination's app, which makes its thumbs buttons. Empty makes them links again."`
	Headers       *map[string]string `json:"headers,omitempty" yaml:"headers,omitempty" kong:"-" doc:"Replaces all of a custom destination's headers."`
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

// Delivery is one alert on its way to a destination.
type Delivery struct {
	Alert    string               `json:"alert"`
	Title    string               `json:"title"`
	State    domain.DeliveryState `json:"state" enum:"pending,sent,failed,superseded"`
	Timing   domain.Timing        `json:"timing" enum:"urgent,instant,daily,weekly"`
	Grouped  bool                 `json:"grouped,omitempty" doc:"Went in a roll-up or a digest."`
	Queued   time.Time            `json:"queued"`
	Tries    int                  `json:"tries"`
	Attempts []domain.Attempt     `json:"attempts,omitempty" doc:"The first and the latest few."`
}

// TestResult is a service's answer to a test message.
type TestResult struct {
	OK      bool   `json:"ok"`
	Status  int    `json:"status,omitempty" doc:"The HTTP status or SMTP code, if there was an answer."`
	Answer  string `json:"answer,omitempty"`
	Problem string `json:"problem,omitempty" doc:"What went wrong, in plain words."`
	Advice  string `json:"advice,omitempty" doc:"What to do about it."`
}

// The types of message.
const (
	TypeDelivered = "alert.delivered"
	TypeRolledUp  = "alerts.rolled_up"
	TypeDigest    = "alerts.digest"
	TypeCheckIn   = "alerts.check_in"
	TypeTest      = "test"
)

// Message is one alert, or the best of several. Every kind of destination is sent one, and a desktop
// monitor collects it as JSON. The fields without a JSON name matter only while it is being sent.
type Message struct {
	// ID stays the same when the message is sent again. It is a webhook's webhook-id.
	ID   string    `json:"id"`
	Type string    `json:"type"`
	Time time.Time `json:"time"`
	// Heading introduces a roll-up or a digest.
	Heading string `json:"heading,omitempty"`
	// Items are in order of importance, with the held ones last.
	Items []MessageItem `json:"items"`
	// More counts the alerts that are not among Items.
	More int `json:"more,omitempty"`
	// MoreURL is a signed page with all the alerts.
	MoreURL string `json:"more_url,omitempty"`
	// NoneURL is a signed link, whose POST gives a thumbs-down to each of the held Items that has no thumb.
	NoneURL string `json:"none_url,omitempty"`
	// HeldCount is how many alerts the filter held in the time that a digest covers.
	HeldCount int `json:"held_count,omitempty"`
	// TeachURL is the Teach page, which a digest links to.
	TeachURL string `json:"teach_url,omitempty"`
	// UnsubscribeURL is a signed link that stops an e-mail destination. See link.UnsubscribeURL.
	UnsubscribeURL string `json:"-"`
	// Plain asks for the service's plainest form, as a last resort after it refused the message.
	Plain bool `json:"-"`
}

// MessageItem is one alert in a message. Its text is plain, and any part may be absent.
type MessageItem struct {
	AlertID string `json:"alert_id,omitempty"`
	Title   string `json:"title"`
	// URL is where the title leads.
	URL     string   `json:"url,omitempty"`
	Authors []string `json:"authors,omitempty"`
	Source  string   `json:"source,omitempty"`
	Summary string   `json:"summary,omitempty"`
	Reason  string   `json:"reason,omitempty"`
	// Up, Down and Open are signed links, which act on a POST with an empty body.
	Up   string `json:"up,omitempty"`
	Down string `json:"down,omitempty"`
	Open string `json:"open,omitempty"`
	// Held marks an alert that the filter held, and that a check-in asks about.
	Held bool `json:"held,omitempty"`
	// Under is set, in a digest, on a later telling of a story. It is the AlertID of the item that it stands under.
	Under string `json:"under,omitempty"`
	// SentBefore marks an alert of an earlier message, which a digest names only for its later tellings.
	SentBefore bool `json:"-"`
	// Priority says how loudly the alert arrives. Empty means normal.
	Priority domain.Priority `json:"priority,omitempty"`
	// Resolved marks the end of a problem, which never pages anyone.
	Resolved bool `json:"resolved,omitempty"`
	// Data is the alert as a webhook gets it.
	Data any `json:"data,omitempty"`
	// Published is the alert's own date.
	Published time.Time `json:"published,omitzero"`
	// Topics are those of the user's subscription. Only feed and custom destinations get them.
	Topics []string `json:"topics,omitempty"`

	// Local is the time on the user's clock, and Alert is the whole alert. A custom destination's body reads them.
	Local time.Time    `json:"-"`
	Alert domain.Alert `json:"-"`
}

// Single returns the message's one item, unless the message is a roll-up, a digest or a check-in.
func (m Message) Single() (MessageItem, bool) {
	if m.Type == TypeRolledUp || m.Type == TypeDigest || m.Type == TypeCheckIn || len(m.Items) != 1 {
		return MessageItem{}, false
	}
	return m.Items[0], true
}
