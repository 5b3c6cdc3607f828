package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"feedme/shared/client"
	"feedme/shared/wire"
)

const (
	feedCount  = 500
	newEntries = feedCount * entriesPerFeed
	outageTime = 10 * time.Second
)

// load is one run: every feed gains its entries and is refreshed.
type load struct {
	subscribers int
	// outage has the webhook answer 503 for the first outageTime.
	outage bool
}

type result struct {
	took          time.Duration
	fetches, lost int
	usage
}

func (r result) rate() float64 { return newEntries / r.took.Seconds() }

func oldFeed(n int) string { return rss(n, entries("/older/", n, 1)) }

// measure times from the first of n refreshes until the last entry has reached the webhook.
func (l load) measure(ctx context.Context, w *world, n int, refresh func(i int) error) (result, error) {
	grown := make([]string, feedCount)
	for i := range grown {
		grown[i] = rss(i, append(entries(newPath, i*entriesPerFeed, entriesPerFeed), entry("/older/", i)))
	}
	w.feeds.Store(new(func(n int) string { return grown[n] }))
	w.fetches.Store(0)
	if l.outage {
		w.down.Store(true)
		time.AfterFunc(outageTime, func() { w.down.Store(false) })
	}
	start := time.Now()
	if err := each(n, refresh); err != nil {
		return result{}, err
	}
	got, last := w.await(ctx, newEntries*l.subscribers, 3*outageTime)
	return result{took: last.Sub(start), fetches: int(w.fetches.Load()), lost: newEntries*l.subscribers - got}, ctx.Err()
}

func (l load) onFeedMe(ctx context.Context) (r result, err error) {
	w := newWorld(oldFeed)
	defer w.Close()
	err = withServer(ctx, l.subscribers, func(s *server) error {
		if _, err := s.train(ctx, w); err != nil {
			return err
		}
		subscriptions := make([]wire.Subscription, feedCount*l.subscribers)
		err := each(len(subscriptions), func(i int) (err error) {
			request := wire.NewSubscription{URL: w.feedURL(i % feedCount), Backlog: new(0), SubscriptionChange: shadow}
			subscriptions[i], err = post[wire.Subscription](ctx, s.users[i/feedCount], "/v1/subscriptions", request)
			return err
		})
		if err = cmp.Or(err, s.idle(ctx)); err != nil {
			return err
		}
		before := s.usage()
		r, err = l.measure(ctx, w, feedCount, func(i int) error { // a feed is the team's, so one refresh serves all
			_, err := post[client.None](ctx, s.users[0], "/v1/subscriptions/"+subscriptions[i].ID+"/refresh", nil)
			return err
		})
		r.usage = s.usage()
		r.cpu -= before.cpu
		return err
	})
	return r, err
}

// compare runs a load n times on FeedMe and, if there is one, on Miniflux. They take turns, so that a
// busy machine slows both alike. It returns the median run of each.
func (l load) compare(ctx context.Context, n int) ([]result, error) {
	products := []func(context.Context) (result, error){l.onFeedMe}
	if os.Getenv("MINIFLUX_URL") != "" {
		products = append(products, l.onMiniflux)
	}
	results := make([][]result, len(products))
	for range n {
		for i, product := range products {
			r, err := product(ctx)
			if err != nil {
				return nil, err
			}
			results[i] = append(results[i], r)
		}
	}
	var medians []result
	for _, all := range results {
		slices.SortFunc(all, func(a, b result) int { return cmp.Compare(a.took, b.took) })
		medians = append(medians, all[n/2])
	}
	return medians, nil
}

func throughput(ctx context.Context) error {
	fmt.Printf("%d feeds each gain %d entries; the median of %d runs\n", feedCount, entriesPerFeed, *runs)
	for _, subscribers := range []int{1, 5} {
		results, err := load{subscribers: subscribers}.compare(ctx, *runs)
		if err != nil {
			return err
		}
		ours := results[0]
		fmt.Printf("  FeedMe,   subscribers %d: %5.0f entries/s, %4d fetches, %d lost, %.1f CPU s, %s\n",
			subscribers, ours.rate(), ours.fetches, ours.lost, ours.cpu.Seconds(), ours.memory())
		for _, peer := range results[1:] {
			fmt.Printf("  Miniflux, subscribers %d: %5.0f entries/s, %4d fetches, %d lost; FeedMe is %.1f times as fast\n",
				subscribers, peer.rate(), peer.fetches, peer.lost, ours.rate()/peer.rate())
		}
	}
	return nil
}

func outage(ctx context.Context) error {
	fmt.Printf("The same for one subscriber, whose webhook fails for the first %v\n", outageTime)
	results, err := load{subscribers: 1, outage: true}.compare(ctx, 1)
	for i, r := range results {
		fmt.Printf("  %-9s %d of %d lost\n", []string{"FeedMe:", "Miniflux:"}[i], r.lost, newEntries)
	}
	return err
}
