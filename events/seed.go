// Package events has a sample event for each Lambda function, and the data that the samples refer to.
//
// On a table that Seed has filled, each sample does its step's real work, in any order:
//
//	schedule  sends the feed to be polled
//	poll      finds the feed's entry, and sends it to be decided
//	classify  decides an alert
//	deliver   sends another, which is decided already, to a desktop
//	train     records a thumbs-up for that one
//	api       makes a link that signs the user in
package events

import (
	"context"
	"errors"
	"fmt"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host"
	"feedme/shared/service/auth"
	"feedme/shared/store"
)

// The ids in the samples. An alert's id holds its arrival, and the history forgets the deliveries of old alerts,
// so these arrive in 2099.
const (
	UserID        = "sample"
	feedID        = "sample-feed"
	destinationID = "sample-desktop"
	decidedID     = "0esxa4nc00000example"
	undecidedID   = "0esxa4nc00002example"
)

// Feed is what the feed's address must serve.
const Feed = `<rss version="2.0"><channel><title>Samples</title>
<item><guid>1</guid><title>An entry for poll to find</title></item>
</channel></rss>`

// Seed adds the user admin, who follows a feed and has two alerts. It does nothing a second time.
func Seed(ctx context.Context, app *host.App, feedURL string) error {
	_, err := app.Store.User(ctx, domain.DefaultTeam, UserID)
	if !errors.Is(err, domain.ErrNotFound) {
		return err
	}
	// The default team is made when it is first asked for.
	if _, err := app.Service.Accounts.Team(ctx, auth.Caller{Operator: true}, ""); err != nil {
		return fmt.Errorf("making the team: %w", err)
	}
	if err := addUser(ctx, app.Store); err != nil {
		return fmt.Errorf("adding the user: %w", err)
	}
	if err := addFeed(ctx, app.Store, feedURL); err != nil {
		return fmt.Errorf("adding the feed: %w", err)
	}
	if err := addAlerts(ctx, app); err != nil {
		return fmt.Errorf("adding the alerts: %w", err)
	}
	return nil
}

func addUser(ctx context.Context, records *store.Store) error {
	desktop := domain.Destination{ID: destinationID, Kind: domain.Desktop, Name: "Desktop", LinkKey: domain.RandomID(32)}
	_, err := records.CreateUser(ctx, domain.User{
		Team:         domain.DefaultTeam,
		ID:           UserID,
		Name:         "admin",
		Admin:        true,
		Created:      time.Now().UTC(),
		Settings:     domain.DefaultSettings(),
		Destinations: []domain.Destination{desktop},
	})
	return err
}

func addFeed(ctx context.Context, records *store.Store, url string) error {
	feed := domain.Source{Team: domain.DefaultTeam, ID: feedID, Kind: domain.Feed, Title: "Samples", URL: url}
	feed.Poll.Succeeded = time.Now().UTC() // or the first poll would take its entry for backlog
	subscription := domain.Subscription{
		Team:   domain.DefaultTeam,
		User:   UserID,
		Source: feedID,
		URL:    url,
		Mode:   domain.Auto,
		Timing: domain.Instant,
	}
	return records.CommitSources(ctx, []store.SourceUpdate{{Source: feed, Subscriber: &subscription}}, nil)
}

func addAlerts(ctx context.Context, app *host.App) error {
	team, err := app.Store.Team(ctx, domain.DefaultTeam)
	if err != nil {
		return err
	}
	err = app.Store.SaveAlerts(ctx, team, []domain.Alert{
		{ID: decidedID, Source: feedID, SourceTitle: "Samples", Title: "An alert to deliver and rate"},
		{ID: undecidedID, Source: feedID, SourceTitle: "Samples", Title: "Something for classify to decide"},
	})
	if err != nil {
		return err
	}
	batch := domain.Batch{Team: team.ID, Source: feedID, Alerts: []string{decidedID}, Users: []string{UserID}}
	_, err = app.Pipeline.Classify.Classify(ctx, batch) // the job that follows from it is deliver's sample
	return err
}
