package classify_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/meaning"
	"feedme/shared/host"
	"feedme/shared/host/hosttest"
	"feedme/shared/store/queue"
	"feedme/shared/wire"
)

// watchedEncoder notes the texts that it is asked for.
type watchedEncoder struct {
	meaning.StandIn
	texts []string
}

func (e *watchedEncoder) Encode(ctx context.Context, texts []string) ([]meaning.Vector, error) {
	e.texts = append(e.texts, texts...)
	return e.StandIn.Encode(ctx, texts)
}

func (e *watchedEncoder) saw(word string) bool {
	return slices.ContainsFunc(e.texts, func(text string) bool { return strings.Contains(text, word) })
}

// taughtSchool has two users whose filters compare by meaning.
func taughtSchool(t *testing.T) (*hosttest.School, *watchedEncoder) {
	t.Parallel()
	encoder := &watchedEncoder{}
	s := &hosttest.School{App: hosttest.New(t, func(c *host.Config) { c.Meaning = encoder })}
	s.Users = []hosttest.User{s.User("ada"), s.User("bo")}
	s.Inbox = s.Users[0].Inbox("news", s.Users[1])
	s.Teach()
	return s, encoder
}

// firstPass pushes alerts, lets them wait in the queue, and handles only their first message.
func firstPass(s *hosttest.School, wait time.Duration, alerts ...wire.PushedAlert) {
	s.SetClock(s.Now().Add(time.Minute))
	s.Inbox.Do(http.MethodPost, "/v1/inboxes/"+s.Inbox.ID+"/alerts", alerts)
	s.SetClock(s.Now().Add(wait))
	message, _ := s.Queues.Take(queue.Classify)
	s.Must(s.Pipeline.Handle(s.T.Context(), queue.Classify, message.Body))
	s.Queues.Done(message)
}

func TestARuleDecidesBeforeAnythingInItsBatchIsEncoded(t *testing.T) {
	s, encoder := taughtSchool(t)
	ada, bo := s.Users[0], s.Users[1]
	ada.Rule(`has(title, "sev1")`, domain.Deliver)
	hook := hosttest.AddOutlet(ada, domain.Webhook)
	before := len(bo.History())

	firstPass(s, 0, wire.PushedAlert{Title: "a memo", Author: "Security"}, wire.PushedAlert{Title: "sev1 in billing"})
	wake, _ := s.Queues.Take(queue.Deliver)
	s.Must(s.Pipeline.Handle(t.Context(), queue.Deliver, wake.Body))
	s.Queues.Done(wake)
	hosttest.ExpectSaid(t, hook.Messages(1)[0].Body, "sev1 in billing")
	if encoder.saw("memo") || encoder.saw("sev1") {
		t.Error("the rule's alert waited for the sentence model")
	}

	s.Drain()
	if !encoder.saw("memo") || len(ada.History()) != before+2 || len(bo.History()) != before+2 {
		t.Errorf("after the slow job, ada has %d new alerts and bo %d", len(ada.History())-before, len(bo.History())-before)
	}
}

func TestOnlyABatchThatHasNotWaitedIsEncodedInItsFirstPass(t *testing.T) {
	s, encoder := taughtSchool(t)
	firstPass(s, 0, wire.PushedAlert{Title: "prompt"})
	if !encoder.saw("prompt") || s.Users[0].History()[0].Title != "prompt" {
		t.Error("a lone alert was set aside")
	}
	s.Drain()

	firstPass(s, 2*time.Second, wire.PushedAlert{Title: "queued"})
	if encoder.saw("queued") {
		t.Error("a batch in a backed-up queue kept its worker while it was encoded")
	}
	s.Drain()
	if latest := s.Users[0].History()[0]; !encoder.saw("queued") || latest.Title != "queued" || latest.Score == nil {
		t.Errorf("the slow job left %+v", latest)
	}
}
