package destinations

import (
	"context"
	"encoding/json"
	"fmt"

	"feedme/shared/domain"
	"feedme/shared/notify"
	"feedme/shared/service/internal/listing"
	"feedme/shared/wire"
)

// Deliveries lists a destination's deliveries, latest first.
func (s *Service) Deliveries(
	ctx context.Context, user domain.User, id string, paging wire.Paging,
) (page wire.Page[wire.Delivery], err error) {
	to, err := destinationOf(&user, id)
	if err != nil {
		return page, err
	}
	if paging.Cursor != "" && domain.Arrival(paging.Cursor).IsZero() {
		return page, domain.ErrInvalid.Errorf("the cursor must be the next of the page before")
	}
	deliveries, err := s.Outbox.Deliveries(ctx, user, *to, paging.Cursor, paging.Size())
	if err != nil {
		return page, fmt.Errorf("listing the deliveries to destination %s: %w", id, err)
	}
	ids := listing.Map(deliveries, func(d domain.Delivery) string { return d.Alert })
	alerts, err := s.Store.Alerts(ctx, user.Team, ids)
	if err != nil {
		return page, fmt.Errorf("reading %d alerts: %w", len(ids), err)
	}
	page.Items = listing.Map(deliveries, func(d domain.Delivery) wire.Delivery {
		return wire.Delivery{
			Alert:    d.Alert,
			Title:    alerts[d.Alert].Title,
			State:    d.State,
			Timing:   d.Timing,
			Grouped:  d.Group != "",
			Queued:   d.Queued,
			Tries:    d.Tries,
			Attempts: d.Attempts,
		}
	})
	if len(ids) == paging.Size() {
		page.Next = ids[len(ids)-1]
	}
	return page, nil
}

// Resend sends a delivery again at once, whatever became of it, and ends any pause of its destination.
func (s *Service) Resend(ctx context.Context, user domain.User, id, alert string) error {
	to, err := destinationOf(&user, id)
	if err != nil {
		return err
	}
	return s.Outbox.Resend(ctx, user, *to, alert)
}

// ResendFailed sends again every delivery that a destination gave up, and ends any pause.
func (s *Service) ResendFailed(ctx context.Context, user domain.User, id string) error {
	if _, err := destinationOf(&user, id); err != nil {
		return err
	}
	return s.Outbox.Ask(ctx, outboxOf(user, id), domain.Request{Resume: true, Resend: true})
}

// Forward sends any alert of a user's history to one of their destinations at once, whatever its verdict.
func (s *Service) Forward(ctx context.Context, user domain.User, id, alert string) error {
	to, err := destinationOf(&user, id)
	if err != nil {
		return err
	}
	return s.Outbox.Forward(ctx, user, *to, alert)
}

// Resume ends a destination's pause or backoff. What waited goes to a calm destination as one roll-up.
func (s *Service) Resume(ctx context.Context, user domain.User, id string) (wire.Destination, error) {
	if _, err := destinationOf(&user, id); err != nil {
		return wire.Destination{}, err
	}
	if err := s.Outbox.Ask(ctx, outboxOf(user, id), domain.Request{Resume: true}); err != nil {
		return wire.Destination{}, err
	}
	return s.Get(ctx, user, id)
}

// Test sends a test message.
func (s *Service) Test(ctx context.Context, user domain.User, id string) (wire.TestResult, error) {
	d, err := destinationOf(&user, id)
	if err != nil {
		return wire.TestResult{}, err
	}
	if d.Blocked != "" {
		return wire.TestResult{}, domain.ErrInvalid.Errorf(
			"%s gets nothing until it is confirmed; follow the link that was mailed there, or have that sent again",
			notify.Mailbox(*d))
	}
	result, err := s.Outbox.SendTest(ctx, outboxOf(user, id), *d)
	return testResult(*d, result), err
}

// Messages returns the oldest messages that wait for a desktop monitor. They stay until acknowledged.
func (s *Service) Messages(
	ctx context.Context, user domain.User, id string, limit int,
) (wire.Page[wire.Message], error) {
	if _, err := destinationOf(&user, id); err != nil {
		return wire.Page[wire.Message]{}, err
	}
	mail, err := s.Store.Mail(ctx, outboxOf(user, id), limit)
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
	return s.Store.DeleteMail(ctx, outboxOf(user, id), message)
}
