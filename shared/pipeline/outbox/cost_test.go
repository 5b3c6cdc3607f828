package outbox_test

import (
	"fmt"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/store/queue"
	"feedme/shared/wire"
)

// usage is what AWS would bill, in table units and queue messages.
type usage struct{ reads, writes, messages float64 }

// usageOfAnAlert returns the mean for one more alert, from its push until it is sent or in a digest.
func usageOfAnAlert(t *testing.T, users int, kind domain.DestinationKind, timing domain.Timing) usage {
	const alerts = 40
	a := hosttest.New(t)
	first := a.User("ada")
	inbox := first.Inbox("news")
	for i := range users {
		user := first
		if i > 0 {
			user = a.User(fmt.Sprint("user", i))
		}
		hosttest.ChangeFollowing(user, inbox, wire.SubscriptionChange{Mode: new(domain.Unfiltered), Timing: &timing})
		if kind != "" {
			hosttest.AddOutlet(user, kind)
		}
	}
	a.Drain()
	table, messages := a.Table.Usage(), a.Queues.Usage()[queue.Deliver].Received
	for i := range alerts {
		inbox.Push(wire.PushedAlert{Title: fmt.Sprint("Alert ", i)})
		a.SetClock(a.Now().Add(time.Minute))
	}
	a.SetClock(hosttest.Start.Add(20 * time.Hour)) // when the digest is due
	a.Must(a.Pipeline.Jobs.SendDue(t.Context()))
	a.Drain()
	return usage{
		reads:    (a.Table.Usage().ReadUnits - table.ReadUnits) / alerts,
		writes:   (a.Table.Usage().WriteUnits - table.WriteUnits) / alerts,
		messages: float64(a.Queues.Usage()[queue.Deliver].Received-messages) / alerts,
	}
}

// A delivery's cost is what an alert costs over what it does for users who have no destination.
func TestWhatADeliveryCosts(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		users  int
		kind   domain.DestinationKind
		timing domain.Timing
		most   usage
	}{
		{1, domain.Webhook, domain.Instant, usage{5, 3, 1}},
		{1, domain.Slack, domain.Instant, usage{6, 3, 1}},
		{1, domain.Slack, domain.Daily, usage{2, 0.3, 0.05}},
		{5, domain.Webhook, domain.Instant, usage{4.3, 3, 0.2}},
	} {
		with := usageOfAnAlert(t, c.users, c.kind, c.timing)
		without := usageOfAnAlert(t, c.users, "", c.timing)
		n := float64(c.users)
		got := usage{(with.reads - without.reads) / n, (with.writes - without.writes) / n, with.messages / n}
		t.Logf("%s, %s, %d users: %+.2f", c.kind, c.timing, c.users, got)
		const rounding = 0.001
		if got.reads > c.most.reads+rounding || got.writes > c.most.writes+rounding || got.messages > c.most.messages+rounding {
			t.Errorf("%s, %s, %d users: a delivery costs %+.2f, want at most %+v", c.kind, c.timing, c.users, got, c.most)
		}
	}
}

func TestAlertsPastTheCapWakeNoWorker(t *testing.T) {
	r := hosttest.NewReader(t, domain.Slack)
	trickle := func(alerts int) (wakes int64) {
		before := r.App.Queues.Usage()[queue.Deliver].Received
		for range alerts {
			r.Push(1)
			r.App.Advance(time.Minute)
		}
		return r.App.Queues.Usage()[queue.Deliver].Received - before
	}
	trickle(domain.DefaultDailyCap)
	if first, rest := trickle(1), trickle(20); first != 1 || rest != 0 {
		t.Errorf("past the cap, the first alert woke %d workers and the next twenty %d; want 1 and 0", first, rest)
	}
	r.Until("2026-03-03T09:00:00Z")
	digest := r.Outlet.Messages(domain.DefaultDailyCap + 1)[domain.DefaultDailyCap]
	hosttest.ExpectSaid(t, digest.Body, "Your daily digest: 21 alerts")
}
