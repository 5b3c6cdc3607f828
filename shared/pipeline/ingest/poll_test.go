package ingest

import (
	"context"
	"encoding/json"
	"slices"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/pipeline/jobs"
	"feedme/shared/store/queue"
)

type sentMessages []queue.Message

func (s *sentMessages) Send(_ context.Context, _ queue.Name, messages ...queue.Message) error {
	*s = append(*s, messages...)
	return nil
}

func TestABusyPollIsPutOffUntilItsNextTurnIsNear(t *testing.T) {
	for minutes, want := range map[int][]time.Duration{1: {3, 6, 12, 24}, 1440: {3, 6, 12, 24, 48, 96, 192}} {
		var sent sentMessages
		step := &Step{Jobs: &jobs.Dispatcher{Queues: &sent}}
		busy := []domain.Source{{Team: "t", ID: "a", Kind: domain.Feed, Interval: minutes}}
		var job domain.Job
		var seconds []time.Duration
		for range 20 {
			sent = nil
			if err := step.retryBusy(t.Context(), job, busy); err != nil || len(sent) == 0 {
				break
			}
			seconds = append(seconds, sent[0].Delay/time.Second)
			if err := json.Unmarshal(sent[0].Body, &job); err != nil {
				t.Fatal(err)
			}
		}
		if !slices.Equal(seconds, want) {
			t.Errorf("a feed polled every %d minutes was put off by %d seconds", minutes, seconds)
		}
	}
}
