package store

import (
	"context"
	"fmt"
	"time"

	"feedme/shared/store/table"
)

// FormatVersion rises whenever stored records change in a way that an older program would misread.
const FormatVersion = 3

// The stamp is the format version of the newest program that has migrated the table, or begun to. A program
// refuses a table whose stamp is newer than its own version.
var formatKey = one(directory, "format")

// migratedCacheTime is how long a process takes it on trust that the table is still migrated. Only the restore of
// an older backup, or a newer release, can change that.
const migratedCacheTime = 5 * time.Minute

// CheckFormat readies the table of a deployment that is one process. It stamps a new table and refuses a newer one. It
// migrates an older one for a few seconds, and leaves the rest of that to a filed job.
func (s *Store) CheckFormat(ctx context.Context) error {
	if err := s.StampIfNew(ctx); err != nil {
		return err
	}
	if err := s.BeginMigration(ctx, s.now()); err != nil {
		return err
	}
	_, err := s.Migrate(ctx)
	return err
}

// StampIfNew stamps a new table, and refuses one of a newer format. It leaves an older table as it is, so that
// the older release can still run on it.
func (s *Store) StampIfNew(ctx context.Context) error {
	return Retry(ctx, MaxTries, func() error {
		format, err := s.readFormat(ctx)
		if err != nil || format.stamp.Exists() {
			return err
		}
		return s.commit(ctx, putIf(table.Absent, formatKey, FormatVersion))
	})
}

// Format returns the version of the oldest format that a record of the table may have. It is FormatVersion unless
// a migration is under way or still to begin.
func (s *Store) Format(ctx context.Context) (int, error) {
	format, err := s.readFormat(ctx)
	return format.oldest(), err
}

// Migrated reports whether every record has the present format. Until then the steps must not run. It seldom
// reads the table, so it is cheap to call for each message or request.
func (s *Store) Migrated(ctx context.Context) (bool, error) {
	if s.now().Unix() < s.migratedUntil.Load() {
		return true, nil
	}
	format, err := s.readFormat(ctx)
	return err == nil && format.oldest() == FormatVersion, err
}

// storedFormat is what the table says about the format of its records.
type storedFormat struct {
	stamp    Versioned[int]
	progress Versioned[upgrade]
}

func (f storedFormat) oldest() int {
	switch {
	case f.progress.Exists():
		return f.progress.Value.From
	case f.stamp.Exists():
		return f.stamp.Value
	default:
		return FormatVersion
	}
}

// readFormat fails if the table is newer than this program. It notes what it finds for Migrated.
func (s *Store) readFormat(ctx context.Context) (format storedFormat, err error) {
	// The two records are written in one transaction, so whoever reads the new stamp first also finds the progress.
	format.stamp, err = lookup[int](ctx, s, formatKey)
	if err != nil {
		return storedFormat{}, fmt.Errorf("reading the format version: %w", err)
	}
	if format.stamp.Value > FormatVersion {
		return storedFormat{}, fmt.Errorf("the data has format version %d and this program reads up to %d: upgrade FeedMe",
			format.stamp.Value, FormatVersion)
	}
	format.progress, err = lookup[upgrade](ctx, s, upgradeKey)
	if err != nil {
		return storedFormat{}, fmt.Errorf("reading the migration's progress: %w", err)
	}
	if format.oldest() == FormatVersion {
		s.migratedUntil.Store(s.now().Add(migratedCacheTime).Unix())
	} else {
		s.migratedUntil.Store(0)
	}
	return format, nil
}
