package wire

import (
	"time"
)

// Token is one of a user's API tokens.
type Token struct {
	ID      string    `json:"id"`
	Name    string    `json:"name"`
	Created time.Time `json:"created"`
	Token   string    `json:"token,omitempty" doc:"Shown only when created."`
}
