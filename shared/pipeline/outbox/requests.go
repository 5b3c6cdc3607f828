package outbox

import (
	"context"
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/notify"
)

// Resend sends an alert that was on its way to a destination again, at once, whatever became of it.
// It also ends any pause.
func (s *Step) Resend(ctx context.Context, user domain.User, to domain.Destination, alert string) error {
	again, known, err := s.deliveryByHand(ctx, user, to, alert)
	if err != nil {
		return err
	}
	if !known {
		return domain.ErrNotFound.Errorf("there is no such delivery; check the id")
	}
	return s.requeue(ctx, refOf(user, to), again)
}

// Forward is Resend for any alert of the user's history, whatever its verdict and its route.
func (s *Step) Forward(ctx context.Context, user domain.User, to domain.Destination, alert string) error {
	again, _, err := s.deliveryByHand(ctx, user, to, alert)
	if err != nil {
		return err
	}
	return s.requeue(ctx, refOf(user, to), again)
}

// deliveryByHand returns a delivery that the user has asked for, and whether the alert had one before.
func (s *Step) deliveryByHand(
	ctx context.Context, user domain.User, to domain.Destination, alert string,
) (d domain.Delivery, known bool, err error) {
	_, decision, err := s.Store.HistoryItem(ctx, user, alert)
	if err != nil {
		return d, false, err
	}
	_, earlier, err := s.lookUp(ctx, user, to, []domain.Decision{decision})
	if err != nil {
		return d, false, fmt.Errorf("reading the delivery of alert %s: %w", alert, err)
	}
	d = newDelivery(decision, to, s.Now())
	d.Timing = domain.Urgent
	d.Again = true
	known = slices.Contains(decision.Destinations, to.ID)
	if len(earlier) > 0 {
		d.Attempts = earlier[0].Attempts
		known = known || earlier[0].Again || len(d.Attempts) > 0
	}
	return d, known, nil
}

func (s *Step) requeue(ctx context.Context, ref domain.OutboxRef, d domain.Delivery) error {
	wake := domain.Wake{OutboxRef: ref, Request: domain.Request{Resume: true}}
	return s.Jobs.Commit(ctx, []domain.Job{{Wake: &wake}}, func(filed []domain.Job) error {
		return s.Store.Requeue(ctx, ref, d, filed[0])
	})
}

// SendTest sends a test message at once, past the outbox, and returns the service's answer. One that gets
// through shows that the destination works, and so ends a pause or a backoff.
func (s *Step) SendTest(ctx context.Context, ref domain.OutboxRef, to domain.Destination) (notify.Result, error) {
	item := notify.Item{
		Title:   "FeedMe is connected",
		URL:     s.BaseURL + "/",
		Source:  "FeedMe",
		Summary: "This is a test. Alerts that pass your filter will arrive here.",
	}
	item.Data = map[string]string{"title": item.Title, "summary": item.Summary}
	test := s.send(ctx, ref, to, notify.Message{
		ID:    "msg_" + domain.AlertID(s.Now(), 0, domain.RandomID(16)),
		Type:  notify.TypeTest,
		Time:  s.Now(),
		Items: []notify.Item{item},
	})
	if !test.result.OK {
		return test.result, test.err
	}
	return test.result, s.Ask(ctx, ref, domain.Request{Resume: true, Tested: true})
}

// Ask wakes an outbox with a request. The request is noted in the outbox first, so that Health shows its
// effect before a worker has run.
func (s *Step) Ask(ctx context.Context, ref domain.OutboxRef, request domain.Request) error {
	err := s.Store.UpdateOutbox(ctx, ref, func(box *domain.Outbox) (bool, error) {
		box.Request = box.Request.Merge(request)
		return true, nil
	})
	if err != nil {
		return fmt.Errorf("updating the outbox of destination %s: %w", ref.Destination, err)
	}
	return s.Jobs.Submit(ctx, domain.Job{Wake: &domain.Wake{OutboxRef: ref}})
}
