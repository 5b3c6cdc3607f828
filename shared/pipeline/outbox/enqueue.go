package outbox

import (
	"context"
	"slices"
	"time"

	"feedme/shared/domain"
)

// outboxes has deliveries by where they are to be queued.
type outboxes = map[domain.OutboxRef][]domain.Delivery

// Enqueue puts what is to be delivered in the outboxes, and wakes them. On a busy day most alerts are past
// the cap and only join a digest. Waking a worker for each of those would be the largest item of the bill.
func (s *Step) Enqueue(ctx context.Context, users map[string]domain.User, decisions []domain.Decision) error {
	queued := outboxes{}
	for _, d := range decisions {
		delivery := domain.Delivery{Alert: d.Alert, State: domain.Pending, Timing: d.Timing, Score: 0.5, Queued: s.Now()}
		if d.Assessment != nil {
			delivery.Score = d.Assessment.Score
		}
		for _, destination := range d.Destinations {
			ref := domain.OutboxRef{Team: users[d.User].Team, User: d.User, Destination: destination}
			queued[ref] = append(queued[ref], delivery)
		}
	}
	if err := s.applyCaps(ctx, users, queued); err != nil {
		return err
	}
	if err := s.Store.Enqueue(ctx, queued); err != nil {
		return err
	}
	return s.wake(ctx, users, queued)
}

// applyCaps moves to the daily digest what each outbox's worker would move there at once.
func (s *Step) applyCaps(ctx context.Context, users map[string]domain.User, queued outboxes) error {
	var refs []domain.OutboxRef
	for ref, deliveries := range queued {
		user := users[ref.User]
		to, _ := user.Destination(ref.Destination)
		_, quiet := user.Settings.QuietUntil(s.Now())
		if to.Calm && to.DailyCap > 0 && !quiet && slices.ContainsFunc(deliveries, isInstant) {
			refs = append(refs, ref)
		}
	}
	boxes, err := s.Store.GlanceAtOutboxes(ctx, refs...) // the worker moves whatever this misses
	for ref, box := range boxes {
		user, progress := users[ref.User], box.Progress
		to, _ := user.Destination(ref.Destination)
		if progress.Day != user.Settings.Local(s.Now()).Format(time.DateOnly) || progress.Today < to.DailyCap || progress.Trouble.Failures > 0 {
			continue
		}
		for i, d := range queued[ref] {
			if isInstant(d) {
				queued[ref][i].Timing = domain.Daily
			}
		}
	}
	return err
}

func isInstant(d domain.Delivery) bool { return d.Timing != domain.Urgent && !isDigest(d.Timing) }

// wake wakes each outbox, unless a digest that it is waiting for will find all that was queued. The outboxes
// are read after the deliveries were written, so a worker that has no lease yet cannot miss them.
func (s *Step) wake(ctx context.Context, users map[string]domain.User, queued outboxes) error {
	var refs []domain.OutboxRef
	for ref, deliveries := range queued {
		if isDigest(deliveries[0].Timing) {
			refs = append(refs, ref)
		}
	}
	boxes, err := s.Store.Outboxes(ctx, refs...)
	if err != nil {
		return err
	}
	var wakes []domain.Job
	for ref, deliveries := range queued {
		box, wake, covered := boxes[ref], domain.Wake{OutboxRef: ref}, true
		for _, d := range deliveries {
			wake.From = domain.Earlier(wake.From, d.Alert)
			wait, waiting := box.Progress.Waits[string(d.Timing)]
			covered = covered && waiting && wait.From <= d.Alert && !wait.Due.After(users[ref.User].Settings.NextDigest(d.Queued, d.Timing))
		}
		if !covered || box.Lease.Holder != "" {
			wakes = append(wakes, domain.Job{Wake: &wake})
		}
	}
	return s.Jobs.Send(ctx, wakes...)
}
