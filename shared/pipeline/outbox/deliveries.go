package outbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/notify/link"
	"feedme/shared/store"
)

// Deliveries returns up to limit of a destination's deliveries, latest first, whatever their state. If before
// is set, it returns those of earlier alerts.
func (s *Step) Deliveries(
	ctx context.Context, user domain.User, to domain.Destination, before string, limit int,
) ([]domain.Delivery, error) {
	ref := refOf(user, to)
	at, err := s.observe(ctx, user, to)
	if err != nil {
		return nil, fmt.Errorf("reading the outbox: %w", err)
	}
	waiting, err := s.waitingForDigests(ctx, user, at, before, limit)
	if err != nil {
		return nil, fmt.Errorf("reading what waits for a digest: %w", err)
	}
	pending, err := s.Store.LatestPending(ctx, ref, before, limit)
	if err != nil {
		return nil, fmt.Errorf("reading the pending deliveries: %w", err)
	}
	alone, err := s.Store.Deliveries(ctx, ref, store.Span{After: before, Reverse: true, Limit: limit})
	if err != nil {
		return nil, fmt.Errorf("reading the finished deliveries: %w", err)
	}
	bundled, err := s.latestBundled(ctx, ref, before, limit)
	if err != nil {
		return nil, fmt.Errorf("reading the roll-ups and digests: %w", err)
	}

	finished := byAlert(slices.Concat(bundled, alone))
	all := byAlert(slices.Concat(waiting, pending))
	for alert, d := range finished {
		all[alert], _ = pendingOrFinished(all[alert], d)
	}
	return latest(slices.Collect(maps.Values(all)), limit), nil
}

// byAlert indexes deliveries. Of two with one alert, the second stands.
func byAlert(deliveries []domain.Delivery) map[string]domain.Delivery {
	index := make(map[string]domain.Delivery, len(deliveries))
	for _, d := range deliveries {
		index[d.Alert] = d
	}
	return index
}

func latest(deliveries []domain.Delivery, limit int) []domain.Delivery {
	slices.SortFunc(deliveries, func(a, b domain.Delivery) int { return cmp.Compare(b.Alert, a.Alert) })
	return deliveries[:min(limit, len(deliveries))]
}

func (s *Step) waitingForDigests(
	ctx context.Context, user domain.User, at situation, before string, limit int,
) (waiting []domain.Delivery, err error) {
	from := domain.Earlier(at.state.Daily.From, at.state.Weekly.From)
	if from == "" || before != "" && before <= from {
		return nil, nil
	}
	span := store.Span{From: from, After: before, Reverse: true, Limit: decisionsPerRead}
	for scanned := 0; len(waiting) < limit && scanned < maxDigestScan; scanned += decisionsPerRead {
		page, err := s.Store.Decisions(ctx, user, span)
		if err != nil {
			return nil, err
		}
		for _, decision := range page {
			if d, awaits := at.awaitingDigest(decision); awaits {
				waiting = append(waiting, d)
			}
		}
		if len(page) < decisionsPerRead {
			break
		}
		span.After = page[len(page)-1].Alert
	}
	return waiting, nil
}

// latestBundled reads bundles from the latest back, until no earlier one can have any of the alerts wanted.
func (s *Step) latestBundled(
	ctx context.Context, ref domain.OutboxRef, before string, limit int,
) (bundled []domain.Delivery, err error) {
	span := store.Span{Reverse: true, Limit: 20}
	for {
		page, err := s.Store.Bundles(ctx, ref, span)
		if err != nil {
			return nil, err
		}
		for _, bundle := range page {
			for _, alert := range bundle.Alerts {
				if !bundle.Sent.Time.IsZero() && (before == "" || alert < before) {
					bundled = append(bundled, bundle.Delivery(alert))
				}
			}
		}
		bundled = latest(bundled, limit)
		if len(page) < span.Limit {
			return bundled, nil
		}
		span.After = page[len(page)-1].ID
		if len(bundled) == limit && span.After < bundled[limit-1].Alert {
			return bundled, nil
		}
	}
}

// Bundle returns the roll-up or digest that a signed link is for. It is empty once it has expired.
func (s *Step) Bundle(ctx context.Context, page link.Link) (domain.Bundle, error) {
	bundle, err := s.Store.Bundle(ctx, page.OutboxRef, page.Subject)
	if !errors.Is(err, domain.ErrNotFound) {
		return bundle, err
	}
	// A link of format 1 names its first and last alerts, and the row of each of its alerts names the first.
	first, last, _ := page.Span()
	if domain.Arrival(last).IsZero() || last < first {
		return domain.Bundle{}, nil
	}
	rows, err := s.Store.Deliveries(ctx, page.OutboxRef, store.Span{From: first, To: last})
	slices.SortStableFunc(rows, byRank)
	for _, d := range those(rows, func(d domain.Delivery) bool { return d.Group == first }) {
		bundle.Timing = d.Timing
		if d.Held {
			bundle.Held = append(bundle.Held, d.Alert)
		} else {
			bundle.Alerts = append(bundle.Alerts, d.Alert)
		}
	}
	return bundle, err
}
