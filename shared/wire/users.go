package wire

import (
	"time"
)

// User is a person or a shared channel, as teammates see them.
type User struct {
	ID       string    `json:"id"`
	Name     string    `json:"name"`
	Team     string    `json:"team"`
	Admin    bool      `json:"admin"`
	Channel  bool      `json:"channel"`
	Managers []string  `json:"managers,omitempty"`
	Invited  bool      `json:"invited,omitempty" doc:"Has not signed in yet."`
	Created  time.Time `json:"created"`

	Token     string `json:"token,omitempty" doc:"A first API token. Shown only when the user is created."`
	SignInURL string `json:"signin_url,omitempty" doc:"Shown only when the user is invited."`
}

// NewUser asks for a user.
type NewUser struct {
	Name     string   `json:"name"`
	Team     string   `json:"team,omitempty" maxLength:"100" doc:"For the operator. The default team if absent."`
	Admin    bool     `json:"admin,omitempty" doc:"May invite and remove users, and manages every shared channel."`
	Invite   bool     `json:"invite,omitempty" doc:"Answer with a sign-in link in place of a token."`
	Channel  bool     `json:"channel,omitempty" doc:"A shared channel, which has no token: managers act for it with the FeedMe-As header."`
	Managers []string `json:"managers,omitempty" doc:"Names or ids of a channel's managers."`
}

// UserChange changes the fields that it has.
type UserChange struct {
	Name     *string   `json:"name,omitempty"`
	Admin    *bool     `json:"admin,omitempty"`
	Managers *[]string `json:"managers,omitempty"`
}
