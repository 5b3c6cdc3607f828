package main

import (
	"context"
	"encoding/json"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/wire"
)

// ratingsToTrain is how many alerts each user of a trained team has rated.
const ratingsToTrain = 300

// shadow has the model decide every alert in full and then delivers it anyway, so that all can be counted.
var shadow = wire.SubscriptionChange{Mode: new(domain.Shadow)}

// inbox is one that every user follows.
type inbox struct {
	sender client.Client
	id     string
}

func (s *server) inbox(ctx context.Context) (inbox, error) {
	made, err := s.users[0].CreateInbox(ctx, wire.Named{Name: "Bench"})
	if err != nil {
		return inbox{}, err
	}
	err = each(len(s.users), func(i int) error {
		_, err := s.users[i].Subscribe(ctx, wire.NewSubscription{Source: made.ID, SubscriptionChange: shadow})
		return err
	})
	return inbox{client.Client{BaseURL: s.operator.BaseURL, Token: made.Token}, made.ID}, err
}

func (i inbox) push(ctx context.Context, alerts ...wire.PushedAlert) error {
	body, err := json.Marshal(alerts)
	if err != nil {
		return err
	}
	_, err = i.sender.Push(ctx, i.id, body)
	return err
}

// rate gives a user's thumb: each likes about half of the authors.
func (s *server) rate(ctx context.Context, user int, item domain.Item) error {
	thumb := domain.Up
	if (int(item.Author[len(item.Author)-1])+user/2)%2 == 0 {
		thumb = domain.Down
	}
	_, err := s.users[user].Rate(ctx, item.ID, wire.NewRating{Rating: thumb})
	return err
}

func (s *server) latest(ctx context.Context, n int) ([]domain.Item, error) {
	return client.List[domain.Item](ctx, s.users[0], "/v1/alerts", n)
}

// train has the first raters of the users rate alerts, in rounds, so that each model is fitted.
// It then gives those users webhooks.
func (s *server) train(ctx context.Context, w *world, raters int) (inbox, error) {
	const round = 50
	in, err := s.inbox(ctx)
	if err != nil {
		return inbox{}, err
	}
	for from := 0; from < ratingsToTrain; from += round {
		if err := s.teach(ctx, in, raters, entries("/lesson/", from, round)); err != nil {
			return inbox{}, err
		}
	}
	return in, each(raters, func(i int) error {
		hook := wire.DestinationChange{URL: new(w.hookURL(i))}
		_, err := s.users[i].CreateDestination(ctx, wire.NewDestination{DestinationChange: hook})
		return err
	})
}

func (s *server) teach(ctx context.Context, in inbox, raters int, alerts []wire.PushedAlert) error {
	if err := in.push(ctx, alerts...); err != nil {
		return err
	}
	if err := s.idle(ctx); err != nil {
		return err
	}
	items, err := s.latest(ctx, len(alerts))
	if err != nil {
		return err
	}
	err = each(len(items)*raters, func(i int) error { return s.rate(ctx, i/len(items), items[i%len(items)]) })
	if err != nil {
		return err
	}
	return s.idle(ctx)
}
