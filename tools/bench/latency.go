package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"feedme/shared/wire"

	"golang.org/x/sync/errgroup"
)

// paced starts n calls at a fixed rate, whether or not earlier ones have finished, so that a stall
// counts against every call that it delays. It returns when each began and how long each took.
func paced(n, perSecond int, call func(i int) error) (starts []time.Time, took []time.Duration, err error) {
	starts = make([]time.Time, n)
	took = make([]time.Duration, n)
	var calls errgroup.Group
	first := time.Now()
	for i := range n {
		starts[i] = first.Add(time.Duration(i) * time.Second / time.Duration(perSecond))
		time.Sleep(time.Until(starts[i]))
		calls.Go(func() error {
			defer func() { took[i] = time.Since(starts[i]) }()
			return call(i)
		})
	}
	return starts, took, calls.Wait()
}

func printSpread(what string, took []time.Duration) {
	slices.Sort(took)
	ms := func(percent int) float64 { return took[len(took)*percent/100].Seconds() * 1000 }
	fmt.Printf("  %-42s median %5.1f ms, p99 %5.1f ms\n", what+":", ms(50), ms(99))
}

func latency(ctx context.Context) error {
	fmt.Println("Latency with meaning off, for a trained team of 5")
	if err := measureLatency(ctx, setup{users: 5, meaningOff: true}, 100); err != nil {
		return err
	}
	fmt.Println("Latency by default, for a trained team of 12")
	return measureLatency(ctx, setup{users: 12}, 10)
}

func measureLatency(ctx context.Context, how setup, pushesPerSecond int) error {
	w := newWorld(oldFeed)
	defer w.Close()
	return withServer(ctx, how, func(s *server) error {
		in, err := s.train(ctx, w, how.users)
		if err != nil {
			return err
		}
		if err := s.timePushes(ctx, w, in, pushesPerSecond); err != nil {
			return err
		}
		if err := s.timePage(ctx, w); err != nil {
			return err
		}
		return s.timeRatings(ctx)
	})
}

func (s *server) timePushes(ctx context.Context, w *world, in inbox, perSecond int) error {
	const seconds = 20
	alerts := entries(newPath, 0, seconds*perSecond)
	starts, _, err := paced(len(alerts), perSecond, func(i int) error { return in.push(ctx, alerts[i]) })
	if err != nil {
		return err
	}
	want := len(alerts) * len(s.users)
	if got, _ := w.await(ctx, want, outageTime); got < want {
		return fmt.Errorf("only %d of %d deliveries arrived", got, want)
	}
	var took []time.Duration
	for delivery, arrived := range w.arrivals {
		took = append(took, arrived.Sub(starts[delivery.entry]))
	}
	printSpread(fmt.Sprintf("push to webhook, at %d alerts/s", perSecond), took)
	return nil
}

// timePage has a feed that everyone follows gain a page of abstracts, each too long for the sentence model.
func (s *server) timePage(ctx context.Context, w *world) error {
	const abstracts = 100
	var sub wire.Subscription
	for _, user := range s.users {
		var err error
		sub, err = user.Subscribe(ctx, wire.NewSubscription{URL: w.feedURL(0), Backlog: new(0), SubscriptionChange: shadow})
		if err != nil {
			return err
		}
	}
	if err := s.idle(ctx); err != nil {
		return err
	}
	page := entries("/abstract/", 0, abstracts)
	for i := range page {
		page[i].Summary += entry("/abstract/more/", i).Summary
	}
	w.feeds.Store(new(func(int) string { return rss(0, page) }))
	start := time.Now()
	if _, err := s.users[len(s.users)-1].Refresh(ctx, sub.ID); err != nil {
		return err
	}
	if err := s.idle(ctx); err != nil {
		return err
	}
	fmt.Printf("  %-42s %.1f s\n", "100 abstracts, decided and delivered:", time.Since(start).Seconds())
	return nil
}

func (s *server) timeRatings(ctx context.Context) error {
	const ratings, perSecond = 300, 20
	items, err := s.latest(ctx, ratings)
	if err != nil {
		return err
	}
	_, took, err := paced(ratings, perSecond, func(i int) error { return s.rate(ctx, i%len(s.users), items[i]) })
	if err != nil {
		return err
	}
	printSpread(fmt.Sprintf("a rating, at %d a second", perSecond), took)
	return nil
}
