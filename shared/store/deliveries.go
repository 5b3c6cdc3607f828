package store

import (
	"context"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// A destination's deliveries are in three partitions. Those that have to wait are pending, by lane and alert.
// Those that are finished are kept by alert, or in the bundle that carried them.

func pending(ref domain.OutboxRef) string { return partition(ref.Team, "pending", ref.Destination) }
func bundles(ref domain.OutboxRef) string { return partition(ref.Team, "bundles", ref.Destination) }
func deliveries(ref domain.OutboxRef) string {
	return partition(ref.Team, "deliveries", ref.Destination)
}

// Slot is the place of a pending row.
type Slot struct {
	Lane  domain.Lane
	Alert string
}

// SlotOf returns where a pending delivery is stored.
func SlotOf(d domain.Delivery) Slot { return Slot{Lane: d.Lane(), Alert: d.Alert} }

func (s Slot) key(ref domain.OutboxRef) table.Key { return in(pending(ref), string(s.Lane)+s.Alert) }

// afterAnyID sorts behind every alert's id.
const afterAnyID = "~"

// Pending returns up to limit pending deliveries in the order in which they fall due, up to the end of a lane.
func (s *Store) Pending(
	ctx context.Context, ref domain.OutboxRef, last domain.Lane, limit int,
) ([]domain.Delivery, error) {
	span := Span{To: string(last) + afterAnyID, Limit: limit}
	return list[domain.Delivery](ctx, s, span.of(pending(ref), table.Strong))
}

// LatestPending returns each lane's latest pending deliveries before an alert, or before none: up to limit of each.
func (s *Store) LatestPending(
	ctx context.Context, ref domain.OutboxRef, before string, limit int,
) ([]domain.Delivery, error) {
	var all []domain.Delivery
	for _, lane := range domain.Lanes {
		span := Span{From: string(lane), To: string(lane) + afterAnyID, Reverse: true, Limit: limit}
		if before != "" {
			span.After = string(lane) + before
		}
		found, err := list[domain.Delivery](ctx, s, span.of(pending(ref), table.Strong))
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// PendingOf returns the pending deliveries of those of the alerts that have one.
func (s *Store) PendingOf(
	ctx context.Context, ref domain.OutboxRef, alerts []string,
) (map[string]domain.Delivery, error) {
	found := map[string]domain.Delivery{}
	for _, lane := range slices.Backward(domain.Lanes) {
		if err := s.findDeliveries(ctx, pending(ref), string(lane), alerts, found); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// Deliveries returns a span of the finished deliveries that had a message of their own.
func (s *Store) Deliveries(ctx context.Context, ref domain.OutboxRef, span Span) ([]domain.Delivery, error) {
	return list[domain.Delivery](ctx, s, span.of(deliveries(ref), table.Strong))
}

// Finished returns the finished deliveries of those of the alerts that have one, alone or in a bundle.
// No alert after lastBundled is looked for in the bundles.
func (s *Store) Finished(
	ctx context.Context, ref domain.OutboxRef, alerts []string, lastBundled string,
) (map[string]domain.Delivery, error) {
	found := map[string]domain.Delivery{}
	if err := s.findDeliveries(ctx, deliveries(ref), "", alerts, found); err != nil {
		return nil, err
	}
	missing := map[string]bool{}
	span := Span{Limit: bundlesPerRead}
	for _, alert := range alerts {
		if found[alert].State != domain.Sent && alert <= lastBundled {
			missing[alert] = true
			span.From = domain.Earlier(span.From, alert)
		}
	}
	for len(missing) > 0 {
		page, err := s.Bundles(ctx, ref, span)
		if err != nil {
			return nil, err
		}
		for _, bundle := range page {
			for _, alert := range bundle.Alerts {
				if missing[alert] && !bundle.Sent.Time.IsZero() {
					found[alert] = bundle.Delivery(alert)
					delete(missing, alert)
				}
			}
		}
		if len(page) < span.Limit {
			break
		}
		span.After = page[len(page)-1].ID
	}
	return found, nil
}

const (
	bundlesPerRead = 8
	// A get is billed for each key and a query by size, so more than a few rows are cheaper to read as a range.
	fewRows     = 4
	rowsPerRead = 1000
)

// findDeliveries adds to found the rows of a partition whose keys are a prefix and one of the alerts.
func (s *Store) findDeliveries(
	ctx context.Context, partition, prefix string, alerts []string, found map[string]domain.Delivery,
) error {
	left := slices.Sorted(slices.Values(alerts))
	if len(left) > fewRows {
		span := Span{From: prefix + left[0], To: prefix + left[len(left)-1], Limit: max(rowsPerRead, len(left))}
		rows, err := list[domain.Delivery](ctx, s, span.of(partition, table.Strong))
		if err != nil {
			return err
		}
		for _, row := range rows {
			if _, wanted := slices.BinarySearch(left, row.Alert); wanted {
				found[row.Alert] = row
			}
		}
		if len(rows) < span.Limit {
			return nil
		}
		// The alerts lie far apart, so the rest are fetched by key.
		reached, _ := slices.BinarySearch(left, rows[len(rows)-1].Alert)
		left = left[reached:]
	}
	keyOf := func(alert string) table.Key { return in(partition, prefix+alert) }
	rows, err := getMap[string, domain.Delivery](ctx, s, table.Strong, left, keyOf)
	for alert, row := range rows {
		found[alert] = row
	}
	return err
}

// AddPending stores deliveries that have not been tried. One that is there already stays as it is.
func (s *Store) AddPending(ctx context.Context, ref domain.OutboxRef, fresh []domain.Delivery) error {
	writes := make([]table.Write, len(fresh))
	for i, d := range fresh {
		writes[i] = putIf(table.Absent, SlotOf(d).key(ref), d)
	}
	return s.write(ctx, writes...)
}

// SaveDeliveries records deliveries that were tried, each where its state puts it. Pending ones never expire.
func (s *Store) SaveDeliveries(ctx context.Context, ref domain.OutboxRef, tried []domain.Delivery) error {
	writes := make([]table.Write, len(tried))
	for i, d := range tried {
		if d.State == domain.Pending {
			writes[i] = put(SlotOf(d).key(ref), d)
			continue
		}
		writes[i] = expiring(put(in(deliveries(ref), d.Alert), d), s.now().Add(DeliveriesFor))
		// A worker that outstayed its lease, as when a machine sleeps, must not undo its successor's success.
		if d.State != domain.Sent && !d.Again {
			writes[i].If = table.Absent
		}
	}
	return s.write(ctx, writes...)
}

// RemovePending deletes pending rows. What became of them must be stored first.
func (s *Store) RemovePending(ctx context.Context, ref domain.OutboxRef, slots []Slot) error {
	writes := make([]table.Write, len(slots))
	for i, slot := range slots {
		writes[i] = remove(slot.key(ref))
	}
	return s.write(ctx, writes...)
}

// Requeue stores a pending delivery, and files the job that wakes its outbox in the same transaction.
func (s *Store) Requeue(ctx context.Context, ref domain.OutboxRef, d domain.Delivery, wake domain.Job) error {
	writes := append(filings([]domain.Job{wake}), put(SlotOf(d).key(ref), d))
	return Retry(ctx, MaxTries, func() error { return s.commit(ctx, writes...) })
}

// SaveBundle stores a roll-up or digest.
func (s *Store) SaveBundle(ctx context.Context, ref domain.OutboxRef, bundle domain.Bundle) error {
	write := put(in(bundles(ref), bundle.ID), bundle)
	if bundle.Sent.Time.IsZero() {
		// Its page must open as soon as the message arrives, but most tries in an outage never do.
		write.If = table.Absent
		return s.write(ctx, expiring(write, s.now().AddDate(0, 0, 1)))
	}
	return s.write(ctx, expiring(write, s.now().Add(DeliveriesFor)))
}

// Bundle returns a roll-up or digest, or domain.ErrNotFound.
func (s *Store) Bundle(ctx context.Context, ref domain.OutboxRef, id string) (domain.Bundle, error) {
	bundle, err := get[domain.Bundle](ctx, s, in(bundles(ref), id), "roll-up or digest")
	return bundle.Value, err
}

// Bundles returns a span of the roll-ups and digests, which sort by their latest alerts.
func (s *Store) Bundles(ctx context.Context, ref domain.OutboxRef, span Span) ([]domain.Bundle, error) {
	return list[domain.Bundle](ctx, s, span.of(bundles(ref), table.Strong))
}

// DecisionsForDigest is Decisions at twice the price, and misses no decision that has been stored.
func (s *Store) DecisionsForDigest(ctx context.Context, user domain.User, span Span) ([]domain.Decision, error) {
	return list[domain.Decision](ctx, s, span.of(decisions(user.Team, user.ID), table.Strong))
}

// AmendDecision changes a stored decision. Change may be called more than once.
func (s *Store) AmendDecision(
	ctx context.Context, team domain.Team, ref DecisionRef, change func(*domain.Decision),
) error {
	key := decisionKey(team.ID, ref.User, ref.Alert)
	return Retry(ctx, MaxTries, func() error {
		stored, err := get[domain.Decision](ctx, s, key, "alert")
		if err != nil {
			return err
		}
		change(&stored.Value)
		return s.commit(ctx, expiring(putIf(stored.unchanged(), key, stored.Value), team.Expiry(domain.Arrival(ref.Alert))))
	})
}
