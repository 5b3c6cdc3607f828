package store

import (
	"context"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

func recentKey(team string) table.Key { return one(team, "recent") }

// RecentUpdate is what one run of the classify step has added to its team's latest alerts.
type RecentUpdate struct {
	// Read is the record as the run read it, and Now is that record with the run's alerts.
	Read Versioned[domain.Recent]
	Now  domain.Recent
	// Added counts the run's alerts, which are the newest in Now.
	Added int
}

// write stores the update, unless another run has stored one since the record was read.
func (u RecentUpdate) write(team string, expiry time.Time) table.Write {
	return expiring(putIf(u.Read.unchanged(), recentKey(team), u.Now), expiry)
}

// mergeRecent adds a run's alerts to what other runs have stored meanwhile. Only runs that overlap pay for this.
func (s *Store) mergeRecent(ctx context.Context, team string, ours RecentUpdate, expiry time.Time) error {
	err := Retry(ctx, MaxTries, func() error {
		stored, err := lookup[domain.Recent](ctx, s, recentKey(team))
		if err != nil {
			return err
		}
		merged := RecentUpdate{Read: stored, Now: stored.Value}
		merged.Now.AddNewest(ours.Now, ours.Added)
		return s.commit(ctx, merged.write(team, expiry))
	})
	if Conflicted(err) {
		return nil // so many have written since that these alerts would be pushed out anyway
	}
	return err
}
