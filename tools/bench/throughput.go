package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"feedme/shared/wire"
)

const (
	feedCount = 500
	// feedsWithMeaning is fewer, since encoding is far slower than all the rest.
	feedsWithMeaning = 25
	outageTime       = 10 * time.Second
)

// load is one run: every feed gains its entries and is refreshed.
type load struct {
	feeds, subscribers int
	// meaning leaves the sentence model on, as it is by default.
	meaning bool
	// outage has the webhook answer 503 for the first outageTime.
	outage bool
}

func (l load) entries() int { return l.feeds * entriesPerFeed }

type result struct {
	took                   time.Duration
	entries, fetches, lost int
	usage
}

func (r result) rate() float64 { return float64(r.entries) / r.took.Seconds() }

func oldFeed(n int) string { return rss(n, entries("/older/", n, 1)) }

// measure times from the first of n refreshes until the last entry has reached the webhook.
func (l load) measure(ctx context.Context, w *world, n int, refresh func(i int) error) (result, error) {
	grown := make([]string, l.feeds)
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
	want := l.entries() * l.subscribers
	got, last := w.await(ctx, want, 3*outageTime)
	return result{took: last.Sub(start), entries: l.entries(), fetches: int(w.fetches.Load()), lost: want - got}, ctx.Err()
}

func (l load) onFeedMe(ctx context.Context) (result, error) { return l.onBinary(ctx, *binary) }

func (l load) onReleased(ctx context.Context) (result, error) { return l.onBinary(ctx, *released) }

func (l load) onBinary(ctx context.Context, path string) (r result, err error) {
	w := newWorld(oldFeed)
	defer w.Close()
	err = withServer(ctx, setup{users: l.subscribers, meaningOff: !l.meaning, binary: path}, func(s *server) error {
		if _, err := s.train(ctx, w, l.subscribers); err != nil {
			return err
		}
		subscriptions := make([]wire.Subscription, l.feeds*l.subscribers)
		err := each(len(subscriptions), func(i int) (err error) {
			request := wire.NewSubscription{URL: w.feedURL(i % l.feeds), Backlog: new(0), SubscriptionChange: shadow}
			subscriptions[i], err = s.users[i/l.feeds].Subscribe(ctx, request)
			return err
		})
		if err = cmp.Or(err, s.idle(ctx)); err != nil {
			return err
		}
		before := s.usage()
		r, err = l.measure(ctx, w, l.feeds, func(i int) error { // a feed is the team's, so one refresh serves all
			_, err := s.users[0].Refresh(ctx, subscriptions[i].ID)
			return err
		})
		r.usage = s.usage()
		r.cpu -= before.cpu
		return err
	})
	return r, err
}

// compare runs a load n times on FeedMe and on its peer, if that is given: Miniflux, or with the sentence model
// another release. They take turns, so that a busy machine slows both alike. It returns the median run of each.
func (l load) compare(ctx context.Context, n int) ([]result, error) {
	products := []func(context.Context) (result, error){l.onFeedMe}
	switch {
	case l.meaning && *released != "":
		products = append(products, l.onReleased)
	case !l.meaning && os.Getenv("MINIFLUX_URL") != "":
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
	fmt.Printf("%d feeds each gain %d entries, with meaning off; the median of %d runs\n", feedCount, entriesPerFeed, *runs)
	for _, subscribers := range []int{1, 5} {
		results, err := load{feeds: feedCount, subscribers: subscribers}.compare(ctx, *runs)
		if err != nil {
			return err
		}
		ours := results[0]
		ours.print(subscribers)
		for _, peer := range results[1:] {
			fmt.Printf("  Miniflux, subscribers %d: %5.0f entries/s, %4d fetches, %d lost; FeedMe is %.1f times as fast\n",
				subscribers, peer.rate(), peer.fetches, peer.lost, ours.rate()/peer.rate())
		}
	}
	return nil
}

func defaultThroughput(ctx context.Context) error {
	fmt.Printf("%d feeds each gain %d entries, with the sentence model; the median of %d runs\n", feedsWithMeaning, entriesPerFeed, *runs)
	for _, subscribers := range []int{1, 5} {
		results, err := load{feeds: feedsWithMeaning, subscribers: subscribers, meaning: true}.compare(ctx, *runs)
		if err != nil {
			return err
		}
		ours := results[0]
		ours.print(subscribers)
		for _, peer := range results[1:] {
			fmt.Printf("  Released, subscribers %d: %5.0f entries/s, %4d fetches, %d lost, %.1f CPU s; FeedMe is %.2f times as fast\n",
				subscribers, peer.rate(), peer.fetches, peer.lost, peer.cpu.Seconds(), ours.rate()/peer.rate())
		}
	}
	return nil
}

func (r result) print(subscribers int) {
	fmt.Printf("  FeedMe,   subscribers %d: %5.0f entries/s, %4d fetches, %d lost, %.1f CPU s, %s\n",
		subscribers, r.rate(), r.fetches, r.lost, r.cpu.Seconds(), r.memory())
}

func outage(ctx context.Context) error {
	fmt.Printf("One subscriber with meaning off, whose webhook fails for the first %v\n", outageTime)
	results, err := load{feeds: feedCount, subscribers: 1, outage: true}.compare(ctx, 1)
	for i, r := range results {
		fmt.Printf("  %-9s %d of %d lost\n", []string{"FeedMe:", "Miniflux:"}[i], r.lost, r.entries)
	}
	return err
}
