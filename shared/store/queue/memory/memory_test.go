package memory_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"feedme/shared/store/queue"
	"feedme/shared/store/queue/memory"
	"feedme/shared/store/queue/queuetest"
)

func send(t *testing.T, q *memory.Queues, to queue.Name, messages ...queue.Message) {
	t.Helper()
	if err := q.Send(t.Context(), to, messages...); err != nil {
		t.Fatal(err)
	}
}

func delayed(body string, delay time.Duration) queue.Message {
	return queue.Message{Body: []byte(body), Delay: delay}
}

// takeAll starts all that may run in the classify queue, and finishes nothing.
func takeAll(q *memory.Queues) (bodies []string) {
	for r, ok := q.Take(queue.Classify); ok; r, ok = q.Take(queue.Classify) {
		bodies = append(bodies, string(r.Body))
	}
	return bodies
}

func TestConformance(t *testing.T) {
	queuetest.Run(t, func(*testing.T) queuetest.Harness {
		now := time.Unix(2e9, 0)
		q := memory.New(func() time.Time { return now })
		wait := func(d time.Duration) { now = now.Add(d) }
		return queuetest.Harness{Queues: q, Wait: wait, Take: func(name queue.Name) (queuetest.Taken, bool) {
			r, ok := q.Take(name)
			return queuetest.Taken{
				Body: string(r.Body),
				Done: func() { q.Done(r) },
				Fail: func() { q.Fail(r); wait(5 * time.Minute) },
			}, ok
		}}
	})
}

func TestFailuresBackOff(t *testing.T) {
	now := time.Unix(2e9, 0)
	q := memory.New(func() time.Time { return now })
	send(t, q, queue.Poll, delayed("1", 0))
	var waits []float64
	for due, ok := q.NextDue(); ok; due, ok = q.NextDue() {
		waits = append(waits, due.Sub(now).Seconds())
		now = due
		r, _ := q.Take(queue.Poll)
		q.Fail(r)
	}
	if want := []float64{0, 1, 6, 36, 216}; !slices.Equal(waits, want) {
		t.Errorf("waited %v seconds, want %v", waits, want)
	}
	if got, want := q.Usage()[queue.Poll], (memory.Usage{Requests: 1 + 5, Received: 5}); got != want {
		t.Errorf("usage %+v, want %+v", got, want)
	}
}

func flood(group string, lanes int) (messages []queue.Message) {
	for i := range 1000 {
		messages = append(messages, queue.Message{Body: []byte(group), Group: group, Lane: fmt.Sprint(i % lanes)})
	}
	return messages
}

func TestAFloodLeavesWorkersForOthers(t *testing.T) {
	for name, c := range map[string]struct {
		floodedLanes int
		other        queue.Message
	}{
		"another team":    {100, queue.Message{Group: "quiet"}},
		"another source":  {1, queue.Message{Group: "loud", Lane: "quiet"}},
		"an urgent alert": {100, queue.Message{Group: "loud", Lane: "0", Urgent: true}},
	} {
		q := memory.New(time.Now)
		send(t, q, queue.Classify, flood("loud", c.floodedLanes)...)
		takeAll(q)
		c.other.Body = []byte("other")
		send(t, q, queue.Classify, c.other)
		if bodies := takeAll(q); !slices.Equal(bodies, []string{"other"}) {
			t.Errorf("%s: started %v", name, bodies)
		}
	}
}

func TestSlowWorkLeavesWorkersForOrdinaryWork(t *testing.T) {
	q := memory.New(time.Now)
	slow := flood("loud", 100)
	for i := range slow {
		slow[i].Slow = true
	}
	send(t, q, queue.Classify, slow...)
	takeAll(q)
	send(t, q, queue.Classify, queue.Message{Body: []byte("other"), Group: "loud", Lane: "0"})
	if bodies := takeAll(q); !slices.Equal(bodies, []string{"other"}) {
		t.Errorf("started %v", bodies)
	}
}

func TestTeamsTakeTurnsBehindWhatIsUrgent(t *testing.T) {
	q := memory.New(time.Now)
	send(t, q, queue.Classify, slices.Concat(flood("a", 5), flood("b", 1))...)
	send(t, q, queue.Classify, queue.Message{Body: []byte("!"), Group: "c", Urgent: true})
	order := ""
	for r, ok := q.Take(queue.Classify); ok; r, ok = q.Take(queue.Classify) {
		order += string(r.Body)
		q.Done(r)
	}
	if len(order) != 2001 || order[:7] != "!ababab" {
		t.Errorf("%d messages ran, starting with %s", len(order), order[:7])
	}
}

func TestReceiveWakesOnTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := memory.New(time.Now)
		start := time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		woke := make(chan time.Duration, 10)
		go func() {
			for ctx.Err() == nil {
				_, _ = q.Receive(ctx, queue.Deliver)
				woke <- time.Since(start)
			}
		}()
		synctest.Wait()
		send(t, q, queue.Deliver, delayed("1", 9*time.Second))
		synctest.Wait()
		send(t, q, queue.Deliver, delayed("2", 0), delayed("3", 0), delayed("4", time.Millisecond))
		for _, want := range []time.Duration{0, 0, time.Second, 9 * time.Second, time.Hour} {
			if got := <-woke; got != want {
				t.Errorf("woke after %v, want %v", got, want)
			}
		}
	})
}
