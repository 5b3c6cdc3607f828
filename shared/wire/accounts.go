package wire

import (
	"slices"
	"time"

	"feedme/shared/domain"
)

// Team is the unit of learning and of isolation.
type Team struct {
	ID          string       `json:"id"`
	Name        string       `json:"name"`
	Judge       domain.Judge `json:"judge"`
	HistoryDays int          `json:"history_days"`
}

// TeamChange changes the fields that it has.
type TeamChange struct {
	Name        *string       `json:"name,omitempty"`
	Judge       *domain.Judge `json:"judge,omitempty" enum:"feedme,nb,pnb,cnb" doc:"The model whose score decides."`
	HistoryDays *int          `json:"history_days,omitempty" doc:"How long alerts that arrive from now on are kept."`
}

// User is a person or a shared channel, as teammates see them.
type User struct {
	ID       string    `json:"id"`
	Name     string    `json:"name"`
	Team     string    `json:"team"`
	Admin    bool      `json:"admin"`
	Channel  bool      `json:"channel"`
	Managers []string  `json:"managers,omitempty"`
	Open     bool      `json:"open,omitempty" doc:"The whole team may read this channel's history and vote there."`
	Invited  bool      `json:"invited,omitempty" doc:"Has not signed in yet."`
	Linked   bool      `json:"linked,omitempty" doc:"Signs in with their company account."`
	Created  time.Time `json:"created"`
	State    string    `json:"state,omitempty" doc:"For a channel, the state of its worst destination."`

	Token     string `json:"token,omitempty" doc:"A first API token. Shown once, and only to the operator."`
	SignInURL string `json:"signin_url,omitempty" doc:"Shown only when the user is invited."`

	SecretsExposed bool `json:"secrets_exposed,omitempty" doc:"Someone has stopped managing this channel, and may hold its secrets."`
}

// NewUser asks for a user.
type NewUser struct {
	Name     string   `json:"name"`
	Team     string   `json:"team,omitempty" maxLength:"100" doc:"For the operator. The default team if absent."`
	Admin    bool     `json:"admin,omitempty" doc:"May invite and remove users, and manages every shared channel."`
	Invite   bool     `json:"invite,omitempty" doc:"Answer with a sign-in link in place of a token, as an admin always is."`
	Channel  bool     `json:"channel,omitempty" doc:"A shared channel, which has no token: managers act for it with the FeedMe-As header."`
	Managers []string `json:"managers,omitempty" doc:"Names or ids of a channel's managers. Its maker if absent."`
}

// UserChange changes the fields that it has.
type UserChange struct {
	Name     *string   `json:"name,omitempty"`
	Admin    *bool     `json:"admin,omitempty"`
	Managers *[]string `json:"managers,omitempty"`
	Open     *bool     `json:"open,omitempty" doc:"Let the whole team read a channel's history and vote there."`

	KeepSecrets bool `json:"keep_secrets,omitempty" doc:"Clear a channel's secrets_exposed without replacing anything."`
}

// Removal says what is to happen along with deleting a user.
type Removal struct {
	Successor     string `query:"successor" maxLength:"100" doc:"Whom to make an admin, if the team's last one leaves."`
	ReplaceTokens bool   `query:"replace_tokens" doc:"Replace the secrets that the answer names."`
}

// Removed answers the deletion of a user.
type Removed struct {
	Secrets
	Replaced bool `json:"replaced" doc:"The secrets were replaced. The new ones are shown unless you deleted yourself."`
}

// Secrets names what a person may hold, or what a channel has. It has the secrets themselves only if they are new.
type Secrets struct {
	Inboxes      []Inbox              `json:"inboxes" nullable:"false" doc:"Inboxes, for their tokens."`
	Destinations []ChannelDestination `json:"destinations" nullable:"false" doc:"Channels' destinations, for their feed addresses, thumbs and signing secrets."`
}

// Channels returns the names of the channels that the destinations belong to.
func (s Secrets) Channels() []string {
	var names []string
	for _, d := range s.Destinations {
		if !slices.Contains(names, d.Channel) {
			names = append(names, d.Channel)
		}
	}
	return names
}

// ChannelDestination is a destination of a shared channel.
type ChannelDestination struct {
	Channel string `json:"channel" doc:"The channel's name."`
	ID      string `json:"id"`
	Name    string `json:"name"`
	Secret  string `json:"secret,omitempty" doc:"A webhook's new signing secret."`
	FeedURL string `json:"feed_url,omitempty" doc:"An Atom feed's new address."`
}

// SignInRequest asks for a sign-in link.
type SignInRequest struct {
	User string `json:"user" maxLength:"100" doc:"A name or an id."`
	Team string `json:"team,omitempty" maxLength:"100" doc:"For the operator. The default team if absent."`
}

// SignInLink opens one session.
type SignInLink struct {
	User    string    `json:"user"`
	URL     string    `json:"url"`
	Expires time.Time `json:"expires"`
}

// SignIn trades a sign-in link for an API token.
type SignIn struct {
	Token    string `json:"token" doc:"The last part of the link's path."`
	Name     string `json:"name" minLength:"1" maxLength:"100" doc:"A name for the new token."`
	TimeZone string `json:"time_zone,omitempty" doc:"Such as Europe/Berlin. It becomes the time zone of someone who has never signed in."`
}

// SignedIn has the new API token.
type SignedIn struct {
	Token string `json:"token"`
}

// Session is a browser in which a person is signed in.
type Session struct {
	ID      string    `json:"id"`
	Browser string    `json:"browser,omitempty" doc:"What it called itself at signing in, such as Firefox on Linux."`
	Created time.Time `json:"created"`
	Expires time.Time `json:"expires"`
}

// Token is one of a user's API tokens.
type Token struct {
	ID      string    `json:"id"`
	Name    string    `json:"name"`
	Created time.Time `json:"created"`
	Token   string    `json:"token,omitempty" doc:"Shown only when created."`
}
