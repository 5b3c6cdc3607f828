package filter

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"feedme/shared/domain"
)

// history builds a user's decisions, newest first.
type history struct {
	decisions []domain.Decision
	age       time.Duration
}

// add appends n scored decisions, each older than the last by a step.
func (h *history) add(n int, source string, verdict domain.Verdict, step time.Duration) {
	for range n {
		h.age += step
		arrived := time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC).Add(-h.age)
		h.decisions = append(h.decisions, domain.Decision{
			Alert: domain.AlertID(arrived, 0, source), Source: source, Verdict: verdict, Assessment: &domain.Assessment{},
		})
	}
}

func bySource(stream Stream) map[string]int {
	counts := map[string]int{}
	for _, d := range stream.Decisions {
		counts[d.Source]++
	}
	return counts
}

func TestBacklogFillsOnlyTheRoomThatNewAlertsLeave(t *testing.T) {
	var h history
	h.add(StreamSize, "archive", domain.Backlog, time.Second)
	h.add(100, "news", domain.Hold, time.Second)
	unscored := slices.Repeat([]domain.Decision{{Source: "ruled", Verdict: domain.Deliver}}, 50)
	stream, enough := SampleStream(append(unscored, h.decisions...))
	if counts := bySource(stream); enough || counts["news"] != 100 || counts["archive"] != StreamSize-100 {
		t.Errorf("enough is %v, with %v", enough, counts)
	}
}

func TestTheStreamOfAnImportHasEveryFeed(t *testing.T) {
	var h history
	h.add(2000, "a long archive", domain.Backlog, time.Millisecond)
	for feed := range 249 {
		h.add(25, fmt.Sprint(feed), domain.Backlog, time.Millisecond)
	}
	stream, _ := SampleStream(h.decisions)
	if counts := bySource(stream); len(counts) != 250 || counts["a long archive"] > 2 || len(stream.Decisions) != StreamSize {
		t.Errorf("%d alerts of %d feeds", len(stream.Decisions), len(counts))
	}
}

func TestABurstHasItsShareOfADay(t *testing.T) {
	var h history
	h.add(400, "burst", domain.Deliver, time.Millisecond)
	h.add(400, "steady", domain.Deliver, 24*time.Hour/400)
	h.add(50, "yesterday", domain.Deliver, time.Minute)
	stream, enough := SampleStream(h.decisions)
	if counts := bySource(stream); !enough || counts["burst"] < 120 || counts["steady"] < 120 || counts["yesterday"] > 0 {
		t.Errorf("enough is %v, with %v", enough, counts)
	}
}

func TestAModelFittedEarlyInAnImportIsOutgrownByTheRest(t *testing.T) {
	f := Freshness{Fit: domain.Fit{Examples: 10, Stream: StreamSize, StreamFull: true}}
	var h history
	h.add(StreamSize, "first", domain.Backlog, time.Millisecond)
	looks := 0
	for feed := range 300 {
		h.add(25, fmt.Sprint(feed), domain.Backlog, time.Millisecond)
		if !f.MayBeOutgrownBy(25, h.decisions[len(h.decisions)-1].Alert) {
			continue
		}
		looks++
		if stream, _ := SampleStream(h.decisions); f.Outgrown(stream) {
			f.Fit.Stream = stream.DrawnFrom
		}
	}
	if f.Fit.Stream < len(h.decisions)*2/3 || looks > 100 {
		t.Errorf("after %d looks, the last fit drew from %d of %d", looks, f.Fit.Stream, len(h.decisions))
	}
}
