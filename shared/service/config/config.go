// Package config keeps a user's set-up in a file, as a wire.Config. Apply has a planner compare the two and then
// runs the plan's steps, each of which is an ordinary call to another subject. Export goes the other way.
package config

import (
	"time"

	"feedme/shared/service/destinations"
	"feedme/shared/service/feeds"
	"feedme/shared/service/inboxes"
	"feedme/shared/service/reader"
	"feedme/shared/service/rules"
	"feedme/shared/service/settings"
	"feedme/shared/store"
)

// Service applies and exports configurations.
type Service struct {
	Store *store.Store
	Now   func() time.Time

	Destinations *destinations.Service
	Feeds        *feeds.Service
	Inboxes      *inboxes.Service
	Reader       *reader.Service
	Rules        *rules.Service
	Settings     *settings.Service
}
