package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// FormatVersion rises whenever stored records change in a way that an older program would misread.
const FormatVersion = 2

var (
	formatKey  = one(directory, "format")
	upgradeKey = one(directory, "upgrade")
)

const (
	// upgradePage is how many users or sources are migrated between two notes of progress.
	upgradePage = 20
	// secondPassDelay outlasts a deployment on AWS. The functions are replaced one at a time, so an old
	// one may still write old records after a new one has migrated. A second pass picks those up.
	secondPassDelay = 20 * time.Minute
)

// upgrade is how far the migrations have come. It is stored only while some are left to run.
type upgrade struct {
	// From is the format version that the data had.
	From int `cbor:"from"`
	// Team is the team being migrated: first its users, then its sources. After is the last id done.
	Team      string `cbor:"team,omitempty"`
	UsersDone bool   `cbor:"users_done,omitempty"`
	After     string `cbor:"after,omitempty"`
	// SecondPass is set once the first pass is over, to the time at which the second may start.
	SecondPass time.Time `cbor:"second_pass,omitzero"`
}

// CheckFormat readies the table for this program, and must succeed before any other use of it. It stamps
// a new table, migrates an older one and refuses a newer one. If interrupted, the next call goes on.
func (s *Store) CheckFormat(ctx context.Context) error {
	if err := Retry(ctx, MaxTries, func() error { return s.stampFormat(ctx) }); err != nil {
		return err
	}
	_, err := s.Migrate(ctx)
	return err
}

// stampFormat comes before any migration, so that an older program refuses half-migrated data.
func (s *Store) stampFormat(ctx context.Context) error {
	stored, err := lookup[int](ctx, s, formatKey)
	if err != nil {
		return fmt.Errorf("reading the format version: %w", err)
	}
	stamp := putIf(stored.unchanged(), formatKey, FormatVersion)
	switch {
	case !stored.Exists():
		return s.commit(ctx, stamp)
	case stored.Value < FormatVersion:
		return s.commit(ctx, stamp, put(upgradeKey, upgrade{From: stored.Value}))
	case stored.Value > FormatVersion:
		return fmt.Errorf("the data has format version %d and this program reads up to %d: upgrade FeedMe",
			stored.Value, FormatVersion)
	}
	return nil
}

// Migrate runs the migrations that are due, which is usually none. It reports whether the data is ready for
// the steps, as it is unless a backup of an older format is still being restored.
func (s *Store) Migrate(ctx context.Context) (ready bool, err error) {
	for {
		progress, err := lookup[upgrade](ctx, s, upgradeKey)
		if err != nil {
			return false, fmt.Errorf("reading the upgrade's progress: %w", err)
		}
		if !progress.Exists() || s.now().Before(progress.Value.SecondPass) {
			return true, nil
		}
		restore, err := s.Restoration(ctx)
		if err != nil {
			return false, err
		}
		if restore.Value.Unfinished() {
			return false, nil
		}
		// A conflict means that another process is migrating too. Go on from where that one has come.
		if err := s.migratePage(ctx, progress); err != nil && !Conflicted(err) {
			return false, err
		}
	}
}

// migratePage migrates the next few records, and notes the progress.
func (s *Store) migratePage(ctx context.Context, progress Versioned[upgrade]) error {
	at := progress.Value
	var last string
	var err error
	switch {
	case at.Team == "": // not begun
	case at.UsersDone:
		last, err = s.migrateSources(ctx, at)
	default:
		last, err = s.migrateUsers(ctx, at)
	}
	if err != nil {
		return err
	}

	at.After = last
	switch {
	case last != "":
	case at.Team != "" && !at.UsersDone:
		at.UsersDone = true
	default:
		return s.leaveTeam(ctx, progress)
	}
	return s.commit(ctx, putIf(progress.unchanged(), upgradeKey, at))
}

// leaveTeam moves on to the next team or, after the last, ends the pass.
func (s *Store) leaveTeam(ctx context.Context, progress Versioned[upgrade]) error {
	at := progress.Value
	following, err := list[string](ctx, s, pageAfter(teamList, at.Team, 1))
	if err != nil {
		return fmt.Errorf("listing the teams to migrate: %w", err)
	}
	next := upgrade{From: at.From, SecondPass: at.SecondPass}
	switch {
	case len(following) > 0:
		next.Team = following[0]
	case at.SecondPass.IsZero():
		next.SecondPass = s.now().Add(secondPassDelay)
	default:
		finish := remove(upgradeKey)
		finish.If = progress.unchanged()
		return s.commit(ctx, finish)
	}
	return s.commit(ctx, putIf(progress.unchanged(), upgradeKey, next))
}

// migrateUsers migrates a page of users. It returns the last one's id, or "" if none was left.
func (s *Store) migrateUsers(ctx context.Context, at upgrade) (last string, err error) {
	users, err := list[domain.User](ctx, s, pageAfter(partition(at.Team, "users"), at.After, upgradePage))
	if err != nil {
		return "", fmt.Errorf("listing the users of team %s to migrate: %w", at.Team, err)
	}
	for _, user := range users {
		for _, step := range migrationsFrom(at.From) {
			if step.user == nil {
				continue
			}
			if err := step.user(ctx, s, user); err != nil {
				return "", fmt.Errorf("migrating the %s of user %s: %w", step.name, user.ID, err)
			}
		}
		last = user.ID
	}
	return last, nil
}

// migrateSources migrates a page of sources. It returns the last one's id, or "" if none was left.
func (s *Store) migrateSources(ctx context.Context, at upgrade) (last string, err error) {
	sources, err := list[domain.Source](ctx, s, pageAfter(partition(at.Team, "sources"), at.After, upgradePage))
	if err != nil {
		return "", fmt.Errorf("listing the sources of team %s to migrate: %w", at.Team, err)
	}
	for _, source := range sources {
		for _, step := range migrationsFrom(at.From) {
			if step.source == nil {
				continue
			}
			if err := step.source(ctx, s, source); err != nil {
				return "", fmt.Errorf("migrating the %s of source %s: %w", step.name, source.ID, err)
			}
		}
		last = source.ID
	}
	return last, nil
}

func migrationsFrom(version int) []migration {
	return slices.DeleteFunc(slices.Clone(migrations), func(step migration) bool { return step.to <= version })
}

func pageAfter(partition, after string, limit int) table.Range {
	return table.Range{Partition: partition, After: after, Limit: limit, Consistency: table.Strong}
}
