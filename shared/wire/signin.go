package wire

import (
	"time"
)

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
	Token string `json:"token" doc:"The last part of the link's path."`
	Name  string `json:"name" minLength:"1" maxLength:"100" doc:"A name for the new token."`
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
