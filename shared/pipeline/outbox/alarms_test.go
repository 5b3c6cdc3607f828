package outbox_test

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/store/queue"
	"feedme/shared/wire"
)

var alarmTitle = regexp.MustCompile(`(Firing|Resolved): \w+`)

// heard returns the alarms' titles in the messages that an outlet took, in order.
func heard(o hosttest.Outlet) (titles []string) {
	for _, message := range o.Accepted() {
		titles = append(titles, slices.Compact(alarmTitle.FindAllString(message.Body, -1))...)
	}
	return titles
}

func expectHeard(t *testing.T, o hosttest.Outlet, want ...string) {
	t.Helper()
	if got := heard(o); !slices.Equal(got, want) {
		t.Errorf("%s heard %q, want %q", o.Name, got, want)
	}
}

// ownAlarm returns the attributes by which a script's alert is a state of an alarm.
func ownAlarm(name string) map[string]domain.Value {
	return map[string]domain.Value{"fingerprint": domain.Text(name), "state": domain.Text("changed")}
}

func makeAlarmsCritical(r *hosttest.Reader) {
	r.Do(http.MethodPost, "/v1/rules",
		wire.RuleChange{When: new("operational"), Action: new(domain.Deliver), Priority: new(domain.Critical)})
}

func TestADestinationThatWorksHearsEveryStateInOrder(t *testing.T) {
	for _, kind := range []domain.DestinationKind{domain.Webhook, domain.Slack} {
		t.Run(string(kind), func(t *testing.T) {
			r := hosttest.NewReader(t, kind)
			for _, state := range []string{"firing", "resolved", "firing", "resolved"} {
				r.PushAlarm("Db", state)
			}
			r.App.Advance(time.Minute)
			expectHeard(t, r.Outlet, "Firing: Db", "Resolved: Db", "Firing: Db", "Resolved: Db")
		})
	}
}

func TestAfterAnOutageAnAlarmEndsInItsLatestState(t *testing.T) {
	for _, kind := range []domain.DestinationKind{domain.Webhook, domain.Slack, domain.Teams} {
		for _, outage := range []time.Duration{time.Second, 3 * time.Minute} {
			t.Run(fmt.Sprint(kind, "/", outage), func(t *testing.T) {
				r := hosttest.NewReader(t, kind)
				makeAlarmsCritical(r)
				r.PushAlarm("Db", "firing")
				r.App.Advance(time.Minute)
				r.Outlet.Reply(http.StatusServiceUnavailable, "")
				r.PushAlarm("Db", "resolved")
				r.App.Advance(outage)
				r.Outlet.Reply(http.StatusOK, "ok")
				r.PushAlarm("Db", "firing")
				r.App.Advance(15 * time.Second)
				expectHeard(t, r.Outlet, "Firing: Db", "Firing: Db")

				r.App.Advance(5 * time.Minute)
				r.Outlet.Messages(2)
				hosttest.ExpectSaid(t, r.History()[1].Outcome(), "Superseded")
				hosttest.ExpectSaid(t, r.History()[1].Deliveries[0].Text, "a later state")
			})
		}
	}
}

func TestARollUpShowsEachAlarmOnceWithTheFiringFirst(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	r.Push(1) // what follows waits for the pace
	for i := range 11 {
		r.PushAlarm(fmt.Sprint("Slow", i), "firing")
		r.PushAlarm(fmt.Sprint("Slow", i), "resolved")
	}
	r.PushAlarm("Db", "resolved")
	r.PushAlarm("Db", "firing")
	r.App.Advance(time.Minute)

	rollUp := r.Outlet.Messages(2)[1].Body
	hosttest.ExpectSaid(t, rollUp, "12 new alerts")
	if got := heard(r.Outlet); got[0] != "Firing: Db" || strings.Contains(rollUp, "Firing: Slow") || strings.Contains(rollUp, "Resolved: Db") {
		t.Errorf("got %q", got)
	}
}

func TestAStateWhoseJobComesLateIsLeftOut(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	r.News.Do(http.MethodPost, "/v1/inboxes/"+r.News.ID+"/alerts", map[string]any{
		"receiver": "feedme", "alerts": []any{map[string]any{"status": "resolved", "labels": map[string]string{"alertname": "Db"}}},
	})
	lost, _ := r.App.Queues.Take(queue.Classify)
	r.App.Queues.Done(lost)
	r.PushAlarm("Db", "firing")
	r.App.Advance(6 * time.Minute)
	expectHeard(t, r.Outlet, "Firing: Db")
	if len(r.History()) != 2 {
		t.Errorf("the history has %+v", r.History())
	}
}

func TestResendingAnOldStateSendsTheLatest(t *testing.T) {
	r := hosttest.NewReader(t, domain.Webhook)
	r.PushAlarm("Db", "resolved")
	r.PushAlarm("Db", "firing")
	r.Do(http.MethodPost, r.Outlet.Path("/deliveries/"+r.History()[1].ID+"/resend"), nil)
	r.App.Drain()
	expectHeard(t, r.Outlet, "Resolved: Db", "Firing: Db", "Firing: Db")
	hosttest.ExpectSaid(t, r.History()[1].Outcome(), "Delivered")
}

func TestADigestHasOnlyTheLatestStateOfAnAlarm(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	hosttest.ChangeFollowing(r.User, r.News, wire.SubscriptionChange{Timing: new(domain.Daily)})
	r.Rule(`title == "Resolved: Mail"`, domain.Deliver)
	for _, title := range []string{"Firing: Db", "Firing: Mail", "Resolved: Db", "Resolved: Mail"} {
		_, name, _ := strings.Cut(title, ": ")
		r.News.Push(wire.PushedAlert{Title: title, Attributes: ownAlarm(name)})
		r.App.Advance(time.Second)
	}
	r.Until("2026-03-03T09:00:00Z")
	expectHeard(t, r.Outlet, "Resolved: Mail", "Resolved: Db")
}

func TestTheRestOfADigestLeavesOutAStateThatWasOvertakenMeanwhile(t *testing.T) {
	r := hosttest.NewReader(t, domain.Discord)
	r.Set(wire.SettingsChange{Digest: &domain.Digest{At: "12:01", Size: domain.MaxDigestSize}})
	hosttest.ChangeFollowing(r.User, r.News, wire.SubscriptionChange{Timing: new(domain.Daily)})
	r.Do(http.MethodPost, "/v1/rules",
		wire.RuleChange{When: new(`title startsWith "Resolved"`), Action: new(domain.Deliver), Priority: new(domain.Critical)})
	push := func(state string, n int) {
		name := fmt.Sprint("Db", n)
		r.News.Push(wire.PushedAlert{Title: state + ": " + name, Attributes: ownAlarm(name)})
		r.App.SetClock(r.App.Now().Add(time.Millisecond))
	}
	for n := range 40 {
		push("Firing", n)
	}
	r.App.Advance(time.Minute)
	r.Outlet.Messages(1)
	push("Resolved", 39)
	r.App.Advance(time.Minute)
	if got := heard(r.Outlet); !slices.Contains(got, "Resolved: Db39") || !slices.Contains(got, "Firing: Db38") || slices.Contains(got, "Firing: Db39") {
		t.Errorf("got %q", got)
	}
}
