// Package queuetest is the suite that every adapter of queue.Queues must pass.
package queuetest

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"feedme/shared/store/queue"
)

// Harness is a set of empty queues with a consumer, which the port leaves to each deployment.
type Harness struct {
	queue.Queues
	// Take receives one message without waiting.
	Take func(queue.Name) (Taken, bool)
	// Wait lets time pass.
	Wait func(time.Duration)
}

// Taken is a running message. After Fail it is due again at once.
type Taken struct {
	Body       string
	Done, Fail func()
}

// Run runs the suite, each case on queues of its own.
func Run(t *testing.T, open func(*testing.T) Harness) {
	for name, test := range map[string]func(fixture){
		"many messages":  manyMessages,
		"large messages": largeMessages,
		"any character":  anyCharacter,
		"delay":          delay,
		"groups":         groups,
		"dead letters":   deadLetters,
		"limits":         limits,
	} {
		t.Run(name, func(t *testing.T) { test(fixture{t, open(t)}) })
	}
}

type fixture struct {
	*testing.T
	Harness
}

func equal[T any](f fixture, got, want T) {
	f.Helper()
	if !reflect.DeepEqual(got, want) {
		f.Fatalf("got  %+v\nwant %+v", got, want)
	}
}

func (f fixture) send(to queue.Name, group string, bodies ...string) {
	f.Helper()
	var messages []queue.Message
	for _, body := range bodies {
		messages = append(messages, queue.Message{Body: []byte(body), Group: group})
	}
	equal(f, f.Send(f.Context(), to, messages...), nil)
}

func (f fixture) take(from queue.Name, want string) Taken {
	f.Helper()
	m, _ := f.Take(from)
	equal(f, m.Body, want)
	return m
}

func (f fixture) drain(from queue.Name) (bodies []string) {
	for m, ok := f.Take(from); ok; m, ok = f.Take(from) {
		bodies = append(bodies, m.Body)
		m.Done()
	}
	return bodies
}

func (f fixture) wantDepth(want queue.Depth) {
	f.Helper()
	depths, err := f.Depths(f.Context())
	equal(f, err, nil)
	equal(f, depths[slices.Index(queue.Names, want.Queue)], want)
}

func manyMessages(f fixture) {
	var bodies []string
	for i := range 23 {
		bodies = append(bodies, fmt.Sprint(100+i))
	}
	f.send(queue.Poll, "")
	f.send(queue.Poll, "", bodies...)
	f.wantDepth(queue.Depth{Queue: queue.Poll, Waiting: 23})
	equal(f, f.drain(queue.Classify), nil)
	equal(f, slices.Sorted(slices.Values(f.drain(queue.Poll))), bodies)
	f.wantDepth(queue.Depth{Queue: queue.Poll})

	f.send(queue.Train, "team", bodies...)
	equal(f, f.drain(queue.Train), bodies)
}

// largeMessages are together past the limit of one batch.
func largeMessages(f fixture) {
	body := `"` + strings.Repeat("x", 200<<10) + `"`
	f.send(queue.Classify, "", slices.Repeat([]string{body}, 6)...)
	equal(f, len(f.drain(queue.Classify)), 6)
}

func anyCharacter(f fixture) {
	want := "\x00\x1b\t\"\\ é 😀 \ufffd \ufffe \\\uffff <&>"
	body, err := json.Marshal(want)
	equal(f, err, nil)
	f.send(queue.Deliver, "", string(body))
	m, _ := f.Take(queue.Deliver)
	var got string
	equal(f, json.Unmarshal([]byte(m.Body), &got), nil)
	equal(f, got, want)
}

func delay(f fixture) {
	equal(f, f.Send(f.Context(), queue.Deliver,
		queue.Message{Body: []byte("1"), Delay: 1001 * time.Millisecond},
		queue.Message{Body: []byte("2"), Delay: queue.MaxDelay},
		queue.Message{Body: []byte("3"), Delay: -time.Second},
	), nil)
	running := f.take(queue.Deliver, "3")
	f.wantDepth(queue.Depth{Queue: queue.Deliver, Waiting: 2, Running: 1})
	running.Done()
	equal(f, f.drain(queue.Deliver), nil)
	f.Wait(2 * time.Second)
	equal(f, f.drain(queue.Deliver), []string{"1"})
}

func groups(f fixture) {
	f.send(queue.Train, "a", "1", "2", "2")
	first := f.take(queue.Train, "1")
	f.send(queue.Train, "b", "9")
	equal(f, f.drain(queue.Train), []string{"9"})
	first.Fail()
	f.send(queue.Train, "a", "2")
	equal(f, f.drain(queue.Train), []string{"1", "2", "2", "2"})
}

func deadLetters(f fixture) {
	for _, name := range []queue.Name{queue.Classify, queue.Train} {
		for _, body := range []string{"1", "2"} {
			f.send(name, "team", body)
			for range queue.MaxReceives {
				f.take(name, body).Fail()
			}
			equal(f, f.drain(name), nil)
		}
		f.wantDepth(queue.Depth{Queue: name, Dead: 2})
		for _, limit := range []int{1, 20, 20} { // looking uses nothing up
			letters, err := f.DeadLetters(f.Context(), name, limit)
			equal(f, err, nil)
			equal(f, len(letters), min(limit, 2))
			if l := letters[0]; l.ID == "" || l.Sent.IsZero() || l.Body != "1" && l.Body != "2" {
				f.Fatalf("incomplete dead letter %+v", l)
			}
		}
		for _, want := range []int{2, 0} {
			moved, err := f.Resend(f.Context(), name)
			equal(f, err, nil)
			equal(f, moved, want)
		}
		m, _ := f.Take(name)
		m.Fail() // its attempts start afresh
		equal(f, slices.Sorted(slices.Values(f.drain(name))), []string{"1", "2"})
		f.wantDepth(queue.Depth{Queue: name})
	}
}

func limits(f fixture) {
	body := []byte("1")
	for i, c := range []struct {
		to queue.Name
		queue.Message
	}{
		{"nowhere", queue.Message{Body: body}},
		{queue.Poll, queue.Message{}},
		{queue.Poll, queue.Message{Body: []byte(strings.Repeat("1", queue.MaxBodyBytes+1))}},
		{queue.Poll, queue.Message{Body: []byte(strings.Repeat("\uffff", queue.MaxBodyBytes/4))}}, // too long once escaped
		{queue.Poll, queue.Message{Body: body, Delay: queue.MaxDelay + 1}},
		{queue.Train, queue.Message{Body: body}},
		{queue.Train, queue.Message{Body: body, Group: "a b"}},
		{queue.Train, queue.Message{Body: body, Group: "a", Delay: time.Second}},
	} {
		err := f.Send(f.Context(), c.to, queue.Message{Body: body, Group: "a"}, c.Message)
		if !errors.Is(err, queue.ErrLimit) {
			f.Errorf("case %d: got %v, want ErrLimit", i, err)
		}
	}
	equal(f, append(f.drain(queue.Poll), f.drain(queue.Train)...), nil)
}
