package outbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"feedme/shared/domain"
	"feedme/shared/notify"
	"feedme/shared/notify/link"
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

// sendFunc posts one message, or leaves it in the mailbox of a destination that collects its own. Its context is to
// outlive the step's by sendGrace.
type sendFunc func(context.Context) try

func (s *Step) send(ctx context.Context, ref domain.OutboxRef, to domain.Destination, message notify.Message) try {
	return s.prepare(ref, to, message)(ctx)
}

func (s *Step) prepare(ref domain.OutboxRef, to domain.Destination, message notify.Message) sendFunc {
	if notify.Collected(to.Kind) {
		return s.prepareForMailbox(ref, message)
	}
	if to.Kind == domain.Email {
		message.UnsubscribeURL = link.UnsubscribeURL(s.BaseURL, ref, to.LinkKey)
	}
	send := s.Sender.Prepare(to, message)
	return func(ctx context.Context) try {
		sent := try{at: s.Now(), plain: message.Plain}
		sent.result = send(ctx)
		if !sent.result.OK && ctx.Err() != nil { // the process is stopping, which is no fault of the destination
			return try{err: ctx.Err()}
		}
		return sent
	}
}

func (s *Step) prepareForMailbox(ref domain.OutboxRef, message notify.Message) sendFunc {
	return func(ctx context.Context) try {
		sent := try{at: s.Now(), plain: message.Plain}
		if err := s.postMail(ctx, ref, message); err != nil {
			return try{err: err}
		}
		sent.result = notify.Result{OK: true, Answer: "left to be collected"}
		return sent
	}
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

// messageID is the same on every try of a message. Ids order a mailbox. They sort by the message's latest alert,
// so that a list follows the earlier states of its alarms.
func (w *worker) messageID(latestAlert, content string) string {
	return "msg_" + latestAlert + domain.HashID(10, w.to.ID, content)
}
