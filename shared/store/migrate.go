package store

import (
	"context"
	"fmt"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// A migration goes through the teams in order of id, and through each team's users and then its sources. It runs
// every step of migrations.go on each of them, and saves its place after each user, each source, and each page of
// a step that has several. So it can be cut off at any moment, and no run needs more than a few seconds.

var upgradeKey = one(directory, "upgrade")

// migrationTurn is how long one call of Migrate goes on starting pages.
const migrationTurn = 3 * time.Second

// upgrade is a migration's place. It is stored only until the migration ends.
type upgrade struct {
	// From is the format version that the data had.
	From int `cbor:"from"`
	// Team is the team being migrated. It is empty at the start.
	Team string `cbor:"team,omitempty"`
	// UsersDone is set once the migration has passed from the team's users to its sources.
	UsersDone bool `cbor:"users_done,omitempty"`
	// After is the id of the last user or source that is wholly migrated.
	After string `cbor:"after,omitempty"`
	// Within is set while the next user or source is partly migrated.
	Within stepPlace `cbor:"within,omitzero"`
}

// stepPlace is how far the steps have come with one user or source.
type stepPlace struct {
	// ID is the user's or the source's.
	ID string `cbor:"id"`
	// Step is an index into migrations.
	Step int `cbor:"step"`
	// Cursor is what that step returned for its last page.
	Cursor string `cbor:"cursor"`
}

// BeginMigration stamps an older table with the present format, and files the job that is to migrate it at the
// given time. From then on the older release refuses the table. It does nothing to a table that has the stamp.
func (s *Store) BeginMigration(ctx context.Context, due time.Time) error {
	return Retry(ctx, MaxTries, func() error {
		format, err := s.readFormat(ctx)
		if err != nil || format.stamp.Value == FormatVersion {
			return err
		}
		// If the older release left a migration unfinished, its steps are run again too.
		writes := startMigration(format.oldest(), due)
		return s.commit(ctx, append(writes, putIf(format.stamp.unchanged(), formatKey, FormatVersion))...)
	})
}

// startMigration returns the writes that start a migration from its beginning.
func startMigration(from int, due time.Time) []table.Write {
	job := domain.Job{ID: JobID(due), Migration: &domain.Migration{From: from}}
	return append(filings([]domain.Job{job}), put(upgradeKey, upgrade{From: from}))
}

// Migrate goes on with a migration for a few seconds, and reports whether nothing is left for it to do. That is
// also so during a restore, whose last page starts the migration again.
func (s *Store) Migrate(ctx context.Context) (done bool, err error) {
	format, err := s.readFormat(ctx)
	if err != nil {
		return false, err
	}
	if format.stamp.Value != FormatVersion || !format.progress.Exists() {
		return true, nil
	}
	restore, err := s.Restoration(ctx)
	if err != nil || restore.Value.Unfinished() {
		return err == nil, err
	}

	progress := format.progress
	stop := s.now().Add(migrationTurn)
	for progress.Exists() && s.now().Before(stop) {
		progress, err = s.migratePage(ctx, progress)
		if Conflicted(err) {
			return false, nil // the next call goes on from the place that is stored
		}
		if err != nil {
			return false, err
		}
	}
	return !progress.Exists(), nil
}

// migratePage does the next page of work, and returns the place that it has saved. That is zero at the end.
func (s *Store) migratePage(ctx context.Context, progress Versioned[upgrade]) (Versioned[upgrade], error) {
	at := progress.Value
	found := false
	var err error
	switch {
	case at.Team == "":
	case at.UsersDone:
		found, err = migrateNext(ctx, s, &at, "sources", func(m migration) stepFunc[domain.Source] { return m.source })
	default:
		found, err = migrateNext(ctx, s, &at, "users", func(m migration) stepFunc[domain.User] { return m.user })
	}
	switch {
	case err != nil:
		return progress, err
	case found:
		return s.savePlace(ctx, progress, at)
	case at.Team != "" && !at.UsersDone:
		return s.savePlace(ctx, progress, upgrade{From: at.From, Team: at.Team, UsersDone: true})
	default:
		return s.leaveTeam(ctx, progress)
	}
}

// leaveTeam moves on to the next team or, after the last, ends the migration.
func (s *Store) leaveTeam(ctx context.Context, progress Versioned[upgrade]) (Versioned[upgrade], error) {
	following, err := list[string](ctx, s, pageAfter(teamList, progress.Value.Team, 1))
	if err != nil {
		return progress, fmt.Errorf("listing the teams to migrate: %w", err)
	}
	if len(following) > 0 {
		return s.savePlace(ctx, progress, upgrade{From: progress.Value.From, Team: following[0]})
	}
	finish := remove(upgradeKey)
	finish.If = progress.unchanged()
	return Versioned[upgrade]{}, s.commit(ctx, finish)
}

func (s *Store) savePlace(ctx context.Context, old Versioned[upgrade], at upgrade) (Versioned[upgrade], error) {
	write := putIf(old.unchanged(), upgradeKey, at)
	return Versioned[upgrade]{Value: at, version: write.Version}, s.commit(ctx, write)
}

// migrateNext runs the steps on the next of a team's users or sources, until one of them asks for another page.
// It moves at to the place that it has reached, and reports whether there was a record to migrate.
func migrateNext[T any](
	ctx context.Context, s *Store, at *upgrade, kind string, funcOf func(migration) stepFunc[T],
) (found bool, err error) {
	items, err := s.table.Query(ctx, pageAfter(partition(at.Team, kind), at.After, 1))
	if err != nil {
		return false, failed("listing", partition(at.Team, kind), err)
	}
	if len(items) == 0 {
		return false, nil
	}
	record, err := decode[T](items[0])
	if err != nil {
		return false, err
	}
	id := items[0].Sort
	if at.Within.ID != id {
		at.Within = stepPlace{ID: id}
	}
	for ; at.Within.Step < len(migrations); at.Within.Step++ {
		step := migrations[at.Within.Step]
		run := funcOf(step)
		if run == nil || step.to <= at.From {
			continue
		}
		at.Within.Cursor, err = run(ctx, s, record.Value, at.Within.Cursor)
		if err != nil {
			return false, fmt.Errorf("migrating the %s of %s in team %s: %w", step.name, id, at.Team, err)
		}
		if at.Within.Cursor != "" {
			return true, nil
		}
	}
	at.After = id
	at.Within = stepPlace{}
	return true, nil
}

func pageAfter(partition, after string, limit int) table.Range {
	return table.Range{Partition: partition, After: after, Limit: limit, Consistency: table.Strong}
}
