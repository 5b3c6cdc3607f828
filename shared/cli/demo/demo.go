// Package demo shows the whole loop with no network: a sample feed on loopback is polled, filtered and
// delivered to a loopback webhook, where a scripted reader rates it.
package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"feedme/shared/domain"
	"feedme/shared/notify/link"
	"feedme/shared/service"
	"feedme/shared/service/auth"
	"feedme/shared/wire"
)

// User is the name of the scripted reader.
const User = "reader"

// The feed grows in rounds. The reader rates all but the last, which shows what was learned.
const (
	ratedRounds = 4
	roundSize   = 12
	lastRound   = 6
)

// Demo is a scripted reader with a feed and a webhook.
type Demo struct {
	service *service.Service
	user    domain.User
	feed    sample
	server  http.Server
	url     string

	mu    sync.Mutex
	inbox []delivered
}

type delivered struct {
	domain.Item
	Links link.Links `json:"links"`
}

// Start puts the feed and the webhook on loopback, for a deployment that is serving.
func Start(ctx context.Context, s *service.Service) (*Demo, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	d := &Demo{service: s, url: "http://" + listener.Addr().String()}
	d.feed.began = time.Now().UTC().Add(-time.Hour)
	mux := http.NewServeMux()
	mux.Handle("GET /feed.json", &d.feed)
	mux.HandleFunc("POST /hook", d.receive)
	d.server.Handler = mux
	d.server.ReadHeaderTimeout = 10 * time.Second
	go func() { _ = d.server.Serve(listener) }() // until Close; a failure shows as a feed that cannot be read
	return d, nil
}

// Close stops the feed and the webhook.
func (d *Demo) Close() error { return d.server.Close() }

func (d *Demo) receive(_ http.ResponseWriter, r *http.Request) {
	var event struct{ Data delivered }
	if json.NewDecoder(r.Body).Decode(&event) == nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.inbox = append(d.inbox, event.Data)
	}
}

// Run plays the script, and tells out what happens.
func (d *Demo) Run(ctx context.Context, out io.Writer) error {
	subscription, err := d.setUp(ctx)
	if err != nil {
		return err
	}
	fmt.Fprint(out, "The feed and its reader are a made-up sample; the pipeline is the real one.\n\n")
	for round := 1; round <= ratedRounds; round++ {
		received, err := d.publish(ctx, subscription, roundSize)
		if err != nil {
			return err
		}
		liked, err := d.rate(ctx, received)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "Poll %d: %d new, %2d delivered. The reader gives %d thumbs up and %d down.\n",
			round, roundSize, len(received), liked, len(received)-liked)
	}
	received, err := d.publish(ctx, subscription, lastRound)
	if err != nil {
		return err
	}
	history, err := d.service.History.Search(ctx, d.user, wire.HistoryFilter{}, wire.Paging{Limit: lastRound})
	fmt.Fprintf(out, "Poll %d: %d new, %d delivered:\n\n", ratedRounds+1, lastRound, len(received))
	for _, item := range slices.Backward(history.Items) {
		fmt.Fprintf(out, "  %-8s %s\n  %-8s %s\n", item.Verdict, item.Title, "", item.Reason.Text)
	}
	return err
}

// setUp makes the reader, with a webhook and a subscription, whose id it returns.
func (d *Demo) setUp(ctx context.Context) (string, error) {
	s := d.service
	user, err := s.Accounts.CreateUser(ctx, auth.Caller{Operator: true}, wire.NewUser{Name: User, Admin: true})
	if err != nil {
		return "", err
	}
	caller, err := s.Auth.Authenticate(ctx, user.Token, domain.APIToken)
	if err != nil {
		return "", err
	}
	d.user = caller.User
	hook := wire.DestinationChange{Name: new("Sample webhook"), URL: new(d.url + "/hook")}
	if _, err := s.Destinations.Create(ctx, d.user, wire.NewDestination{DestinationChange: hook}); err != nil {
		return "", err
	}
	topics := wire.SubscriptionChange{Topics: &[]string{"Engineering"}}
	request := wire.NewSubscription{URL: d.url + "/feed.json", SubscriptionChange: topics}
	subscription, err := s.Feeds.Subscribe(ctx, d.user, request)
	return subscription.ID, err
}

// publish adds n entries to the feed, has it polled, and returns what reached the webhook.
func (d *Demo) publish(ctx context.Context, subscription string, n int64) ([]delivered, error) {
	d.feed.published.Add(n)
	if _, err := d.service.Feeds.Refresh(ctx, d.user, subscription); err != nil {
		return nil, err
	}
	err := d.settle(ctx)
	d.mu.Lock()
	defer d.mu.Unlock()
	received := d.inbox
	d.inbox = nil
	return received, err
}

// rate presses each alert's signed link, as a reader in chat would, and returns how many were liked.
func (d *Demo) rate(ctx context.Context, alerts []delivered) (liked int, err error) {
	for _, alert := range alerts {
		thumb := alert.Links.Down
		if wanted(alert.Author) {
			thumb = alert.Links.Up
			liked++
		}
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, thumb, nil)
		if err != nil {
			return 0, err
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return 0, err
		}
		if err := response.Body.Close(); err != nil || response.StatusCode >= http.StatusBadRequest {
			return 0, fmt.Errorf("a rating link answered %s", response.Status)
		}
	}
	return liked, d.settle(ctx)
}

// settle waits until the queues are empty.
func (d *Demo) settle(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for tick := time.Tick(time.Millisecond); ctx.Err() == nil; <-tick {
		depths, err := d.service.Operator.Depths(ctx)
		if err != nil || !slices.ContainsFunc(depths, func(q wire.Depth) bool { return q.Waiting+q.Running > 0 }) {
			return err
		}
	}
	return fmt.Errorf("waiting for the pipeline: %w", ctx.Err())
}
