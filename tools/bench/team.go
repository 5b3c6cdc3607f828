package main

import (
	"context"
	"net/http"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/wire"
)

const lessons = 300

// shadow has the model decide every alert in full and then delivers it anyway, so that all can be counted.
var shadow = wire.SubscriptionChange{Mode: new(domain.Shadow)}

// inbox is one that every user follows.
type inbox struct {
	sender client.Client
	id     string
}

func (s *server) inbox(ctx context.Context) (inbox, error) {
	made, err := post[wire.Inbox](ctx, s.users[0], "/v1/inboxes", wire.Named{Name: "Bench"})
	if err == nil {
		err = each(len(s.users), func(i int) error {
			_, err := post[client.None](ctx, s.users[i], "/v1/subscriptions", wire.NewSubscription{Source: made.ID, SubscriptionChange: shadow})
			return err
		})
	}
	return inbox{client.Client{BaseURL: s.operator.BaseURL, Token: made.Token}, made.ID}, err
}

func (i inbox) push(ctx context.Context, alerts ...wire.PushedAlert) error {
	_, err := post[client.None](ctx, i.sender, "/v1/inboxes/"+i.id+"/alerts", alerts)
	return err
}

// rate gives a user's thumb: each likes about half of the authors.
func (s *server) rate(ctx context.Context, user int, item domain.Item) error {
	thumb := domain.Up
	if (int(item.Author[len(item.Author)-1])+user/2)%2 == 0 {
		thumb = domain.Down
	}
	_, err := client.Call[client.None](ctx, s.users[user], http.MethodPut, "/v1/alerts/"+item.ID+"/rating", wire.NewRating{Rating: thumb})
	return err
}

// train has every user rate alerts, in rounds, so that each model is fitted, and then gives them webhooks.
func (s *server) train(ctx context.Context, w *world) (inbox, error) {
	const round = 50
	in, err := s.inbox(ctx)
	for from := 0; from < lessons && err == nil; from += round {
		err = s.teach(ctx, in, entries("/lesson/", from, round))
	}
	if err != nil {
		return in, err
	}
	return in, each(len(s.users), func(i int) error {
		hook := wire.DestinationChange{URL: new(w.hookURL(i))}
		_, err := post[client.None](ctx, s.users[i], "/v1/destinations", wire.NewDestination{DestinationChange: hook})
		return err
	})
}

func (s *server) teach(ctx context.Context, in inbox, alerts []wire.PushedAlert) error {
	if err := in.push(ctx, alerts...); err != nil {
		return err
	}
	if err := s.idle(ctx); err != nil {
		return err
	}
	items, err := client.List[domain.Item](ctx, s.users[0], "/v1/alerts", len(alerts))
	if err == nil {
		err = each(len(items)*len(s.users), func(i int) error { return s.rate(ctx, i/len(items), items[i%len(items)]) })
	}
	if err != nil {
		return err
	}
	return s.idle(ctx)
}
