package store

import (
	"context"

	"feedme/shared/domain"
)

// migrations lists the steps that bring older data up to FormatVersion, in the order in which they run.
// Each step has a file of its own, named migrate_SUBJECT.go.
var migrations = []migration{migrateOutboxes, migrateIndex, migrateFeeds, migrateModels}

// migration is one step of an upgrade. It sets either or both of its functions.
//
// A function may be called any number of times for one record: after an interruption, by several processes
// at once, and while the deployment is at work on data that is already migrated. So it must recognise what
// needs no change, and write on condition that what it read is unchanged. If it returns ErrChanged, it is
// called again.
type migration struct {
	// name says in an error what was being migrated.
	name string
	// to is the format version that the step brings data up to.
	to int

	user   func(ctx context.Context, s *Store, user domain.User) error
	source func(ctx context.Context, s *Store, source domain.Source) error
}
