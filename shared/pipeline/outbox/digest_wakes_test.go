package outbox_test

import (
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/store/queue"
)

func TestAlertsThatJoinAWaitingDigestWakeNoWorker(t *testing.T) {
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
	r.App.Advance(24 * time.Hour)
	hosttest.ExpectSaid(t, r.Outlet.Messages(domain.DefaultDailyCap + 1)[domain.DefaultDailyCap].Body, "Your daily digest: 21 alerts")
}
