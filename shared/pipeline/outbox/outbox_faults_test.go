package outbox_test

import (
	"context"
	"errors"
	"net/http"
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

// faultyOutbox fails the nth call that writes to the table or a queue, before or after it takes effect.
type faultyOutbox struct {
	countdown atomic.Int64
	after     bool
}

func (f *faultyOutbox) around(write func() error) error {
	if f.countdown.Add(-1) != 0 {
		return write()
	}
	if f.after {
		_ = write()
	}
	return errors.New("injected fault")
}

type faultyOutboxTable struct {
	table.Table
	*faultyOutbox
}

func (f faultyOutboxTable) Write(ctx context.Context, writes ...table.Write) (applied []bool, err error) {
	err = f.around(func() (err error) {
		applied, err = f.Table.Write(ctx, writes...)
		return err
	})
	return applied, err
}

type faultyOutboxQueues struct {
	queue.Queues
	*faultyOutbox
}

func (f faultyOutboxQueues) Send(ctx context.Context, to queue.Name, messages ...queue.Message) error {
	return f.around(func() error { return f.Queues.Send(ctx, to, messages...) })
}

// The roll-up fails once, waits and is sent; a digest follows. Only a fault in recording a message may repeat it.
func TestNoFaultInAWriteLosesADelivery(t *testing.T) {
	t.Parallel()
	for _, after := range []bool{false, true} {
		repeats := 0
		for n, struck := int64(1), true; struck; n++ {
			fault := &faultyOutbox{after: after}
			a := hosttest.New(t, func(c *host.Config) {
				c.Table, c.Queues = faultyOutboxTable{c.Table, fault}, faultyOutboxQueues{c.Queues, fault}
			})
			a.StepFailed = func(string, error) {}
			r := &hosttest.Reader{User: a.User("ada")}
			r.News, r.Outlet = hosttest.UnfilteredInbox(r.User, "news"), hosttest.AddOutlet(r.User, domain.Slack)
			r.Outlet.Reply(http.StatusServiceUnavailable, "")
			r.Outlet.Change(wire.DestinationChange{DailyCap: new(1)})
			r.Set(wire.SettingsChange{Digest: &domain.Digest{At: "12:04"}})
			r.Push(12)

			fault.countdown.Store(n)
			r.Outlet.Reply(http.StatusOK, "ok")
			a.Advance(2 * time.Minute)
			left := fault.countdown.Swap(0) // accepting an alert is not under test
			r.Push(2)
			fault.countdown.Store(left)
			a.Advance(10 * time.Minute)
			struck = fault.countdown.Swap(0) <= 0

			ids := map[string]bool{}
			for _, message := range r.Outlet.Accepted() {
				ids[message.Body] = true
			}
			repeats += len(r.Outlet.Accepted()) - len(ids)
			for _, d := range r.Outlet.Deliveries() {
				if d.State != domain.Sent {
					t.Fatalf("after a fault in write %d (applied: %v): %+v", n, after, d)
				}
			}
		}
		if want := map[bool]int{false: 2, true: 0}[after]; repeats != want {
			t.Errorf("faults (applied: %v) repeated %d messages, want %d", after, repeats, want)
		}
	}
}
