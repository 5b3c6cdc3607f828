package cli

import (
	"feedme/shared/internal/text"
	"feedme/shared/wire"
)

type queuesCommand struct {
	operatorFlags
	List   queuesList   `cmd:"" default:"withargs" help:"Show how many messages each queue has."`
	Dead   queuesDead   `cmd:"" help:"Show the messages that kept failing."`
	Resend queuesResend `cmd:"" help:"Give a queue's dead letters new tries."`
}

func (queuesCommand) Help() string {
	return `A message that fails five times becomes a dead letter. The server's log has the cause: mend it, then re-send.

Examples:

  feedme queues
  feedme queues dead deliver
  feedme queues resend deliver`
}

type queuesList struct{}

func (queuesList) Run(s *session) error {
	depths, err := s.api.Depths(s.ctx)
	if err != nil {
		return err
	}
	return showTable(s, depths, "There are no queues.", "QUEUE\tWAITING\tRUNNING\tDEAD", func(d wire.Depth) []any {
		return []any{d.Queue, d.Waiting, d.Running, d.Dead}
	})
}

type oneQueue struct {
	Queue string `arg:"" enum:"poll,classify,deliver,train" help:"One of ${enum}."`
}

type queuesDead struct {
	oneQueue
	Limit int `short:"n" default:"50" help:"How many to show, up to 200."`
}

func (c queuesDead) Run(s *session) error {
	letters, err := s.api.DeadLetters(s.ctx, c.Queue, c.Limit)
	if err != nil {
		return err
	}
	none := "The " + c.Queue + " queue has no dead letters."
	return showTable(s, letters, none, "ID\tSENT\tMESSAGE*", func(l wire.DeadLetter) []any {
		return []any{l.ID, l.Sent, l.Body}
	})
}

type queuesResend struct{ oneQueue }

func (c queuesResend) Run(s *session) error {
	resent, err := s.api.ResendDeadLetters(s.ctx, c.Queue)
	if err != nil {
		return err
	}
	return report(s, resent, func(r wire.Resent) {
		s.say("Moved %s back to the %s queue.", text.Plural(r.Resent, "dead letter"), c.Queue)
	})
}
