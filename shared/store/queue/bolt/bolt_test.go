package bolt_test

import (
	"context"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"feedme/shared/store/queue"
	"feedme/shared/store/queue/bolt"
	"feedme/shared/store/queue/queuetest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string, now func() time.Time) *bolt.Queues {
	q, err := bolt.Open(filepath.Join(dir, "queues.db"), now, bolt.Options{NoSync: true})
	must(t, err)
	t.Cleanup(func() { must(t, q.Close()) })
	return q
}

func message(body string, delay time.Duration) queue.Message {
	return queue.Message{Body: []byte(body), Delay: delay, Group: "g"}
}

func TestConformance(t *testing.T) {
	queuetest.Run(t, func(t *testing.T) queuetest.Harness {
		now := time.Unix(2e9, 0)
		q := open(t, t.TempDir(), func() time.Time { return now })
		wait := func(d time.Duration) { now = now.Add(d) }
		return queuetest.Harness{Queues: q, Wait: wait, Take: func(name queue.Name) (queuetest.Taken, bool) {
			r, ok := q.Take(name)
			return queuetest.Taken{
				Body: string(r.Body),
				Done: func() { q.Done(r) },
				Fail: func() { must(t, q.Fail(r)); wait(5 * time.Minute) },
			}, ok
		}}
	})
}

func TestFailuresBackOff(t *testing.T) {
	now := time.Unix(2e9, 0)
	q := open(t, t.TempDir(), func() time.Time { return now })
	must(t, q.Send(t.Context(), queue.Poll, message("1", 0)))
	var waits []float64
	for due, ok := q.NextDue(); ok; due, ok = q.NextDue() {
		waits, now = append(waits, due.Sub(now).Seconds()), due
		r, _ := q.Take(queue.Poll)
		must(t, q.Fail(r))
	}
	if want := []float64{0, 1, 6, 36, 216}; !slices.Equal(waits, want) {
		t.Errorf("waited %v seconds, want %v", waits, want)
	}
	if got, want := q.Usage()[queue.Poll], (bolt.Usage{Requests: 1 + 5, Received: 5}); got != want {
		t.Errorf("usage %+v, want %+v", got, want)
	}
}

func TestRestartKeepsOrderDelaysAndFailuresButForgetsWhatWasRunning(t *testing.T) {
	dir, now := t.TempDir(), time.Unix(2e9, 0)
	clock := func() time.Time { return now }
	q := open(t, dir, clock)
	must(t, q.Send(t.Context(), queue.Train, message("1", 0), message("2", 0), message("3", 0)))
	must(t, q.Send(t.Context(), queue.Poll, message("4", time.Minute)))
	r, _ := q.Take(queue.Train)
	q.Done(r)
	r, _ = q.Take(queue.Train)
	must(t, q.Fail(r))
	for range 2 * queue.MaxReceives {
		must(t, q.Close())
		q = open(t, dir, clock)
		if r, _ := q.Take(queue.Train); string(r.Body) != "2" || r.Attempt != 2 {
			t.Fatalf("got %s on attempt %d, want 2 on attempt 2", r.Body, r.Attempt)
		}
		if due, _ := q.NextDue(); due.Sub(now) != time.Minute {
			t.Fatalf("next due in %v, want a minute", due.Sub(now))
		}
	}
}

func TestReceiveWakesOnTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, start := open(t, t.TempDir(), time.Now), time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		woke := make(chan time.Duration)
		for range 6 {
			go func() {
				_, _ = q.Receive(ctx, queue.Deliver)
				woke <- time.Since(start)
			}()
		}
		synctest.Wait()
		must(t, q.Send(ctx, queue.Deliver, message("1", 9*time.Second)))
		synctest.Wait()
		must(t, q.Send(ctx, queue.Deliver, message("2", 0), message("3", 0), message("4", time.Millisecond), message("5", time.Second)))
		for _, want := range []time.Duration{0, 0, time.Second, time.Second, 9 * time.Second, time.Hour} {
			if got := <-woke; got != want {
				t.Errorf("a worker woke after %v, want %v", got, want)
			}
		}
	})
}
