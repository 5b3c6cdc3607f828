package service

import (
	"context"
	"encoding/json"

	"feedme/shared/domain"
	"feedme/shared/store"
	"feedme/shared/wire"
)

// Deliveries lists a destination's deliveries, latest first.
func (s *Service) Deliveries(ctx context.Context, user domain.User, id string, paging wire.Paging) (wire.Page[wire.Delivery], error) {
	if _, err := destinationOf(&user, id); err != nil {
		return wire.Page[wire.Delivery]{}, err
	}
	deliveries, err := s.store.Deliveries(ctx, outboxOf(user, id), store.Span{After: paging.Cursor, Reverse: true, Limit: paging.Size()})
	if err != nil {
		return wire.Page[wire.Delivery]{}, err
	}
	alerts, err := s.store.Alerts(ctx, user.Team, views(deliveries, func(d domain.Delivery) string { return d.Alert }))
	page := wire.Page[wire.Delivery]{Items: views(deliveries, func(d domain.Delivery) wire.Delivery {
		return wire.Delivery{Alert: d.Alert, Title: alerts[d.Alert].Title, State: d.State, Timing: d.Timing, Grouped: d.Group != "", Queued: d.Queued, Tries: d.Tries, Attempts: d.Attempts}
	})}
	if len(deliveries) == paging.Size() {
		page.Next = deliveries[len(deliveries)-1].Alert
	}
	return page, err
}

// Resend sends a delivery again at once, whatever became of it, and ends any pause of its destination.
func (s *Service) Resend(ctx context.Context, user domain.User, id, alert string) error {
	if _, err := destinationOf(&user, id); err != nil {
		return err
	}
	job := wakeJob(user, id, domain.Request{From: alert, Resume: true})
	return s.jobs.Commit(ctx, []domain.Job{job}, func(filed []domain.Job) error {
		return s.store.Requeue(ctx, outboxOf(user, id), alert, filed[0])
	})
}

// Forward sends any alert of a user's history to one of their destinations at once, whatever its verdict.
func (s *Service) Forward(ctx context.Context, user domain.User, id, alert string) error {
	if _, err := destinationOf(&user, id); err != nil {
		return err
	}
	if _, err := s.Alert(ctx, user, alert); err != nil {
		return err
	}
	delivery := domain.Delivery{Alert: alert, State: domain.Pending, Timing: domain.Urgent, Queued: s.Now()}
	if err := s.store.Enqueue(ctx, map[domain.OutboxRef][]domain.Delivery{outboxOf(user, id): {delivery}}); err != nil {
		return err
	}
	return s.Resend(ctx, user, id, alert)
}

// Resume ends a destination's pause or backoff. What waited goes to a calm destination as one roll-up.
func (s *Service) Resume(ctx context.Context, user domain.User, id string) (wire.Destination, error) {
	if _, err := destinationOf(&user, id); err != nil {
		return wire.Destination{}, err
	}
	// Noted in the outbox too, so that the pause is seen to end before a worker has run.
	err := s.store.UpdateOutbox(ctx, outboxOf(user, id), func(box *domain.Outbox) (bool, error) {
		box.Request.Resume = true
		return true, nil
	})
	if err == nil {
		err = s.jobs.Submit(ctx, domain.Job{Wake: &domain.Wake{OutboxRef: outboxOf(user, id)}})
	}
	if err != nil {
		return wire.Destination{}, err
	}
	return s.Destination(ctx, user, id)
}

// TestDestination sends a test message.
func (s *Service) TestDestination(ctx context.Context, user domain.User, id string) (wire.TestResult, error) {
	d, err := destinationOf(&user, id)
	if err != nil {
		return wire.TestResult{}, err
	}
	result, err := s.outbox.SendTest(ctx, outboxOf(user, id), *d)
	return wire.TestResult{OK: result.OK, Status: result.Status, Answer: result.Answer}, err
}

// Messages returns the oldest messages that wait for a desktop monitor. They stay until acknowledged.
func (s *Service) Messages(ctx context.Context, user domain.User, id string, limit int) (wire.Page[wire.Message], error) {
	if _, err := destinationOf(&user, id); err != nil {
		return wire.Page[wire.Message]{}, err
	}
	mail, err := s.store.Mail(ctx, outboxOf(user, id), limit)
	page := wire.Page[wire.Message]{Items: make([]wire.Message, len(mail))}
	for i := 0; i < len(mail) && err == nil; i++ {
		err = json.Unmarshal(mail[i].JSON, &page.Items[i])
	}
	return page, err
}

// AcknowledgeMessage removes a message that a desktop monitor has shown.
func (s *Service) AcknowledgeMessage(ctx context.Context, user domain.User, id, message string) error {
	if _, err := destinationOf(&user, id); err != nil {
		return err
	}
	return s.store.DeleteMail(ctx, outboxOf(user, id), message)
}
