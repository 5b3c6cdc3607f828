package backup

import (
	"context"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/notify"
	"feedme/shared/store"
	"feedme/shared/store/table"
	"feedme/shared/wire"
)

// snapshot copies a deployment that may be at work.
//
// A scan sees each item at another moment, so the copy is made whole in two ways. Records are read in the
// reverse of the order in which the steps write them: seen marks, then jobs, then what jobs produce. So an
// entry that is marked seen has its job or its decisions. And whatever repeats other records is not
// copied but rebuilt from them, in rebuild.go.
type snapshot struct {
	from  Deployment
	pages pager
	// cut is when the seen marks and the jobs had been read. What arrives or is queued later is left out:
	// either a job of the copy does it again, or it is not marked seen and will come again.
	cut time.Time

	// setup is as it was read. Teams and users say which of it is kept.
	setup    store.Setup
	teams    map[string]bool
	users    map[ownerKey]bool
	outboxes map[ownerKey]*outboxCopy
	jobs     map[string]domain.Job
	tallies  teamTallies
}

// ownerKey names a user, a source or a destination among all teams.
type ownerKey struct{ team, id string }

type outboxCopy struct {
	ref domain.OutboxRef
	// collected is set for a desktop or a feed, whose messages are in a mailbox.
	collected bool
}

// takeSnapshot hands the pages of a backup to write.
func takeSnapshot(ctx context.Context, from Deployment, write func(wire.BackupPage) error) error {
	s := &snapshot{
		from:     from,
		pages:    pager{backup: domain.RandomID(16), write: write},
		teams:    map[string]bool{},
		users:    map[ownerKey]bool{},
		outboxes: map[ownerKey]*outboxCopy{},
		jobs:     map[string]domain.Job{},
		tallies:  teamTallies{},
	}
	steps := []func(context.Context) error{
		s.refuseIfRestoring, s.readFormat, s.readSetup, s.readJobs, s.readPending, s.readRest, s.readMigratedPending,
		s.readMail, s.dropDeletedUsers,
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	// The deployment that is restored to is running, so what sets it to work comes last.
	if err := s.pages.add(slices.Concat(s.rebuildTallies(), s.rebuildSetup(), s.rebuildJobs())...); err != nil {
		return err
	}
	return s.pages.flush(true)
}

func (s *snapshot) refuseIfRestoring(ctx context.Context) error {
	progress, _, err := readPartition[store.Restoration](ctx, s.from, store.RestorePartition())
	if slices.ContainsFunc(progress, store.Restoration.Unfinished) {
		return store.ErrRestoring
	}
	return err
}

// readFormat labels the backup. One that begins during a migration gets the older format, so that a restore
// migrates it again.
func (s *snapshot) readFormat(ctx context.Context) error {
	page, err := s.from.Records(ctx, wire.Selection{Partition: store.RestorePartition()}) // any page would tell
	s.pages.format = page.OldestFormat
	return err
}

func (s *snapshot) readSetup(ctx context.Context) error {
	if _, err := scan(ctx, s.from, wire.Selection{Part: wire.PartSetup}, s.takeSetup); err != nil {
		return err
	}
	for _, team := range s.setup.Teams {
		s.teams[team.ID] = true
	}
	for _, user := range s.setup.Users {
		if !s.teams[user.Team] {
			continue
		}
		s.users[ownerKey{user.Team, user.ID}] = true
		for _, id := range user.Outboxes() {
			ref := domain.OutboxRef{Team: user.Team, User: user.ID, Destination: id}
			d, exists := user.Destination(id)
			s.outboxes[ownerKey{user.Team, id}] = &outboxCopy{ref: ref, collected: exists && notify.Collected(d.Kind)}
		}
	}
	return nil
}

// takeSetup keeps the set-up for rebuildSetup, and copies the seen marks.
func (s *snapshot) takeSetup(item table.Item, _ time.Time) error {
	switch store.Describe(item.Key).KindName {
	case "team":
		return appendDecoded(&s.setup.Teams, item)
	case "users":
		return appendDecoded(&s.setup.Users, item)
	case "sources":
		return appendDecoded(&s.setup.Sources, item)
	case "subscriptions":
		return appendDecoded(&s.setup.Subscriptions, item)
	case "tokens":
		return appendDecoded(&s.setup.Tokens, item)
	default:
		return s.pages.add(item)
	}
}

// readJobs reads the list four times. A job's successor may be filed behind the reader, and a batch has
// successors at most three times: when it is split, when it waits for another source, and when it is delivered.
func (s *snapshot) readJobs(ctx context.Context) error {
	for range 4 {
		jobs, end, err := readPartition[domain.Job](ctx, s.from, store.JobsPartition())
		if err != nil {
			return err
		}
		for _, job := range jobs {
			s.jobs[job.ID] = job
		}
		s.cut = end
	}
	return nil
}

// readPending comes between the jobs and the outboxes, because a delivery passes from a job to a pending row,
// and from there to a digest's mark in the outbox.
func (s *snapshot) readPending(ctx context.Context) error {
	for _, box := range s.outboxes {
		rows := wire.Selection{Partition: store.PendingPartition(box.ref)}
		if _, err := scan(ctx, s.from, rows, s.copyDelivery); err != nil {
			return err
		}
	}
	return nil
}

// readMigratedPending reads the pending rows again if a migration is under way. It may have moved a delivery
// there after readPending had looked, and before readRest had come to the delivery's old row.
func (s *snapshot) readMigratedPending(ctx context.Context) error {
	if s.pages.format == store.FormatVersion {
		return nil
	}
	if err := s.pages.flush(false); err != nil { // a page may not have a row twice
		return err
	}
	return s.readPending(ctx)
}

func (s *snapshot) readRest(ctx context.Context) error {
	_, err := scan(ctx, s.from, wire.Selection{Part: wire.PartRest}, s.copyRecord)
	return err
}

// copyRecord copies an item as it is, unless its owner is left out or its kind needs more.
func (s *snapshot) copyRecord(item table.Item, now time.Time) error {
	record := store.Describe(item.Key)
	if !s.hasOwner(record, now) {
		return nil
	}
	if record.Kind.SortedByAlert && s.afterCut(domain.Arrival(item.Sort), now) {
		return nil
	}
	switch record.KindName {
	case "ratings":
		return s.copyRating(item, record.Team)
	case "deliveries":
		return s.copyDelivery(item, now)
	case "outbox":
		return s.copyOutbox(item)
	default:
		return s.pages.add(item)
	}
}

func (s *snapshot) hasOwner(record store.Description, now time.Time) bool {
	if !s.teams[record.Team] {
		return false
	}
	owner := ownerKey{record.Team, record.OwnerID}
	switch record.Kind.Owner {
	case store.OfUser:
		return owner.id == "" || s.users[owner]
	case store.OfDestination:
		return s.outboxes[owner] != nil
	case store.OfAlert:
		return !s.afterCut(domain.Arrival(owner.id), now)
	default:
		return true
	}
}

// afterCut reports whether something happened too late for the copy. What is dated ahead of the deployment's
// clock did not happen just now.
func (s *snapshot) afterCut(t, now time.Time) bool { return t.After(s.cut) && !t.After(now) }

func (s *snapshot) copyRating(item table.Item, team string) error {
	rating, err := store.Decode[domain.Rating](item)
	if err != nil {
		return err
	}
	s.tallies.add(team, rating)
	return s.pages.add(item)
}

func (s *snapshot) copyDelivery(item table.Item, now time.Time) error {
	delivery, err := store.Decode[domain.Delivery](item)
	if err != nil || s.afterCut(delivery.Queued, now) {
		return err
	}
	return s.pages.add(item)
}

// copyOutbox drops the lease and the timer, since the worker and the queues stay behind.
func (s *snapshot) copyOutbox(item table.Item) error {
	idle, err := store.WithoutFields(item, "Lease", "Timer")
	if err != nil {
		return err
	}
	return s.pages.add(idle)
}

// readMail comes after the deliveries, which are marked as sent once their mail is posted.
func (s *snapshot) readMail(ctx context.Context) error {
	copyItem := func(item table.Item, _ time.Time) error { return s.pages.add(item) }
	for _, box := range s.outboxes {
		if !box.collected {
			continue
		}
		mailbox := wire.Selection{Partition: store.MailboxPartition(box.ref)}
		if _, err := scan(ctx, s.from, mailbox, copyItem); err != nil {
			return err
		}
	}
	return nil
}

// dropDeletedUsers leaves out users who were deleted meanwhile. Only part of their data may have been copied,
// and the restored deployment is to erase that.
func (s *snapshot) dropDeletedUsers(ctx context.Context) error {
	enrolled := map[ownerKey]bool{}
	for team := range s.teams {
		rosters, _, err := readPartition[map[string]string](ctx, s.from, store.RosterPartition(team))
		if err != nil {
			return err
		}
		for _, roster := range rosters {
			for id := range roster {
				enrolled[ownerKey{team, id}] = true
			}
		}
	}
	for user := range s.users {
		if enrolled[user] {
			continue
		}
		delete(s.users, user)
		id := store.JobID(s.cut)
		s.jobs[id] = domain.Job{ID: id, UserErasure: &domain.UserErasure{Team: user.team, User: user.id}}
	}
	return nil
}
