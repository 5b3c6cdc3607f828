// Package feeds manages what a user follows: subscriptions to feeds and inboxes, each feed's address and
// credentials, and OPML files. A feed belongs to the team unless it is private; a subscription is one user's.
package feeds

import (
	"time"

	"feedme/shared/pipeline/ingest"
	"feedme/shared/store"
)

// Service manages feeds and subscriptions.
type Service struct {
	Store        *store.Store
	Ingest       *ingest.Step
	Now          func() time.Time
	AllowPrivate bool
}
