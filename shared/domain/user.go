package domain

import (
	"slices"
	"time"
	_ "time/tzdata" // neither Lambda nor Windows has a zone database
)

// DefaultTeam is the team that every deployment has.
const DefaultTeam = "default"

// Judge names the model whose score decides for a team.
type Judge string

// The judges: the combined evidence, or one of the paper's three models.
const (
	JudgeFeedMe Judge = "feedme"
	JudgeNB     Judge = "nb"
	JudgePNB    Judge = "pnb"
	JudgeCNB    Judge = "cnb"
)

// Defaults for new teams and users.
const (
	DefaultHistoryDays = 90
	DefaultMissBudget  = 0.05
)

// Team is the unit of learning and of isolation.
type Team struct {
	ID          string `cbor:"ID"`
	Name        string `cbor:"Name"`
	Judge       Judge  `cbor:"Judge"`
	HistoryDays int    `cbor:"HistoryDays"`
}

// Expiry is when history written now ends.
func (t Team) Expiry(now time.Time) time.Time { return now.AddDate(0, 0, t.HistoryDays) }

// User is one taste: a person, or a shared channel whose readers rate as one.
// Rules and destinations are part of the record, so one read serves a decision.
type User struct {
	Team  string `cbor:"Team"`
	ID    string `cbor:"ID"`
	Name  string `cbor:"Name"`
	Admin bool   `cbor:"Admin"`
	// A Channel has no sign-in of its own. Its Managers, and the team's admins, act for it.
	Channel  bool     `cbor:"Channel"`
	Managers []string `cbor:"Managers"`
	// Open lets the whole team read a channel's history and vote there.
	Open bool `cbor:"Open,omitempty"`
	// SecretsExposed is set on a channel when someone stops managing it, until a manager replaces its secrets or
	// chooses to keep them.
	SecretsExposed bool `cbor:"SecretsExposed,omitempty"`
	// Invited is set until someone who was invited first signs in.
	Invited bool      `cbor:"Invited"`
	Created time.Time `cbor:"Created"`
	// Vouched is when the company's single sign-on last vouched for the person. It is zero until they link their account.
	Vouched time.Time `cbor:"Vouched,omitzero"`
	// Actor is who acts for the user in the present request. It is not stored.
	Actor Actor `cbor:"-"`

	Settings     Settings      `cbor:"Settings"`
	Rules        []Rule        `cbor:"Rules"`
	Lists        []ListRef     `cbor:"Lists,omitempty"`
	Destinations []Destination `cbor:"Destinations"`
	// Removed has the destinations that the user has removed lately. By them the history still finds what they took.
	Removed []RemovedDestination `cbor:"Removed,omitempty"`
	// Confirmations are the last day's mails that asked to confirm an address, the oldest first.
	Confirmations []Confirmation `cbor:"Confirmations,omitempty"`
}

// Manages reports whether u may act for the other user.
func (u User) Manages(other User) bool {
	return other.Channel && other.Team == u.Team && (u.Admin || slices.Contains(other.Managers, u.ID))
}

// Linked reports whether the person signs in at the company's provider.
func (u User) Linked() bool { return !u.Vouched.IsZero() }

// Hides reports whether an alert of the user's history is kept from their Actor. A guest sees neither those of private
// feeds nor FeedMe's notices, which may name one.
func (u User) Hides(alert Alert) bool {
	return u.Actor.Guest && (alert.Private || alert.Source == NoticeSource)
}

// Destination finds one of the user's destinations.
func (u User) Destination(id string) (Destination, bool) {
	i := slices.IndexFunc(u.Destinations, func(d Destination) bool { return d.ID == id })
	if i < 0 {
		return Destination{}, false
	}
	return u.Destinations[i], true
}

// Outboxes returns the ids of the destinations that may have records: the user's present ones, and those in Removed.
func (u User) Outboxes() []string {
	var ids []string
	for _, d := range u.Destinations {
		ids = append(ids, d.ID)
	}
	for _, d := range u.Removed {
		ids = append(ids, d.ID)
	}
	return ids
}

// Existing returns those ids of a route whose destinations the user still has.
func (u User) Existing(route []string) []string {
	return slices.DeleteFunc(slices.Clone(route), func(id string) bool {
		_, ok := u.Destination(id)
		return !ok
	})
}

// Settings are what a user chooses about filtering and timing.
type Settings struct {
	// MissBudget is the share of wanted alerts that the model may hold. Zero holds nothing.
	MissBudget float64    `json:"miss_budget" cbor:"miss_budget"`
	TimeZone   string     `json:"time_zone" cbor:"time_zone"`
	Quiet      QuietHours `json:"quiet_hours" cbor:"quiet_hours"`
	Digest     Digest     `json:"digest" cbor:"digest"`
	Interests  Interests  `json:"interests" cbor:"interests"`
	// NoCheckIns turns off the check-ins, which ask about a few held alerts.
	NoCheckIns bool `json:"no_check_ins" cbor:"no_check_ins,omitempty"`
	// EveryTelling turns off the folding of later tellings into stories.
	EveryTelling bool `json:"every_telling" cbor:"every_telling,omitempty"`
}

// DefaultSettings are a new user's.
func DefaultSettings() Settings {
	return Settings{MissBudget: DefaultMissBudget, TimeZone: "UTC", Digest: Digest{At: "08:00", Weekday: "monday"}}
}

// Interests are what a user says about their taste, without rating anything.
type Interests struct {
	Words   []string             `json:"words,omitempty" yaml:"words,omitempty,flow" cbor:"words,omitempty" doc:"Words that the user cares about."`
	Authors []string             `json:"authors,omitempty" yaml:"authors,omitempty,flow" cbor:"authors,omitempty" doc:"Authors that the user cares about."`
	Topics  map[string]TopicView `json:"topics,omitempty" yaml:"topics,omitempty" cbor:"topics,omitempty" doc:"By the name of a subscription's topic, in lower case."`
}

// TopicView is a user's view of a topic, on the second paper's scale of 1 to 7. Zero is unstated.
type TopicView struct {
	Liking      int `json:"liking,omitempty" yaml:"liking,omitempty" cbor:"liking,omitempty" minimum:"0" maximum:"7"`
	Familiarity int `json:"familiarity,omitempty" yaml:"familiarity,omitempty" cbor:"familiarity,omitempty" minimum:"0" maximum:"7"`
}

// TokenKind says what a token is good for.
type TokenKind string

// The kinds of token.
const (
	APIToken     TokenKind = "api"
	InboxToken   TokenKind = "inbox"
	SessionToken TokenKind = "session"
	SignInToken  TokenKind = "signin"
	// An IdentityToken links a person to their account at the company's provider. It has no secret, and its ID is
	// that of the identity.
	IdentityToken TokenKind = "identity"
)

// Token is what is stored of a credential. Its ID is the hash of the secret.
type Token struct {
	Team string    `cbor:"Team"`
	ID   string    `cbor:"ID"`
	Kind TokenKind `cbor:"Kind"`
	// Owner is a user or, for an InboxToken, a source.
	Owner   string    `cbor:"Owner"`
	Name    string    `cbor:"Name"`
	Created time.Time `cbor:"Created"`
	Expires time.Time `cbor:"Expires"`
	// Holder is who has seen the secret. For an inbox's token it is a user or OperatorHolder, so that the token can be
	// replaced when they leave; tokens of format 1 have none. For a person's token it is OperatorHolder if the token
	// comes from a sign-in link that the operator made, and is otherwise empty.
	Holder string `cbor:"Holder,omitempty"`
}

// OperatorHolder is the Holder of a token that was shown to the operator. No user has this id.
const OperatorHolder = "operator"
