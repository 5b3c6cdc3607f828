//go:build aws

package awstest

import (
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/wire"
)

// chatter is a user with a Slack destination, who follows an inbox of their own.
type chatter struct {
	wire.User
	inbox wire.Inbox
	path  string
}

func (s *stack) chatter(o *world, name string, timing domain.Timing) chatter {
	c := chatter{User: s.user(name), path: "/chat/" + name}
	chat := wire.NewDestination{Kind: domain.Slack}
	chat.URL = new(o.url + c.path)
	call[client.None](s, c.Token, http.MethodPost, "/v1/destinations", chat)
	c.inbox = call[wire.Inbox](s, c.Token, http.MethodPost, "/v1/inboxes", wire.Named{Name: name})
	subscription := wire.NewSubscription{Source: c.inbox.ID}
	subscription.Timing = &timing
	call[client.None](s, c.Token, http.MethodPost, "/v1/subscriptions", subscription)
	return c
}

func (c chatter) push(s *stack, body string) {
	call[client.None](s, c.inbox.Token, http.MethodPost, "/v1/inboxes/"+c.inbox.ID+"/alerts", json.RawMessage(body))
	s.drain()
}

// monitoringToChat sends Alertmanager's webhook, twice, to a user who takes other alerts in a digest.
func monitoringToChat(s *stack, o *world) {
	oncall := s.chatter(o, "oncall", domain.Daily)
	for range 2 {
		oncall.push(s, `{"version": "4", "status": "firing", "receiver": "feedme", "alerts": [
			{"status": "firing", "labels": {"alertname": "DiskFull"}, "startsAt": "2026-03-02T10:00:00Z"}]}`)
	}
	if got := o.chat(oncall.path); len(got) != 1 || !strings.Contains(got[0], "DiskFull") || !strings.Contains(got[0], `"blocks"`) {
		s.Errorf("the chat got %q", got)
	}
	if item := s.history(oncall.User)[0]; !item.Operational || item.Outcome() != "Delivered" {
		s.Errorf("the history shows %+v", item)
	}
}

// awaitedDigest is one that is due in real time, as the functions' clock cannot be moved.
type awaitedDigest struct {
	reader chatter
	due    time.Time
}

func startDigest(s *stack, o *world) awaitedDigest {
	reader := s.chatter(o, "reader", domain.Daily)
	reader.push(s, `[{"title": "Morning paper"}, {"title": "Evening post"}]`)
	due := time.Now().UTC().Add(2 * time.Minute).Truncate(time.Minute)
	change := wire.SettingsChange{Digest: &domain.Digest{At: due.Format("15:04"), Weekday: "monday"}}
	call[client.None](s, reader.Token, http.MethodPatch, "/v1/me", change)
	s.drain()
	if early := o.chat(reader.path); len(early) > 0 && time.Now().Before(due) {
		s.Errorf("before the digest was due, the chat got %q", early)
	}
	return awaitedDigest{reader: reader, due: due}
}

func (d awaitedDigest) arrives(s *stack, o *world) {
	time.Sleep(time.Until(d.due))
	for giveUp := time.Now().Add(2 * time.Minute); len(o.chat(d.reader.path)) == 0 && time.Now().Before(giveUp); {
		time.Sleep(time.Second)
		s.tick()
	}
	got := o.chat(d.reader.path)
	if len(got) != 1 || !strings.Contains(got[0], "Morning paper") || !strings.Contains(got[0], "Evening post") {
		s.Errorf("the digest is %q", got)
	}
}
