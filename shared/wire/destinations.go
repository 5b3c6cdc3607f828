package wire

import (
	"time"

	"feedme/shared/domain"
)

// Destination is where a user's kept alerts go.
type Destination struct {
	ID         string                 `json:"id"`
	Kind       domain.DestinationKind `json:"kind"`
	Name       string                 `json:"name"`
	Host       string                 `json:"host,omitempty" doc:"The rest of the URL is a secret."`
	URLHash    string                 `json:"url_hash,omitempty" doc:"Tells whether a URL that you hold is this one."`
	ChatID     string                 `json:"chat_id,omitempty"`
	OneTap     bool                   `json:"one_tap"`
	TrackOpens bool                   `json:"track_opens"`
	Calm       bool                   `json:"calm"`
	DailyCap   int                    `json:"daily_cap"`

	State        string    `json:"state" enum:"ok,failing,paused"`
	FailingSince time.Time `json:"failing_since,omitzero"`
	Error        string    `json:"error,omitempty"`

	Secret string `json:"secret,omitempty" doc:"A webhook's signing secret. Shown only when created or replaced."`
	Notice string `json:"notice,omitempty" doc:"Something to tell whoever added the destination."`
}

// The states of a destination or a feed.
const (
	StateOK      = "ok"
	StateFailing = "failing"
	StatePaused  = "paused"
	StateWaiting = "waiting"
	StateGone    = "gone"
)

// DestinationChange changes the fields that it has.
type DestinationChange struct {
	Name       *string `json:"name,omitempty"`
	URL        *string `json:"url,omitempty" doc:"Changing it revokes the links that were sent, and ends a pause."`
	ChatID     *string `json:"chat_id,omitempty" maxLength:"100" doc:"For Telegram."`
	OneTap     *bool   `json:"one_tap,omitempty" doc:"A rating link's page submits itself. Unsafe where link scanners run scripts."`
	TrackOpens *bool   `json:"track_opens,omitempty" doc:"Titles link through FeedMe, so that opening one counts as a thumbs-up."`
	Calm       *bool   `json:"calm,omitempty" doc:"Apply quiet hours, roll-ups and the daily cap. On by default, except for webhooks."`
	DailyCap   *int    `json:"daily_cap,omitempty" doc:"Messages a day before the rest go to the digest. 0 for no cap."`
}

// NewDestination asks for a destination.
type NewDestination struct {
	Kind domain.DestinationKind `json:"kind,omitempty" enum:"webhook,slack,discord,teams,googlechat,mattermost,telegram,ntfy,desktop" doc:"If absent, inferred from a well-known URL, else webhook."`
	DestinationChange
}

// URLHash is a Destination's URLHash for a URL.
func URLHash(destinationID, url string) string { return domain.HashID(16, destinationID, url) }
