// Package accounts manages teams, their people and shared channels, and how people sign in: links, the company's
// provider, sessions and API tokens.
package accounts

import (
	"time"

	"feedme/shared/pipeline/jobs"
	"feedme/shared/service/auth"
	"feedme/shared/service/destinations"
	"feedme/shared/service/inboxes"
	"feedme/shared/sso"
	"feedme/shared/store"
)

// Service manages teams, users and their credentials.
type Service struct {
	Store   *store.Store
	Jobs    *jobs.Dispatcher
	Now     func() time.Time
	BaseURL string
	// SSO is the company's provider. It is never nil, but may not be Enabled.
	SSO *sso.Provider

	Auth         *auth.Service
	Destinations *destinations.Service
	Inboxes      *inboxes.Service
}
