package store

import (
	"context"
	"errors"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// deliveriesFor is how long a finished delivery, or a desktop message that nobody collects, is kept.
const deliveriesFor = 30 * 24 * time.Hour

func outboxKey(ref domain.OutboxRef) table.Key { return one(ref.Team, "outbox", ref.Destination) }
func deliveries(ref domain.OutboxRef) string {
	return partition(ref.Team, "deliveries", ref.Destination)
}
func mailbox(ref domain.OutboxRef) string { return partition(ref.Team, "mailbox", ref.Destination) }

// Outboxes returns the state of those outboxes that have any.
func (s *Store) Outboxes(ctx context.Context, refs ...domain.OutboxRef) (map[domain.OutboxRef]domain.Outbox, error) {
	return getMap[domain.OutboxRef, domain.Outbox](ctx, s, table.Strong, refs, outboxKey)
}

// GlanceAtOutboxes is Outboxes at half the price. It may lag a moment behind the writes.
func (s *Store) GlanceAtOutboxes(ctx context.Context, refs ...domain.OutboxRef) (map[domain.OutboxRef]domain.Outbox, error) {
	return getMap[domain.OutboxRef, domain.Outbox](ctx, s, table.Eventual, refs, outboxKey)
}

// UpdateOutbox changes an outbox, which starts out zero, and writes it if change returns true.
// Change may be called more than once.
func (s *Store) UpdateOutbox(ctx context.Context, ref domain.OutboxRef, change func(*domain.Outbox) (bool, error)) error {
	return Retry(ctx, MaxTries, func() error {
		box, err := lookup[domain.Outbox](ctx, s, outboxKey(ref))
		if err != nil {
			return err
		}
		if changed, err := change(&box.Value); err != nil || !changed {
			return err
		}
		return s.commit(ctx, putIf(box.unchanged(), outboxKey(ref), box.Value))
	})
}

// Enqueue adds pending deliveries to outboxes. One that is there already, sent or not, stays as it is.
func (s *Store) Enqueue(ctx context.Context, byOutbox map[domain.OutboxRef][]domain.Delivery) error {
	var writes []table.Write
	for ref, queued := range byOutbox {
		for _, d := range queued {
			writes = append(writes, putIf(table.Absent, in(deliveries(ref), d.Alert), d))
		}
	}
	return s.write(ctx, writes...)
}

// SaveDeliveries records what became of deliveries. Pending ones never expire.
func (s *Store) SaveDeliveries(ctx context.Context, ref domain.OutboxRef, changed []domain.Delivery) error {
	var writes []table.Write
	var unsent []domain.Delivery
	var keys []table.Key
	for _, d := range changed {
		if k := in(deliveries(ref), d.Alert); d.State == domain.Sent {
			writes = append(writes, expiring(put(k, d), s.now().Add(deliveriesFor)))
		} else {
			unsent, keys = append(unsent, d), append(keys, k)
		}
	}
	// A worker that outstayed its lease, as when a machine sleeps, must not undo what its successor has finished.
	stored, err := getAll[domain.Delivery](ctx, s, table.Strong, keys...)
	for i, old := range stored {
		if old.Value.State != domain.Pending {
			continue
		}
		write := putIf(old.unchanged(), keys[i], unsent[i])
		if unsent[i].State == domain.Failed {
			write.Expires = s.now().Add(deliveriesFor)
		}
		writes = append(writes, write)
	}
	return errors.Join(err, s.write(ctx, writes...))
}

// Requeue makes a finished delivery pending again, to go at once, and files the job that wakes its outbox.
func (s *Store) Requeue(ctx context.Context, ref domain.OutboxRef, alert string, wake domain.Job) error {
	return Retry(ctx, MaxTries, func() error {
		k := in(deliveries(ref), alert)
		d, err := get[domain.Delivery](ctx, s, k, "delivery")
		if err != nil {
			return err
		}
		again := domain.Delivery{
			Alert: alert, State: domain.Pending, Timing: domain.Urgent, Queued: s.now(),
			Score: d.Value.Score, Attempts: d.Value.Attempts, Group: d.Value.Group,
		}
		return s.commit(ctx, append(filings([]domain.Job{wake}), putIf(d.unchanged(), k, again))...)
	})
}

// Span selects records by alert id. Its fields are those of table.Range.
type Span struct {
	From, To, After string
	Reverse         bool
	Limit           int
}

func (s Span) of(partition string, c table.Consistency) table.Range {
	return table.Range{Partition: partition, From: s.From, To: s.To, After: s.After, Reverse: s.Reverse, Limit: s.Limit, Consistency: c}
}

// Deliveries returns a span of an outbox, whatever the state.
func (s *Store) Deliveries(ctx context.Context, ref domain.OutboxRef, span Span) ([]domain.Delivery, error) {
	return list[domain.Delivery](ctx, s, span.of(deliveries(ref), table.Strong))
}

// Mail is a message that waits for the desktop monitor.
type Mail struct {
	ID   string `cbor:"ID"`
	JSON []byte `cbor:"JSON"`
}

// PostMail leaves a message in a desktop destination's mailbox.
func (s *Store) PostMail(ctx context.Context, ref domain.OutboxRef, mail Mail) error {
	return s.write(ctx, expiring(put(in(mailbox(ref), mail.ID), mail), s.now().Add(deliveriesFor)))
}

// Mail returns up to limit waiting messages, in order of id.
func (s *Store) Mail(ctx context.Context, ref domain.OutboxRef, limit int) ([]Mail, error) {
	return list[Mail](ctx, s, Span{Limit: limit}.of(mailbox(ref), table.Strong))
}

// DeleteMail removes a message, if it is there.
func (s *Store) DeleteMail(ctx context.Context, ref domain.OutboxRef, id string) error {
	return s.write(ctx, remove(in(mailbox(ref), id)))
}

// PurgeOutbox erases part of a deleted destination's records, and reports whether none is left.
func (s *Store) PurgeOutbox(ctx context.Context, ref domain.OutboxRef) (bool, error) {
	for _, partition := range []string{deliveries(ref), mailbox(ref), outboxKey(ref).Partition} {
		if empty, err := s.purge(ctx, partition); err != nil || !empty {
			return false, err
		}
	}
	return true, nil
}
