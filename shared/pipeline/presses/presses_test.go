package presses_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host"
	"feedme/shared/host/hosttest"
	"feedme/shared/store/queue"
	"feedme/shared/store/table"
	"feedme/shared/wire"
)

// room is a shared channel with a Slack app, and one alert there.
type room struct {
	hosttest.SlackApp
	ops      hosttest.User
	inbox    hosttest.Inbox
	up, down hosttest.SlackButton
}

func newRoom(t *testing.T, options ...func(*host.Config)) room {
	a := hosttest.New(t, options...)
	ada := a.User("Ada")
	ops := ada.As(a.NewUser(wire.NewUser{Name: "ops", Channel: true, Managers: []string{"Ada"}}))
	return roomOf(ops)
}

func roomOf(user hosttest.User) room {
	r := room{SlackApp: user.SlackApp(), ops: user, inbox: user.Inbox("news")}
	r.inbox.Push(wire.PushedAlert{Title: "A <new> release"})
	buttons := r.Channel.Accepted()[0].Buttons()[0]
	r.up, r.down = buttons[0], buttons[1]
	return r
}

// vote presses a button a moment after the last, and lets the steps run.
func (r room) vote(member string, button hosttest.SlackButton) {
	r.App.T.Helper()
	r.App.SetClock(r.App.Now().Add(time.Millisecond))
	if status := r.Press(member, button); status != http.StatusOK {
		r.App.T.Fatalf("a press was answered %d", status)
	}
	r.App.Drain()
}

func (r room) shown() [][]hosttest.SlackButton {
	responses := r.Responses.Accepted()
	return responses[len(responses)-1].Buttons()
}

func labels(row []hosttest.SlackButton) string {
	var all []string
	for _, button := range row {
		all = append(all, button.Text.Text)
	}
	return strings.NewReplacer(" like this", "").Replace(strings.Join(all, " | "))
}

func (r room) expect(counts wire.Count, shown string) {
	r.App.T.Helper()
	if got := r.ops.Counts("").User; got != counts {
		r.App.T.Errorf("the counts are %+v, want %+v", got, counts)
	}
	if got := labels(r.shown()[0]); got != shown {
		r.App.T.Errorf("the buttons are %q, want %q", got, shown)
	}
}

func TestEachMemberHasOneVoteAndTheMessageShowsThem(t *testing.T) {
	r := newRoom(t)
	r.vote("U1", r.down)
	r.vote("U1", r.down)
	r.expect(wire.Count{Down: 1}, "👍 More | 👎 Less · 1 | Take back my vote")
	r.vote("U2", r.up)
	r.expect(wire.Count{Up: 1}, "👍 More · 1 | 👎 Less · 1 | Take back my vote")
	r.vote("U2", r.down)
	r.expect(wire.Count{Down: 1}, "👍 More | 👎 Less · 2 | Take back my vote")
	undo := r.shown()[0][2]
	r.vote("U1", undo)
	r.vote("U2", undo)
	r.expect(wire.Count{}, "👍 More | 👎 Less")

	last := r.Responses.Accepted()[5].Body
	if !strings.Contains(last, `"replace_original":true`) || !strings.Contains(last, "A &lt;new&gt; release") {
		t.Errorf("the message became %s", last)
	}
}

func TestOnlyAFreshPressUnderTheRightSecretCounts(t *testing.T) {
	r := newRoom(t)
	stranger := r.SlackApp
	stranger.Secret = "another"
	now := r.App.Now()
	statuses := []int{
		stranger.Press("U1", r.up),
		r.PressAt(now.Add(-6*time.Minute), "U1", r.up),
		r.Press("U1", hosttest.SlackButton{Value: "a.b.c.d.e/up", Message: r.up.Message}),
		r.Press("", r.up),
	}
	r.ops.Do(http.MethodPatch, "/v1/destinations/"+r.Destination.ID, wire.DestinationChange{SigningSecret: new("")})
	stranger.Secret = ""
	statuses = append(statuses, r.Press("U1", r.up), stranger.Press("U1", r.up))
	r.App.Drain()
	for i, status := range statuses {
		if status != http.StatusUnauthorized {
			t.Errorf("press %d was answered %d", i, status)
		}
	}
	if counts := r.ops.Counts("").User; counts != (wire.Count{}) || len(r.Responses.Requests()) > 0 {
		t.Errorf("the counts are %+v, and Slack got %d responses", counts, len(r.Responses.Requests()))
	}

	r.inbox.Push(wire.PushedAlert{Title: "Another"})
	r.App.Advance(time.Minute)
	if message := r.Channel.Accepted()[1]; message.Buttons() != nil || !strings.Contains(message.Body, "/down|") {
		t.Errorf("without a secret the message is %s", message.Body)
	}
}

func TestAMembersPressesCountInTheOrderThatTheyWereMade(t *testing.T) {
	r := newRoom(t)
	earlier := r.App.Now()
	r.vote("U1", r.down)
	r.PressAt(earlier, "U1", r.up)
	r.App.Drain()
	r.expect(wire.Count{Down: 1}, "👍 More | 👎 Less · 1 | Take back my vote")
}

func TestAVoterIsToldWhenTheirVoteCannotCount(t *testing.T) {
	r := newRoom(t)
	r.App.SetClock(r.App.Now().AddDate(1, 0, 0))
	r.vote("U1", r.up)
	r.ops.Do(http.MethodPost, "/v1/destinations/"+r.Destination.ID+"/secret", nil)
	r.vote("U1", r.up)
	for i, cause := range []string{"no longer in the history", "revoked"} {
		told := r.Responses.Accepted()[i].Body
		if !strings.Contains(told, cause) || !strings.Contains(told, `"ephemeral"`) {
			t.Errorf("the voter was told %s", told)
		}
	}
}

func TestAPersonsOwnThumbOutranksThePressesOnTheirDestination(t *testing.T) {
	r := roomOf(hosttest.New(t).User("Ada"))
	alert := r.ops.Latest().ID
	r.ops.Rate(alert, domain.Down)
	r.vote("U1", r.up)
	r.vote("U2", r.up)
	r.expect(wire.Count{Down: 1}, "👍 More · 2 | 👎 Less | Take back my vote")
	r.ops.Rate(alert, domain.Withdrawn)
	r.ops.Do(http.MethodPost, "/v1/alerts/"+alert+"/open", nil)
	if item := r.ops.Latest(); item.Rating != domain.Up || item.Implicit || *item.Votes != (domain.VoteCount{Up: 2}) {
		t.Errorf("the rating is %d, with the votes %+v", item.Rating, item.Votes)
	}
}

func TestEveryAlertOfARollUpHasButtonsAndKeepsItsVotes(t *testing.T) {
	r := newRoom(t)
	alerts := make([]wire.PushedAlert, 100)
	for i := range alerts {
		alerts[i] = wire.PushedAlert{Title: fmt.Sprint("Release ", i), URL: fmt.Sprint("https://example.org/", i)}
	}
	r.inbox.Push(alerts...)
	r.App.Advance(time.Minute)
	var rollUp [][]hosttest.SlackButton
	for _, message := range r.Channel.Accepted() {
		rows := message.Buttons()
		if titles := strings.Count(message.Body, "<https://example.org/"); titles > 1 && titles != len(rows) {
			t.Errorf("a message has %d alerts and %d rows of buttons", titles, len(rows))
		}
		if len(rows) > len(rollUp) {
			rollUp = rows
		}
	}
	if len(rollUp) < 10 {
		t.Fatalf("the largest message has %d alerts", len(rollUp))
	}

	// Each press carries the message back as it first was.
	for _, row := range rollUp {
		r.vote("U1", row[0])
	}
	for i, row := range r.shown() {
		if !strings.HasPrefix(labels(row), "👍 More · 1 | 👎 Less") || i == len(rollUp)-1 && len(row) != 3 {
			t.Errorf("row %d is %q", i, labels(row))
		}
	}
	for _, response := range r.Responses.Requests() {
		if len(response.Body) > 11_000 {
			t.Errorf("with its votes the message has %d bytes", len(response.Body))
		}
	}
}

func TestSimultaneousVotesAllCountAndNameNobody(t *testing.T) {
	r := newRoom(t)
	alert := r.ops.Latest().ID
	var voters sync.WaitGroup
	for i := range 8 {
		manager := r.App.NewUser(wire.NewUser{Name: fmt.Sprint("admin", i), Admin: true}).As(r.ops)
		voters.Go(func() { r.Press(fmt.Sprint("UMEMBER", i), r.up) })
		voters.Go(func() {
			if err := manager.Try(http.MethodPut, "/v1/alerts/"+alert+"/rating", wire.NewRating{Rating: domain.Down}); err != nil {
				t.Error(err)
			}
		})
	}
	r.App.Drain()
	voters.Wait()
	r.vote("UMEMBER0", r.down)
	r.expect(wire.Count{Down: 1}, "👍 More · 7 | 👎 Less · 9 | Take back my vote")

	items, _, err := r.App.Table.Scan(t.Context(), table.Key{}, math.MaxInt)
	r.App.Must(err)
	for _, item := range items {
		if strings.Contains(string(item.Data), "UMEMBER") {
			t.Errorf("%v has a member's id", item.Key)
		}
	}
}

// brokenQueues refuses every message while it is down.
type brokenQueues struct {
	queue.Queues
	down atomic.Bool
}

func (q *brokenQueues) Send(ctx context.Context, name queue.Name, messages ...queue.Message) error {
	if q.down.Load() {
		return errors.New("the queue is down")
	}
	return q.Queues.Send(ctx, name, messages...)
}

func TestAPressOutlastsAQueueAndASlackThatAreDown(t *testing.T) {
	queues := &brokenQueues{}
	r := newRoom(t, func(c *host.Config) { queues.Queues, c.Queues = c.Queues, queues })
	queues.down.Store(true)
	r.vote("U1", r.up)
	queues.down.Store(false)
	r.Responses.Reply(http.StatusServiceUnavailable, "")
	r.App.Advance(10 * time.Minute)
	if counts, tries := r.ops.Counts("").User, len(r.Responses.Requests()); counts.Up != 1 || tries != 5 {
		t.Errorf("the counts are %+v, and Slack was tried %d times", counts, tries)
	}

	r.vote("U2", r.up)
	r.Responses.Reply(http.StatusOK, "ok")
	r.App.Advance(5 * time.Second)
	r.expect(wire.Count{Up: 1}, "👍 More · 2 | 👎 Less | Take back my vote")
}

func TestAnOvertakenCountIsShownAgain(t *testing.T) {
	r := newRoom(t)
	alert := r.ops.Latest().ID
	voteMeanwhile := sync.OnceValue(func() error {
		return r.ops.Try(http.MethodPut, "/v1/alerts/"+alert+"/rating", wire.NewRating{Rating: domain.Up})
	})
	r.Responses.Answer(func(http.ResponseWriter, *http.Request) { _ = voteMeanwhile() })
	r.vote("U1", r.up)
	r.App.Must(voteMeanwhile())
	r.expect(wire.Count{Up: 1}, "👍 More · 2 | 👎 Less | Take back my vote")
}

func TestAResponseURLMustBePublic(t *testing.T) {
	r := newRoom(t)
	guarded := host.New(host.Config{
		Table: r.App.Table, Queues: r.App.Queues, Now: r.App.Now, Log: r.App.Pipeline.Jobs.Log, BaseURL: r.App.URL,
	})
	r.App.Pipeline = guarded.Pipeline
	r.vote("U1", r.up)
	r.App.Advance(time.Minute)
	if counts, got := r.ops.Counts("").User, len(r.Responses.Requests()); counts.Up != 1 || got > 0 {
		t.Errorf("the counts are %+v, and the address on loopback got %d requests", counts, got)
	}
}
