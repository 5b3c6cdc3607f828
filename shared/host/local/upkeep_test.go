package local

import (
	"context"
	"log/slog"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"

	"feedme/shared/store/queue"
	"feedme/shared/store/table"
)

func TestTheServerSweepsAndRepeatsDeadWakes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // in which no sleep takes time
		must := func(err error) {
			if err != nil {
				t.Fatal(err)
			}
		}
		s, err := Open(t.Context(), Config{Data: t.TempDir(), Log: slog.New(slog.DiscardHandler)})
		must(err)
		ctx, stop := context.WithCancel(t.Context())
		var workers errgroup.Group
		s.startWorkers(ctx, ctx, &workers)
		defer func() {
			stop()
			must(workers.Wait())
			must(s.Close())
		}()
		wakes := func() queue.Depth {
			depths, err := s.queues.Depths(ctx)
			must(err)
			return depths[slices.Index(queue.Names, queue.Deliver)]
		}
		expiring := table.Item{Key: table.Key{Partition: "p", Sort: "s"}, Data: make([]byte, 10_000), Expires: time.Now().Add(time.Minute)}
		must(s.table.Transact(ctx, table.Write{Item: expiring}))
		must(s.queues.Send(ctx, queue.Deliver, queue.Message{Body: []byte("{}")}))

		time.Sleep(59 * time.Minute)
		if stored := s.table.Usage().StoredBytes; stored > 10_000 || wakes().Dead != 1 {
			t.Errorf("%d bytes are stored, and the queue is %+v", stored, wakes())
		}
		if time.Sleep(2 * time.Minute); wakes().Dead != 0 || wakes().Waiting != 1 {
			t.Errorf("after an hour the queue is %+v", wakes())
		}
	})
}
