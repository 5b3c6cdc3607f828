package store

import (
	"context"

	"feedme/shared/domain"
)

// migrations lists the steps that bring older data up to FormatVersion, in the order in which they run on each user
// or source. Each step has a file of its own, named migrate_SUBJECT.go.
var migrations = []migration{
	migrateOutboxes,
	migrateIndex,
	migrateFeeds,
	migrateModels,
	migrateLinks,
	migrateFollowers,
	migrateKeys,
	migrateHealth,
	migrateAlarms,
	migrateEncoder,
}

// migration is one step of an upgrade. It sets either or both of its functions.
//
// No alert is decided or delivered until every step has run, so the rest of the program never has to understand an
// older record. That also makes everyone wait. So work that the program can do without for a while, such as
// fitting a model, belongs in a job that the step only files.
//
// Two things go on meanwhile: inboxes accept alerts, and the pages of rating links are shown. A backup may be
// taken too. So an older record must still decode, and a step must write on condition that what it read is
// unchanged. A backup copies users, sources, subscriptions, tokens and jobs through their types, so a field of those
// that a step reads must stay in the type.
type migration struct {
	// name says in an error what was being migrated.
	name string
	// to is the format version that the step brings data up to.
	to int

	user   stepFunc[domain.User]
	source stepFunc[domain.Source]
}

// stepFunc migrates one page of what belongs to a user or a source. A page is a bounded number of calls to the
// table. It returns "" when it is done, or else a cursor, which it is given back for the next page.
//
// It must leave alone whatever is migrated already: a page is repeated after an interruption or an ErrChanged, and
// all of them are when a backup taken during the migration is restored. If it changes the user or the source
// itself, it must read that record afresh, since an earlier step may have changed it too.
type stepFunc[T any] func(ctx context.Context, s *Store, record T, cursor string) (next string, err error)
