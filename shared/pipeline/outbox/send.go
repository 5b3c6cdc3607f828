package outbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"feedme/shared/domain"
	"feedme/shared/notify"
	"feedme/shared/notify/link"
	"feedme/shared/pipeline/jobs"
	"feedme/shared/store"
)

// When the process is told to stop, a request under way has sendGrace to be answered. Its answer then has
// recordGrace to be stored, and the lease has abandonGrace to be given up.
const (
	sendGrace    = 2 * time.Second
	recordGrace  = time.Second
	abandonGrace = time.Second

	// Grace is how long Deliver may go on once its context has ended. A host that allows less may cut it off
	// between a send and its record, and the message is then sent twice.
	Grace = sendGrace + recordGrace + abandonGrace
)

// try is one message, and what came of it.
type try struct {
	// at is zero if the message was not sent.
	at     time.Time
	plain  bool
	result notify.Result
	err    error
}

// sendSingles sends a message for each delivery, and records the outcomes.
func (w *worker) sendSingles(ctx context.Context, due []domain.Delivery) error {
	items, err := w.items(ctx, alertsOf(due))
	if err != nil {
		return err
	}
	if len(items) < len(due) {
		return w.giveUpExpired(ctx, due, items)
	}
	messages := make([]notify.Message, len(due))
	for i, d := range due {
		messages[i] = notify.Message{
			ID:    w.messageID(d.Alert, d.Alert),
			Type:  notify.TypeDelivered,
			Time:  d.Queued,
			Items: []notify.Item{items[d.Alert]},
			Plain: fallsBack(d.Failure(), w.state.Health),
		}
	}
	if err := w.noteLatestStates(ctx, due); err != nil {
		return err
	}
	tries, sendErr := w.sendTogether(ctx, messages)

	ctx, cancel := outlive(ctx, recordGrace)
	defer cancel()
	return errors.Join(sendErr, w.recordSingles(ctx, due, tries))
}

// sendTogether sends messages, several at a time. It starts no more once the service asks for that, the
// destination has changed, or the worker's time is up.
func (w *worker) sendTogether(ctx context.Context, messages []notify.Message) (tries []try, err error) {
	type request struct {
		position int
		to       domain.Destination
	}
	sending, cancel := outlive(ctx, sendGrace)
	defer cancel()
	tries = make([]try, len(messages))
	requests := make(chan request)
	idle := make(chan struct{}, inFlight)
	var toldToStop atomic.Bool
	var senders sync.WaitGroup
	for range min(inFlight, len(messages)) {
		idle <- struct{}{}
		senders.Go(func() {
			for r := range requests {
				var sent try
				// The worker cannot recover from a panic in another goroutine.
				sent.err = jobs.Recovering(func() error {
					sent = w.step.send(sending, w.wake.OutboxRef, r.to, messages[r.position])
					return sent.err
				})
				if sent.result.Dead || sent.result.RetryAfter > 0 {
					toldToStop.Store(true)
				}
				tries[r.position] = sent
				idle <- struct{}{}
			}
		})
	}
	for position := range messages {
		<-idle // first, so that what follows is checked just before the send
		var changed bool
		changed, err = w.refreshUser(ctx)
		if err != nil || changed || toldToStop.Load() || ctx.Err() != nil || !w.hasTime() {
			break
		}
		requests <- request{position: position, to: w.to}
	}
	close(requests)
	senders.Wait()

	for _, try := range tries {
		if try.err != nil {
			return tries, try.err
		}
	}
	return tries, err
}

// send posts one message, or leaves it in the mailbox of a destination that collects its own. Its
// context is to outlive the step's by sendGrace.
func (s *Step) send(ctx context.Context, ref domain.OutboxRef, to domain.Destination, message notify.Message) try {
	sent := try{at: s.Now(), plain: message.Plain}
	if notify.Collected(to.Kind) {
		if err := s.postMail(ctx, ref, message); err != nil {
			return try{err: err}
		}
		sent.result = notify.Result{OK: true, Answer: "left to be collected"}
		return sent
	}
	if to.Kind == domain.Email {
		message.UnsubscribeURL = link.UnsubscribeURL(s.BaseURL, ref, to.LinkKey)
	}
	sent.result = s.Sender.Send(ctx, to, message)
	if !sent.result.OK && ctx.Err() != nil { // the process is stopping, which is no fault of the destination
		return try{err: ctx.Err()}
	}
	return sent
}

func (s *Step) postMail(ctx context.Context, ref domain.OutboxRef, message notify.Message) error {
	body, err := json.Marshal(message)
	if err != nil {
		return fmt.Errorf("encoding message %s: %w", message.ID, err)
	}
	if err := s.Store.PostMail(ctx, ref, store.Mail{ID: message.ID, JSON: body}); err != nil {
		return fmt.Errorf("leaving message %s in the mailbox: %w", message.ID, err)
	}
	return nil
}

// items returns what a message says of each alert that is still in the user's history.
func (w *worker) items(ctx context.Context, ids []string) (map[string]notify.Item, error) {
	decisions, err := w.step.Store.DecisionsByID(ctx, w.user, ids)
	if err != nil {
		return nil, fmt.Errorf("reading %d decisions: %w", len(ids), err)
	}
	alerts, err := w.step.Store.Alerts(ctx, w.user.Team, ids)
	if err != nil {
		return nil, fmt.Errorf("reading %d alerts: %w", len(ids), err)
	}
	items := make(map[string]notify.Item, len(ids))
	for id, alert := range alerts {
		if decision, decided := decisions[id]; decided {
			links := link.Link{OutboxRef: w.wake.OutboxRef, Subject: id}.URLs(w.step.BaseURL, w.to.LinkKey)
			items[id] = notify.NewItem(alert, decision, w.to, links)
		}
	}
	if w.to.Kind == domain.Custom || w.to.Kind == domain.AtomFeed {
		return items, w.addRuleFields(ctx, items, alerts)
	}
	return items, nil
}

// addRuleFields gives items what rules know beyond the alert, for a custom body to read and a feed to show.
func (w *worker) addRuleFields(
	ctx context.Context, items map[string]notify.Item, alerts map[string]domain.Alert,
) error {
	topics := map[string][]string{}
	for id, item := range items {
		source := alerts[id].Source
		if _, known := topics[source]; !known {
			subscription, err := w.step.Store.Subscription(ctx, w.user.Team, w.user.ID, source)
			if err != nil && !errors.Is(err, domain.ErrNotFound) {
				return fmt.Errorf("reading the subscription to source %s: %w", source, err)
			}
			topics[source] = subscription.Topics
		}
		item.Topics = topics[source]
		item.Local = w.user.Settings.Local(domain.Arrival(id))
		items[id] = item
	}
	return nil
}

// messageID is the same on every try of a message. Ids order a mailbox. They sort by the message's latest alert,
// so that a list follows the earlier states of its alarms.
func (w *worker) messageID(latestAlert, content string) string {
	return "msg_" + latestAlert + domain.HashID(10, w.to.ID, content)
}
