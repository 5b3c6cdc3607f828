package outbox

import (
	"context"
	"fmt"

	"feedme/shared/domain"
	"feedme/shared/notify"
)

// SendTest sends a test message at once, past the outbox, and returns the service's answer. One that gets
// through ends a pause or a backoff. But a test is not made like an alert, so it is no evidence against any alert
// that the destination fails.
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
	if test.err != nil {
		return test.result, test.err
	}
	err := s.Store.UpdateOutbox(ctx, ref, func(box *domain.Outbox) (bool, error) {
		box.LastTest = domain.Test{Time: test.at, Status: test.result.Status, Problem: test.result.Problem}
		return true, nil
	})
	if err != nil {
		return test.result, fmt.Errorf("recording the test of destination %s: %w", ref.Destination, err)
	}
	if !test.result.OK {
		return test.result, nil
	}
	return test.result, s.Ask(ctx, ref, domain.Request{Resume: true})
}

// Ask wakes an outbox with a request. The request is noted in the outbox first, so that ConditionOf shows its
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
