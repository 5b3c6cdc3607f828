package reader

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/source/greader"
	"feedme/shared/store"
)

type record = store.Versioned[domain.ReaderEntry]

// plan is the writes, the jobs and the changes in the reader that follow from a look at some entries.
type plan struct {
	// records have changed, and are stored in one transaction with the jobs.
	records []record
	jobs    []domain.Job
	// toRead and toUnread are to be marked so in the reader.
	toRead, toUnread []domain.EntryID
	// left and marked need no further look.
	left, marked []domain.EntryID
	// news counts the new entries that are to be decided.
	news int
	// waits is set if any entry needs another look.
	waits bool
}

// look works out what some entries need, and does it.
func (r *run) look(ctx context.Context, ids []domain.EntryID) error {
	records, err := r.step.Store.ReaderEntries(ctx, r.reader.Value, ids)
	if err != nil {
		return err
	}
	known, err := r.loadFacts(ctx, records)
	if err != nil {
		return err
	}
	entries, err := r.client.Entries(ctx, ids)
	if err != nil {
		return err
	}

	var p plan
	var arrivals []arrival
	for i, id := range ids {
		entry, exists := entries[id]
		f := known[id]
		f.entry = entry
		// FreshRSS writes a publisher's tags among an entry's states, so only the list can vouch for a new star.
		f.newStar = entry.Starred && !f.record.Starred && r.starred.Has(id)
		switch {
		case !exists:
			p.left = append(p.left, id)
		case !records[i].Exists(), f.newStar && !f.decided && !f.awaitsDecision(r.step.Now()): // its alert may have expired
			arrivals = append(arrivals, arrival{id: id, entry: entry, record: records[i], newStar: f.newStar})
		default:
			p.add(records[i], advance(f, r.step.Now()), r.reader.Value)
		}
	}
	if err := r.take(ctx, arrivals, &p); err != nil {
		return err
	}
	return r.carryOut(ctx, p)
}

// add makes an entry's outcome part of the plan.
func (p *plan) add(old record, o outcome, reader domain.Reader) {
	if o.record != old.Value {
		old.Value = o.record
		p.records = append(p.records, old)
	}
	if o.rating != nil {
		rating := &domain.QueuedRating{Team: reader.Team, User: reader.User, Request: *o.rating}
		p.jobs = append(p.jobs, domain.Job{Rating: rating})
	}
	id := o.record.ID
	switch {
	case o.waits:
		p.waits = true
	case o.change == markRead:
		p.toRead = append(p.toRead, id)
	case o.change == markUnread:
		p.toUnread = append(p.toUnread, id)
	case o.record.State == domain.EntryMarked:
		p.marked = append(p.marked, id)
	default:
		p.left = append(p.left, id)
	}
}

// carryOut does a plan in an order that a crash can only leave in the user's favour: an entry is marked unread
// before that is recorded, and marked read only after.
func (r *run) carryOut(ctx context.Context, p plan) error {
	if err := r.client.MarkUnread(ctx, p.toUnread); err != nil {
		return err
	}
	if len(p.records) > 0 {
		err := r.step.Jobs.Commit(ctx, p.jobs, func(filed []domain.Job) error {
			return r.step.Store.CommitReaderEntries(ctx, r.reader, p.records, filed)
		})
		if err != nil {
			return fmt.Errorf("recording %d entries of user %s's reader: %w", len(p.records), r.reader.Value.User, err)
		}
	}
	r.left = slices.Concat(r.left, p.left, p.toUnread)
	r.marked = append(r.marked, p.marked...)
	r.result.New += p.news
	r.result.Unfinished = r.result.Unfinished || p.waits
	if len(p.toRead) == 0 {
		return nil
	}
	// A request that is called off midway would leave its entries in doubt.
	return r.markRead(context.WithoutCancel(ctx), p.toRead)
}

// markRead asks the reader to mark entries that are EntryMarking, and records its answer. Without an answer they
// stay as they are, for afterLostAnswer.
func (r *run) markRead(ctx context.Context, ids []domain.EntryID) error {
	err := r.client.MarkRead(ctx, ids)
	if failure, ok := errors.AsType[*greader.Error](err); ok && failure.Refused {
		return errors.Join(err, r.endMarking(ctx, ids, domain.EntryWaiting))
	}
	if err != nil {
		return err
	}
	if err := r.endMarking(ctx, ids, domain.EntryMarked); err != nil {
		return err
	}
	r.marked = append(r.marked, ids...)
	return nil
}

func (r *run) endMarking(ctx context.Context, ids []domain.EntryID, state domain.EntryState) error {
	records, err := r.step.Store.ReaderEntries(ctx, r.reader.Value, ids)
	if err != nil {
		return err
	}
	records = slices.DeleteFunc(records, func(rec record) bool { return rec.Value.State != domain.EntryMarking })
	for i := range records {
		records[i].Value.State = state
	}
	return r.step.Store.SaveReaderEntries(ctx, r.reader.Value, records)
}
