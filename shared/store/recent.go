package store

import (
	"context"
	"sync"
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

// maxMergeWait is how long a run waits behind another whose call to the table hangs.
const maxMergeWait = time.Second

// recentMerges has the updates of one team that came too late to be stored as they were. Of the runs that write the
// record at once only one succeeds, so in a burst they take turns, and each turn stores all that are waiting.
type recentMerges struct {
	turn chan struct{}

	mu      sync.Mutex
	waiting []RecentUpdate
}

// join adds an update, waits for a turn, and returns all that wait then. That is none if an earlier turn took them.
func (m *recentMerges) join(ours RecentUpdate) (all []RecentUpdate, endTurn func()) {
	m.mu.Lock()
	m.waiting = append(m.waiting, ours)
	m.mu.Unlock()
	select {
	case m.turn <- struct{}{}:
		endTurn = func() { <-m.turn }
	case <-time.After(maxMergeWait):
		endTurn = func() {}
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	all = m.waiting
	m.waiting = nil
	return all, endTurn
}

// mergeRecent adds a run's alerts to what other runs have stored meanwhile. Only runs that overlap pay for this.
func (s *Store) mergeRecent(ctx context.Context, team string, ours RecentUpdate, expiry time.Time) error {
	merges, _ := s.recentMerges.LoadOrStore(team, &recentMerges{turn: make(chan struct{}, 1)})
	updates, endTurn := merges.(*recentMerges).join(ours)
	defer endTurn()
	if len(updates) == 0 {
		return nil
	}
	err := Retry(ctx, MaxTries, func() error {
		stored, err := lookup[domain.Recent](ctx, s, recentKey(team))
		if err != nil {
			return err
		}
		merged := RecentUpdate{Read: stored, Now: stored.Value}
		for _, update := range updates {
			merged.Now.AddNewest(update.Now, update.Added)
		}
		return s.commit(ctx, merged.write(team, expiry))
	})
	if Conflicted(err) {
		return nil // so many have written since that these alerts would be pushed out anyway
	}
	return err
}
