//go:build aws

package awstest

import (
	"fmt"
	"net/http"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/host/onlambda"
	"feedme/shared/store"
	"feedme/shared/store/queue"
	"feedme/shared/wire"
	"feedme/tools/template"
)

// rareSends are the queues to which a function may send although TestTheWholeWay never makes it.
var rareSends = map[string][]queue.Name{
	"classify": {queue.Poll},  // when a second look keeps an entry of a user's feed reader
	"train":    {queue.Train}, // when a job has more pages than one run has time for
}

// TestTheWholeWay's parts share a stack and build on each other. Every message comes twice: see drain.
func TestTheWholeWay(t *testing.T) {
	s, o := deploy(t), newWorld(t)
	ada := s.user("ada")
	s.webhook(ada, o.url+"/hook")
	var sub wire.Subscription
	var deploys crowd
	var digest awaitedDigest
	for _, part := range []struct {
		name string
		run  func()
	}{
		{"feed to webhook to rating to score", func() { sub = feedToScore(s, o, ada) }},
		{"overdue jobs", func() { overdueJobs(s, ada, sub) }},
		{"a digest is set", func() { digest = startDigest(s, o) }},
		{"monitoring to chat", func() { monitoringToChat(s, o) }},
		{"a press in Slack", func() { slackPress(s, o) }},
		{"poison message", func() { poisonMessage(s, o, ada, sub) }},
		{"a feed reader", func() { feedReader(s) }},
		{"simultaneous ratings", func() { deploys = simultaneousRatings(s) }},
		{"queued rating", func() { queuedRating(s, deploys) }},
		{"burst", func() { burst(s, deploys) }},
		{"dead destination", func() { deadDestination(s, o, ada, sub) }},
		{"the sentence model", func() { sentenceModel(s) }},
		{"the digest arrives", func() { digest.arrives(s, o) }},
		{"import, delete, back up", func() { upkeep(s, o, ada) }},
	} {
		began := time.Now()
		part.run()
		t.Logf("%s: %s", part.name, time.Since(began).Round(time.Second))
	}
	for name, f := range s.functions {
		t.Logf("%s called %s", name, strings.Join(s.roles.actions(name), " "))
		queues := s.roles.neverSentTo(name)
		for _, to := range rareSends[name] {
			rare := template.ARN("sqs", path.Base(s.urls[to].Live))
			queues = slices.DeleteFunc(queues, func(arn string) bool { return arn == rare })
		}
		if len(queues) > 0 {
			t.Errorf("%s never sent to %s: the role is too wide, or this test too narrow", name, queues)
		}
		for _, line := range f.logged() {
			if strings.Contains(line, ada.Token) || strings.Contains(line, template.LocalToken) {
				t.Errorf("%s logged a token: %s", name, line)
			}
		}
	}
}

func feedToScore(s *stack, o *world, ada wire.User) wire.Subscription {
	o.publish("Hello")
	sub := call[wire.Subscription](s, ada.Token, http.MethodPost, "/v1/subscriptions", wire.NewSubscription{URL: o.url + "/feed", Backlog: new(0)})
	s.drain()
	o.publish("Nightly build passed")
	s.tick()
	first := o.only(s, "Nightly build passed")

	if s.open(http.MethodGet, first.Links.Down); s.counts(ada, "") != (wire.Counts{}) {
		s.Error("opening a link rated the alert")
	}
	s.open(http.MethodPost, first.Links.Down)
	s.open(http.MethodPost, first.Links.Down)
	s.drain()
	if got, one := s.counts(ada, "word:nightly"), (wire.Count{Down: 1}); got != (wire.Counts{User: one, Team: one}) {
		s.Errorf("one thumb down, pressed twice, counts as %+v", got)
	}

	o.publish("Nightly build passed again")
	call[client.None](s, ada.Token, http.MethodPost, "/v1/subscriptions/"+sub.ID+"/refresh", nil)
	s.drain()
	second := o.only(s, "again")
	if first.Score == nil || second.Score == nil || *second.Score >= *first.Score {
		s.Fatalf("a thumb down did not lower the score: %+v, then %+v", first, second)
	}
	s.Logf("a thumb down took the score from %.3f to %.3f", *first.Score, *second.Score)
	return sub
}

// overdueJobs files work for each queue as if its message had been lost.
func overdueJobs(s *stack, ada wire.User, sub wire.Subscription) {
	records := store.New(s.table(time.Now), time.Now)
	jobs := []domain.Job{
		{Batch: &domain.Batch{Team: domain.DefaultTeam, Source: sub.Source, Alerts: []string{s.history(ada)[0].ID}, Users: []string{ada.ID}}},
		{Wake: &domain.Wake{OutboxRef: domain.OutboxRef{Team: domain.DefaultTeam, User: ada.ID, Destination: "deleted"}}},
		{Refit: &domain.Refit{Team: domain.DefaultTeam, User: ada.ID}},
	}
	for i := range jobs {
		jobs[i].ID = store.JobID(time.Now().Add(-time.Minute))
	}
	must(s.T, records.FileJobs(s.Context(), jobs...))
	s.tick()
	filed, err := records.Jobs(s.Context(), time.Now().AddDate(1, 0, 0), "", 100)
	must(s.T, err)
	for _, job := range filed {
		if isTimer := job.Wake != nil && !job.Wake.Timer.IsZero(); !isTimer {
			s.Errorf("a job is left: %+v", job)
		}
	}
}

// poisonMessage shares a batch with real work, and is then handled with the command line.
func poisonMessage(s *stack, o *world, ada wire.User, sub wire.Subscription) {
	must(s.T, s.queues.Send(s.Context(), queue.Classify, queue.Message{Body: []byte(`{"poison":true}`)}))
	o.publish("Release shipped")
	call[client.None](s, ada.Token, http.MethodPost, "/v1/subscriptions/"+sub.ID+"/refresh", nil)
	s.drain()
	o.only(s, "Release shipped")

	want := func(depth queue.Depth) {
		s.Helper()
		depths := call[wire.Page[queue.Depth]](s, template.LocalToken, http.MethodGet, "/v1/queues", nil).Items
		if got := depths[slices.Index(queue.Names, queue.Classify)]; got != depth {
			s.Errorf("got %+v, want %+v", got, depth)
		}
	}
	want(queue.Depth{Queue: queue.Classify, Dead: 1})
	if failures := strings.Count(strings.Join(s.functions["classify"].logged(), ""), "a message failed"); failures != queue.MaxReceives {
		s.Errorf("the log has %d failures, want %d", failures, queue.MaxReceives)
	}
	schedule := s.functions["schedule"]
	schedule.idle = nil // a new process counts the dead letters at once
	if s.tick(); !strings.Contains(strings.Join(schedule.logged(), ""), onlambda.LogDeadLetters) {
		s.Error("nothing was logged for the alarm")
	}
	if out := s.feedme("queues", "dead", "classify"); !strings.Contains(out, "poison") {
		s.Errorf("the dead letter is not in %s", out)
	}
	s.feedme("queues", "resend", "classify")
	want(queue.Depth{Queue: queue.Classify, Waiting: 1})
	s.receive(queue.Classify, 1)[0].done()
}

// crowd is an inbox, its followers, and the alert that they have all rated.
type crowd struct {
	inbox wire.Inbox
	users []wire.User
	alert string
}

// simultaneousRatings has 16 users rate one alert, so that all their transactions want the same items.
func simultaneousRatings(s *stack) crowd {
	users := make([]wire.User, 16)
	for i := range users {
		users[i] = s.user(fmt.Sprint("user", i))
	}
	inbox := call[wire.Inbox](s, users[0].Token, http.MethodPost, "/v1/inboxes", wire.Named{Name: "Deploys"})
	for _, user := range users {
		call[client.None](s, user.Token, http.MethodPost, "/v1/subscriptions", wire.NewSubscription{Source: inbox.ID})
	}
	call[client.None](s, inbox.Token, http.MethodPost, "/v1/inboxes/"+inbox.ID+"/alerts", wire.PushedAlert{Title: "Rollback", Author: "grace"})
	s.drain()

	alert := s.history(users[0])[0].ID
	path := "/v1/alerts/" + alert + "/rating"
	var raters sync.WaitGroup
	for i, user := range users {
		raters.Go(func() {
			thumb := []domain.Thumb{domain.Up, domain.Up, domain.Up, domain.Down}[i%4]
			_, err := client.Call[wire.Rated](s.Context(), client.Client{BaseURL: s.url, Token: user.Token}, http.MethodPut, path, wire.NewRating{Rating: thumb})
			if err != nil {
				s.Error(err)
			}
		})
	}
	raters.Wait()
	s.drain()
	if got, want := s.counts(users[0], "author:grace"), (wire.Counts{User: wire.Count{Up: 1}, Team: wire.Count{Up: 12, Down: 4}}); got != want {
		s.Errorf("got %+v, want %+v", got, want)
	}
	s.Logf("16 ratings met %d conflicts", s.gate.conflicts)
	return crowd{inbox, users, alert}
}

// queuedRating flips a thumb under contention that does not end, and the like earns a teammate a second look.
func queuedRating(s *stack, c crowd) {
	late, records := s.user("late"), store.New(s.table(time.Now), time.Now)
	call[client.None](s, late.Token, http.MethodPost, "/v1/subscriptions", wire.NewSubscription{Source: c.inbox.ID})
	team, err := records.Team(s.Context(), domain.DefaultTeam)
	must(s.T, err)
	held := domain.Decision{User: late.ID, Alert: c.alert, Source: c.inbox.ID, Verdict: domain.Hold, Assessment: &domain.Assessment{}}
	_, err = records.SaveDecided(s.Context(), team, store.Decided{Decisions: []domain.Decision{held}})
	must(s.T, err)

	s.gate.contended.Store(true)
	rated := call[wire.Rated](s, c.users[3].Token, http.MethodPut, "/v1/alerts/"+c.alert+"/rating", wire.NewRating{Rating: domain.Up})
	s.gate.contended.Store(false)
	s.drain()
	if got, want := s.counts(late, "author:grace").Team, (wire.Count{Up: 13, Down: 3}); !rated.Queued || got != want {
		s.Errorf("after %+v the team has %+v, want %+v", rated, got, want)
	}
	if got := s.history(late)[0].Reason; got.By != domain.BySecondLook {
		s.Errorf("the held alert has the reason %+v", got)
	}
}

// burst asks for more decisions than one message may make, which classify hands on to itself.
func burst(s *stack, c crowd) {
	alerts := make([]wire.PushedAlert, 13)
	for i := range alerts {
		alerts[i].Title = fmt.Sprint("Deploy ", i)
	}
	call[client.None](s, c.inbox.Token, http.MethodPost, "/v1/inboxes/"+c.inbox.ID+"/alerts", alerts)
	s.drain()
	if got := len(s.history(c.users[15])); got != 1+len(alerts) {
		s.Errorf("the history has %d alerts, want %d", got, 1+len(alerts))
	}
}

func deadDestination(s *stack, o *world, ada wire.User, sub wire.Subscription) {
	gone := s.webhook(ada, o.url+"/gone")
	o.publish("Release withdrawn")
	call[client.None](s, ada.Token, http.MethodPost, "/v1/subscriptions/"+sub.ID+"/refresh", nil)
	s.drain()
	if !slices.ContainsFunc(o.delivered, func(d hosttest.Delivered) bool { return d.Reason.By == domain.ByNotice }) {
		s.Errorf("the other destination got no notice: %+v", o.delivered)
	}
	call[client.None](s, ada.Token, http.MethodDelete, "/v1/destinations/"+gone.ID, nil)
	s.drain()
}

// upkeep is the rarer work, whose calls the roles must allow too.
func upkeep(s *stack, o *world, ada wire.User) {
	opml := `<opml version="2.0"><body><outline text="More" xmlUrl="` + o.url + `/feed?more"/></body></opml>`
	_, err := client.Client{BaseURL: s.url, Token: ada.Token}.Raw(s.Context(), http.MethodPost, "/v1/opml", []byte(opml))
	must(s.T, err)
	s.drain()

	call[client.None](s, template.LocalToken, http.MethodDelete, "/v1/users/"+ada.ID, nil)
	s.drain()
	if got := s.counts(s.user("after"), "word:nightly"); got != (wire.Counts{}) {
		s.Errorf("a deleted user's rating still counts: %+v", got)
	}

	team := call[wire.Team](s, template.LocalToken, http.MethodPost, "/v1/teams", wire.Named{Name: "Gone"})
	call[client.None](s, template.LocalToken, http.MethodDelete, "/v1/teams/"+team.ID, nil)
	s.drain()

	file := filepath.Join(s.TempDir(), "backup.jsonl.gz")
	s.feedme("backup", file)
	restored := deploy(s.T)
	restored.feedme("restore", file)
	if got, want := restored.counts(restored.user("new"), "author:grace").Team, (wire.Count{Up: 13, Down: 3}); got != want {
		s.Errorf("a restored stack has %+v, want %+v", got, want)
	}
}
