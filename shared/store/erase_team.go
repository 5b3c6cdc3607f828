package store

import (
	"context"
	"fmt"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// erasure is how far the scan for a deleted team's records has come. It is stored only while that goes on.
type erasure struct {
	Partition string `cbor:"partition,omitempty"`
	Sort      string `cbor:"sort,omitempty"`
}

func erasureKey(team string) table.Key { return in(partition(directory, "erasing"), team) }

// DeleteTeam removes a team that has no users, and files the jobs that call EraseTeam.
func (s *Store) DeleteTeam(ctx context.Context, id string, jobs ...domain.Job) error {
	return Retry(ctx, MaxTries, func() error {
		names, err := lookup[roster](ctx, s, rosterKey(id))
		if err != nil {
			return err
		}
		if len(names.Value) > 0 {
			return domain.ErrInvalid.Errorf("the team still has users (%d); delete them first", len(names.Value))
		}
		removeRoster := remove(rosterKey(id))
		removeRoster.If = names.unchanged()
		writes := append(filings(jobs), removeRoster, remove(teamKey(id)), remove(in(teamList, id)))
		return s.commit(ctx, append(writes, put(erasureKey(id), erasure{}))...)
	})
}

// EraseTeam erases part of what a deleted team has left, and reports whether it has been through all of it. It
// scans the whole table, so that it needs to know no kind of record and misses none.
func (s *Store) EraseTeam(ctx context.Context, id string) (done bool, err error) {
	const scanned = 1000
	progress, err := lookup[erasure](ctx, s, erasureKey(id))
	if err != nil {
		return false, fmt.Errorf("reading how far team %s is erased: %w", id, err)
	}
	items, next, err := s.table.Scan(ctx, in(progress.Value.Partition, progress.Value.Sort), scanned)
	if err != nil {
		return false, fmt.Errorf("scanning for the records of team %s: %w", id, err)
	}
	// The default team can be made anew. If it has not been by now, none of these versions is the new team's.
	team, err := lookup[domain.Team](ctx, s, teamKey(id))
	if err != nil {
		return false, fmt.Errorf("reading team %s: %w", id, err)
	}
	if team.Exists() {
		return true, s.write(ctx, remove(erasureKey(id)))
	}
	var removals []table.Write
	for _, item := range items {
		if belongsTo(id, item.Key) {
			removal := remove(item.Key)
			removal.If = table.Condition(item.Version)
			removals = append(removals, removal)
		}
	}
	if err := s.write(ctx, removals...); err != nil {
		return false, fmt.Errorf("erasing records of team %s: %w", id, err)
	}
	if next == (table.Key{}) {
		return true, s.write(ctx, remove(erasureKey(id)))
	}
	return false, s.write(ctx, put(erasureKey(id), erasure{Partition: next.Partition, Sort: next.Sort}))
}

// belongsTo reports whether a key is in one of a team's partitions, or is a row of the directory about the team.
func belongsTo(team string, key table.Key) bool {
	owner := addressOf(key).team
	return owner == team || owner == directory && strings.HasPrefix(key.Sort, team+"/")
}

// finishErasing erases whatever a deleted team still has, so that a new team with its id inherits nothing.
func (s *Store) finishErasing(ctx context.Context, id string) error {
	progress, err := lookup[erasure](ctx, s, erasureKey(id))
	done := !progress.Exists()
	for err == nil && !done {
		done, err = s.EraseTeam(ctx, id)
	}
	return err
}
