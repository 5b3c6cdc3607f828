package store

import (
	"context"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// DeliveriesFor is how long a finished delivery, a bundle, or a message that nobody collects is kept.
const DeliveriesFor = 30 * 24 * time.Hour

func outboxKey(ref domain.OutboxRef) table.Key { return one(ref.Team, "outbox", ref.Destination) }

// Outboxes returns the state of those outboxes that have any.
func (s *Store) Outboxes(ctx context.Context, refs ...domain.OutboxRef) (map[domain.OutboxRef]domain.Outbox, error) {
	return getMap[domain.OutboxRef, domain.Outbox](ctx, s, table.Strong, refs, outboxKey)
}

// UpdateOutbox changes an outbox, which starts out zero, and writes it if change returns true.
// Change may be called more than once.
func (s *Store) UpdateOutbox(
	ctx context.Context, ref domain.OutboxRef, change func(*domain.Outbox) (bool, error),
) error {
	return s.UpdateKnownOutbox(ctx, ref, &Versioned[domain.Outbox]{}, change)
}

// UpdateKnownOutbox is UpdateOutbox for a caller who changes one outbox several times. It starts from known,
// which saves a read unless someone else has written since, and leaves there what it wrote.
func (s *Store) UpdateKnownOutbox(
	ctx context.Context, ref domain.OutboxRef, known *Versioned[domain.Outbox],
	change func(*domain.Outbox) (bool, error),
) error {
	return Retry(ctx, MaxTries, func() (err error) {
		box := *known
		*known = Versioned[domain.Outbox]{}
		if !box.Exists() {
			box, err = lookup[domain.Outbox](ctx, s, outboxKey(ref))
		}
		if err != nil {
			return err
		}
		changed, err := change(&box.Value)
		if err != nil || !changed {
			return err
		}
		write := putIf(box.unchanged(), outboxKey(ref), box.Value)
		if err := s.commit(ctx, write); err != nil {
			return err
		}
		*known = Versioned[domain.Outbox]{Value: box.Value, version: write.Version}
		return nil
	})
}

// FileWake files a wake for the schedule step to send once due has passed. Its id depends only on the outbox
// and the time, so that an outbox which keeps coming back to the same digest is woken for it once.
func (s *Store) FileWake(ctx context.Context, due time.Time, wake domain.Wake) error {
	id := dueKey(due.Add(time.Second-1)) + "-" + domain.HashID(12, wake.Team, wake.Destination)
	return s.FileJobs(ctx, domain.Job{ID: id, Wake: &wake})
}

// PurgeOutbox erases part of a deleted destination's records, and reports whether none is left.
func (s *Store) PurgeOutbox(ctx context.Context, ref domain.OutboxRef) (bool, error) {
	done, err := s.CloseOutbox(ctx, ref)
	if err != nil || !done {
		return false, err
	}
	return s.purgeEach(ctx, deliveries(ref), bundles(ref))
}

// CloseOutbox is PurgeOutbox, but leaves the finished deliveries and the bundles until they expire.
func (s *Store) CloseOutbox(ctx context.Context, ref domain.OutboxRef) (bool, error) {
	return s.purgeEach(ctx, pending(ref), checkIns(ref), alarms(ref), mailbox(ref), outboxKey(ref).Partition)
}

func (s *Store) purgeEach(ctx context.Context, partitions ...string) (bool, error) {
	for _, partition := range partitions {
		empty, err := s.purge(ctx, partition)
		if err != nil || !empty {
			return false, err
		}
	}
	return true, nil
}

func mailbox(ref domain.OutboxRef) string { return partition(ref.Team, "mailbox", ref.Destination) }

// Mail is a message that waits for the desktop monitor.
type Mail struct {
	ID   string `cbor:"ID"`
	JSON []byte `cbor:"JSON"`
}

// PostMail leaves a message in a desktop destination's mailbox.
func (s *Store) PostMail(ctx context.Context, ref domain.OutboxRef, mail Mail) error {
	return s.write(ctx, expiring(put(in(mailbox(ref), mail.ID), mail), s.now().Add(DeliveriesFor)))
}

// Mail returns up to limit waiting messages, in order of id.
func (s *Store) Mail(ctx context.Context, ref domain.OutboxRef, limit int) ([]Mail, error) {
	return list[Mail](ctx, s, Span{Limit: limit}.of(mailbox(ref), table.Strong))
}

// DeleteMail removes a message, if it is there.
func (s *Store) DeleteMail(ctx context.Context, ref domain.OutboxRef, id string) error {
	return s.write(ctx, remove(in(mailbox(ref), id)))
}

// Span selects records by alert id. Its fields are those of table.Range.
type Span struct {
	From, To, After string
	Reverse         bool
	Limit           int
}

func (s Span) of(partition string, c table.Consistency) table.Range {
	return table.Range{
		Partition: partition, From: s.From, To: s.To, After: s.After, Reverse: s.Reverse, Limit: s.Limit,
		Consistency: c,
	}
}
