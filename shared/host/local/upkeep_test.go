package local

import (
	"context"
	"log/slog"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"feedme/shared/store/table"
)

// These tests run in bubbles, in which no sleep takes time.

func TestTheServerSweepsWhatHasExpired(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, err := Open(t.Context(), Config{Data: t.TempDir(), Log: slog.New(slog.DiscardHandler)})
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
		ctx, stop := context.WithCancel(t.Context())
		var running sync.WaitGroup
		s.startWorkers(ctx, ctx, &running)
		defer running.Wait()
		defer stop()

		expiring := table.Item{
			Key:     table.Key{Partition: "p", Sort: "s"},
			Data:    make([]byte, 10_000),
			Expires: time.Now().Add(time.Minute),
		}
		if err := s.table.Transact(ctx, table.Write{Item: expiring}); err != nil {
			t.Fatal(err)
		}
		time.Sleep(sweepPeriod + time.Minute)
		if stored := s.table.Usage().StoredBytes; stored > 10_000 {
			t.Errorf("%d bytes are stored", stored)
		}
	})
}

func TestAStopWaitsUnderTenSecondsForWorkThatIgnoresIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var running sync.WaitGroup
		running.Go(func() { time.Sleep(time.Hour) })
		defer running.Wait()
		work, cancel := context.WithCancel(t.Context())
		began := time.Now()
		ended := windDown(&running, cancel)
		if ended || work.Err() == nil || time.Since(began) > 9*time.Second {
			t.Errorf("after %v: ended %v, work %v", time.Since(began), ended, work.Err())
		}
	})
}
