package store

import (
	"context"
	"maps"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// Snapshot copies a deployment that may be at work, and hands the pages of the backup to write.
// Count adds a rating to its team's tallies.
//
// A scan sees each item at another moment, so the copy is made whole in two ways. Records are read in the
// reverse of the order in which the steps write them: seen marks, then jobs, then what jobs produce. So an
// entry that is marked seen has its job or its decisions. And whatever repeats other records is not
// copied but rebuilt from them: tallies, rosters, followers, slots, moves, and the wakes of outboxes.
func Snapshot(ctx context.Context, export Exporter, count func(domain.Tallies, domain.Rating), write func(BackupPage) error) error {
	s := &snapshot{
		export: export, count: count, pages: pager{page: BackupPage{Format: FormatVersion, Backup: domain.RandomID(16)}, write: write},
		teams: map[string]domain.Team{}, users: map[owned]domain.User{}, sources: map[owned]domain.Source{},
		jobs: map[string]domain.Job{}, tallies: map[string]domain.Tallies{}, outboxes: map[owned]*outboxCopy{},
	}
	for _, step := range []func(context.Context) error{s.readSetup, s.readJobs, s.readRest, s.readMail, s.dropDeleted} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	// The deployment that is restored to is running, so what sets it to work comes last.
	if err := s.pages.add(slices.Concat(s.rebuildTallies(), s.rebuildSetup(), s.rebuildJobs())...); err != nil {
		return err
	}
	s.pages.page.Last = true
	return s.pages.flush()
}

// owned names a user, a source or a destination among all teams.
type owned struct{ team, id string }

type outboxCopy struct {
	ref     domain.OutboxRef
	desktop bool
	// firstPending is the earliest delivery that is still to be sent.
	firstPending string
}

type snapshot struct {
	export Exporter
	count  func(domain.Tallies, domain.Rating)
	pages  pager
	// cut is when the seen marks and the jobs had been read. What arrives or is queued later is left out:
	// either a job of the copy does it again, or it is not marked seen and will come again.
	cut time.Time

	teams         map[string]domain.Team
	users         map[owned]domain.User
	sources       map[owned]domain.Source
	subscriptions []domain.Subscription
	tokens        []domain.Token
	jobs          map[string]domain.Job
	tallies       map[string]domain.Tallies
	outboxes      map[owned]*outboxCopy
}

// keep decodes an item for use.
func keep[T any](item table.Item, use func(T)) error {
	record, err := decode[T](item)
	if err == nil {
		use(record.Value)
	}
	return err
}

func (s *snapshot) readSetup(ctx context.Context) error {
	_, err := s.export.each(ctx, Selection{Part: Setup}, func(item table.Item, _ time.Time) error {
		switch addressOf(item.Key).kind {
		case "team":
			return keep(item, func(t domain.Team) { s.teams[t.ID] = t })
		case "users":
			return keep(item, func(u domain.User) { s.users[owned{u.Team, u.ID}] = u })
		case "sources":
			return keep(item, func(source domain.Source) { s.sources[owned{source.Team, source.ID}] = source })
		case "subscriptions":
			return keep(item, func(sub domain.Subscription) { s.subscriptions = append(s.subscriptions, sub) })
		case "tokens":
			return keep(item, func(t domain.Token) { s.tokens = append(s.tokens, t) })
		case "restore":
			progress, err := decode[restoration](item)
			if err == nil && progress.Value.unfinished() {
				return errRestoring
			}
			return err
		}
		return s.pages.add(item)
	})
	maps.DeleteFunc(s.users, func(k owned, _ domain.User) bool { return s.teams[k.team].ID == "" })
	for _, user := range s.users {
		for _, d := range user.Destinations {
			ref := domain.OutboxRef{Team: user.Team, User: user.ID, Destination: d.ID}
			s.outboxes[owned{user.Team, d.ID}] = &outboxCopy{ref: ref, desktop: d.Kind == domain.Desktop}
		}
	}
	return err
}

// readJobs reads the list three times. A job's successor may be filed behind the reader, and a batch has
// successors at most twice: when it is split, and when it waits for another source.
func (s *snapshot) readJobs(ctx context.Context) (err error) {
	for i := 0; i < 3 && err == nil; i++ {
		s.cut, err = s.export.each(ctx, Selection{Partition: jobList}, func(item table.Item, _ time.Time) error {
			return keep(item, func(job domain.Job) { s.jobs[job.ID] = job })
		})
	}
	return err
}

func (s *snapshot) hasUser(team, id string) bool { return s.users[owned{team, id}].ID != "" }

func (s *snapshot) readRest(ctx context.Context) error {
	_, err := s.export.each(ctx, Selection{Part: Rest}, func(item table.Item, now time.Time) (err error) {
		// What is dated ahead of the clock did not happen just now.
		late := func(t time.Time) bool { return t.After(s.cut) && !t.After(now) }
		a := addressOf(item.Key)
		box := s.outboxes[owned{a.team, a.owner}]
		wanted := s.teams[a.team].ID != ""
		switch a.kind {
		case "alert", "reading":
			wanted = wanted && !late(domain.Arrival(a.owner))
		case "decisions":
			wanted = s.hasUser(a.team, a.owner) && !late(domain.Arrival(item.Sort))
		case "model":
			wanted = wanted && (a.owner == "" || s.hasUser(a.team, a.owner))
		case "ratings":
			if wanted = s.hasUser(a.team, a.owner); wanted {
				err = keep(item, func(r domain.Rating) { s.count(s.talliesOf(a.team), r) })
			}
		case "deliveries":
			err = keep(item, func(d domain.Delivery) {
				if wanted = box != nil && !late(d.Queued); wanted && d.State == domain.Pending {
					box.firstPending = domain.Earlier(box.firstPending, d.Alert)
				}
			})
		case "outbox":
			if wanted = box != nil; wanted {
				err = keep(item, func(state domain.Outbox) {
					state.Lease, state.Timer = domain.Lease{}, time.Time{} // the worker and the queues stay behind
					item = put(item.Key, state).Item
				})
			}
		}
		if err != nil || !wanted {
			return err
		}
		return s.pages.add(item)
	})
	return err
}

func (s *snapshot) talliesOf(team string) domain.Tallies {
	if s.tallies[team] == nil {
		s.tallies[team] = domain.Tallies{}
	}
	return s.tallies[team]
}

// readMail comes after the deliveries, which are marked as sent once their mail is posted.
func (s *snapshot) readMail(ctx context.Context) error {
	for _, box := range s.outboxes {
		if !box.desktop {
			continue
		}
		_, err := s.export.each(ctx, Selection{Partition: mailbox(box.ref)}, func(item table.Item, _ time.Time) error { return s.pages.add(item) })
		if err != nil {
			return err
		}
	}
	return nil
}

// dropDeleted leaves out users who were deleted meanwhile. Only part of their data may have been copied,
// and the restored deployment is to erase that.
func (s *snapshot) dropDeleted(ctx context.Context) error {
	for team := range s.teams {
		var names roster
		_, err := s.export.each(ctx, Selection{Partition: rosterKey(team).Partition}, func(item table.Item, _ time.Time) error {
			return keep(item, func(r roster) { names = r })
		})
		if err != nil {
			return err
		}
		for k := range s.users {
			if _, enrolled := names[k.id]; k.team == team && !enrolled {
				delete(s.users, k)
				id := JobID(s.cut)
				s.jobs[id] = domain.Job{ID: id, Training: &domain.Training{Team: team, User: k.id, Forget: true}}
			}
		}
	}
	return nil
}
