package domain

import "time"

// DestinationKind names a service that alerts are sent to.
type DestinationKind string

// The kinds of destination that code refers to by name. notify.Kinds describes every kind.
const (
	Webhook    DestinationKind = "webhook"
	Slack      DestinationKind = "slack"
	Discord    DestinationKind = "discord"
	Teams      DestinationKind = "teams"
	GoogleChat DestinationKind = "googlechat"
	Mattermost DestinationKind = "mattermost"
	Telegram   DestinationKind = "telegram"
	Ntfy       DestinationKind = "ntfy"
	Email      DestinationKind = "email"
	// Custom posts the JSON that the user's own expression builds.
	Custom DestinationKind = "custom"
	// AtomFeed has no address: a feed reader collects its messages.
	AtomFeed DestinationKind = "feed"
	// Desktop has no address: `feedme monitor` collects its messages.
	Desktop DestinationKind = "desktop"
)

// DefaultDailyCap is how many messages a day a destination that people read gets before the digest.
const DefaultDailyCap = 50

// Destination is where a user's kept alerts go.
type Destination struct {
	ID   string          `cbor:"ID"`
	Kind DestinationKind `cbor:"Kind"`
	Name string          `cbor:"Name"`
	// URL is a credential for most services.
	URL    string `cbor:"URL,omitempty"`
	ChatID string `cbor:"ChatID,omitempty"`
	// Secret signs a webhook's requests.
	Secret string `cbor:"Secret,omitempty"`
	// SigningSecret is that of a Slack destination's app. With it the thumbs are buttons, whose presses it verifies.
	SigningSecret string `cbor:"SigningSecret,omitempty"`
	// LinkKey signs the rating links sent here. It is never shown, and is replaced with the secret.
	LinkKey string `cbor:"LinkKey"`
	// OneTap lets a rating link's page submit itself. It is unsafe where link scanners run scripts.
	OneTap bool `cbor:"OneTap,omitempty"`
	// TrackOpens makes titles link through FeedMe, so that opening one counts as a thumbs-up.
	TrackOpens bool `cbor:"TrackOpens,omitempty"`
	// Calm applies quiet hours, roll-ups and the daily cap. It is off by default for webhooks only.
	Calm bool `cbor:"Calm,omitempty"`
	// DailyCap is the messages a day before the rest go to the digest. Zero means no cap.
	DailyCap int `cbor:"DailyCap,omitempty"`
	// DigestOnly leaves every alert that is not urgent to the daily digest, as a cap that is used up does.
	DigestOnly bool `cbor:"DigestOnly,omitempty"`
	// RoutedOnly keeps away every alert but those of the rules and subscriptions that name the destination.
	RoutedOnly bool `cbor:"RoutedOnly,omitempty"`
	// Mention names whom a critical alert notifies, in the service's own way.
	Mention string `cbor:"Mention,omitempty"`
	// Body is the expression whose value a custom destination posts.
	Body string `cbor:"Body,omitempty"`
	// Headers go with a custom destination's requests. Their values are secrets.
	Headers map[string]string `cbor:"Headers,omitempty"`
	// Blocked says why nothing may be sent here, and is empty when messages may go. Alerts wait meanwhile.
	Blocked Block `cbor:"Blocked,omitempty"`
	// Moved is when the address was last changed.
	Moved time.Time `cbor:"Moved,omitzero"`
}

// RemovedDestination is what is remembered of a removed destination until its finished deliveries expire. It has no
// address and no secret.
type RemovedDestination struct {
	ID   string          `cbor:"ID"`
	Kind DestinationKind `cbor:"Kind"`
	Name string          `cbor:"Name"`
	At   time.Time       `cbor:"At"`
}

// Route returns the ids of the destinations that an alert goes to. Each choice is a list of ids, such as a rule's
// and then a subscription's, and the first that names any destination wins. If none does, the alert goes to
// every destination that is not RoutedOnly.
func (u User) Route(choices ...[]string) []string {
	for _, choice := range choices {
		if existing := u.Existing(choice); len(existing) > 0 {
			return existing
		}
	}
	var all []string
	for _, destination := range u.Destinations {
		if !destination.RoutedOnly {
			all = append(all, destination.ID)
		}
	}
	return all
}

// Confirmation notes a mail that asked the owner of an address to confirm it, so that their number is limited.
type Confirmation struct {
	Sent time.Time `cbor:"Sent"`
	// Address is a hash.
	Address string `cbor:"Address"`
}

// Block is a reason why the owner of an e-mail address does not want messages.
type Block string

// The reasons for a block.
const (
	Unconfirmed  Block = "unconfirmed"
	Unsubscribed Block = "unsubscribed"
)
