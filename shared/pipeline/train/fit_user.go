package train

import (
	"context"
	"fmt"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter"
	"feedme/shared/pipeline/vectors"
	"feedme/shared/store"
	"feedme/shared/store/table"
)

const (
	// encodePatience leaves a fit time to end within the step's two minutes. The next fit encodes what it could not.
	encodePatience = 80 * time.Second
	// questions is how many alerts a fit lines up for the user to rate.
	questions = 40
	// laterPageSize is the least number of decisions in a further read, if the first read did not fill the stream.
	laterPageSize = 2 * filter.StreamSize
)

// Stream reads as much of a user's history as it takes to sample the alerts to come.
func (s *Step) Stream(ctx context.Context, user domain.User) (filter.Stream, error) {
	var latest []domain.Decision
	span := store.Span{Reverse: true, Limit: filter.StreamSize}
	for {
		page, err := s.Store.Decisions(ctx, user, span)
		if err != nil {
			return filter.Stream{}, fmt.Errorf("reading the latest decisions of user %s: %w", user.ID, err)
		}
		latest = append(latest, page...)
		stream, enough := filter.SampleStream(latest)
		if enough || len(page) < span.Limit {
			return stream, nil
		}
		span.After = page[len(page)-1].Alert
		span.Limit = max(laterPageSize, len(latest))
	}
}

// userFit is one fit of a user's model.
type userFit struct {
	step      *Step
	team      domain.Team
	user      domain.User
	freshness filter.Freshness
	// requested is set if the user has changed their examples or interests, or has opened the Teach page.
	requested bool

	data filter.UserData
	// alerts has the data's items, those of the ratings first.
	alerts []*filter.Item
}

// run reads all that the model is fitted on, fits it, and stores it.
func (f *userFit) run(ctx context.Context) error {
	f.data = filter.UserData{
		Reader:     filter.Reader{ID: f.user.ID, Settings: f.user.Settings},
		Team:       filter.Team{Judge: f.team.Judge, Model: f.freshness.Team},
		Count:      f.freshness.Ratings,
		Items:      map[string]*filter.Item{},
		Statements: filter.Statements(f.user.Settings.Interests),
		Questions:  questions,
	}
	for _, load := range []func(context.Context) error{
		f.loadPrevious, f.loadRatings, f.loadStream, f.loadExamples, f.loadTopics, f.loadTallies, f.loadSharedTastes,
	} {
		if err := load(ctx); err != nil {
			return err
		}
	}
	lacksVectors, err := f.loadVectors(ctx)
	if err != nil {
		return err
	}
	fitted, err := filter.FitUser(&f.data, f.freshness.Now)
	if err != nil {
		return err
	}
	fitted.Fit.LacksVectors = lacksVectors
	// The model goes last, since it alone says whether a fit is due.
	if err := f.step.Store.SaveSharedTaste(ctx, f.team.ID, f.user.ID, fitted.Shared); err != nil {
		return err
	}
	return f.step.Store.SaveUserModel(ctx, f.team.ID, f.user.ID, fitted.Model, fitted.Fit)
}

func (f *userFit) loadSharedTastes(ctx context.Context) (err error) {
	f.data.SharedTastes, err = f.step.Store.SharedTastes(ctx, f.team.ID)
	return err
}

func (f *userFit) loadPrevious(ctx context.Context) error {
	models, err := f.step.Store.UserModels(ctx, f.team.ID, f.user.ID)
	f.data.Reader.Model = models[f.user.ID]
	return err
}

func (f *userFit) loadRatings(ctx context.Context) error {
	ratings, err := f.step.Store.LatestRatings(ctx, f.team.ID, f.user.ID, filter.UserWindow)
	if err != nil {
		return fmt.Errorf("reading the latest ratings: %w", err)
	}
	f.data.Ratings = ratings
	for _, r := range ratings {
		if r.Thumb != domain.Withdrawn {
			f.addAlert(r.Alert)
		}
	}
	return nil
}

func (f *userFit) addAlert(alert domain.Alert) {
	item := filter.Parse(alert)
	f.data.Items[alert.ID] = item
	f.alerts = append(f.alerts, item)
}

func (f *userFit) loadStream(ctx context.Context) error {
	stream, err := f.step.Stream(ctx, f.user)
	if err != nil {
		return err
	}
	var unrated []string
	for _, d := range stream.Decisions {
		if f.data.Items[d.Alert] == nil {
			unrated = append(unrated, d.Alert)
		}
	}
	alerts, err := f.step.Store.Alerts(ctx, f.team.ID, unrated)
	if err != nil {
		return fmt.Errorf("reading the latest alerts: %w", err)
	}
	for _, id := range unrated {
		if alert, kept := alerts[id]; kept {
			f.addAlert(alert)
		}
	}
	hasExpired := func(d domain.Decision) bool { return f.data.Items[d.Alert] == nil }
	stream.Decisions = slices.DeleteFunc(stream.Decisions, hasExpired)
	f.data.Stream = stream
	return nil
}

// loadExamples reads all of them only if they may have changed. Otherwise the last fit's sample serves.
func (f *userFit) loadExamples(ctx context.Context) error {
	if !f.requested && f.freshness.Fit.Version != 0 {
		sample, err := f.step.Store.ExamplesByID(ctx, f.user, f.data.Reader.Model.Examples)
		f.data.Examples = filter.ParseExamples(sample)
		f.data.ExampleCount = f.freshness.Fit.Examples
		return err
	}
	all, err := f.step.Store.Examples(ctx, f.user)
	f.data.Examples = filter.ParseExamples(filter.SampleExamples(all))
	f.data.ExampleCount = len(all)
	return err
}

// loadTopics reads the subscriptions of the alerts in hand, since a user may have thousands of others.
func (f *userFit) loadTopics(ctx context.Context) error {
	sources := make([]string, len(f.alerts))
	for i, item := range f.alerts {
		sources[i] = item.Alert().Source
	}
	slices.Sort(sources)
	subs, err := f.step.Store.SubscriptionsTo(ctx, f.user, slices.Compact(sources))
	f.data.Topics = map[string][]string{}
	for source, sub := range subs {
		f.data.Topics[source] = sub.Topics
	}
	return err
}

func (f *userFit) loadTallies(ctx context.Context) error {
	tallies, err := f.step.Store.Tallies(ctx, f.team.ID, table.Eventual, f.data.TallyNames())
	if err != nil {
		return fmt.Errorf("reading the tallies of the common features: %w", err)
	}
	f.data.Team.Tallies = tallies
	return nil
}

// loadVectors gives the fit's texts their vectors, and reports whether any is lacking. It encodes nothing for a user
// who has rated, imported and stated nothing, until they open the Teach page.
func (f *userFit) loadVectors(ctx context.Context) (lacking bool, err error) {
	if !f.requested && !f.freshness.Taught() {
		return false, nil
	}
	complete, err := f.step.Vectors.Attach(ctx, vectors.Request{
		Team:     f.team,
		Owner:    f.user.ID,
		Items:    slices.Concat(f.data.Statements, f.data.Examples, f.alerts),
		Patience: encodePatience,
		Continue: f.askForAnother,
	})
	return !complete, err
}

// askForAnother has a further fit encode what this one had no time for. On Lambda, one fit gets through only a few
// hundred texts.
func (f *userFit) askForAnother(ctx context.Context) error {
	return f.step.Jobs.Submit(ctx, domain.Job{Refit: &domain.Refit{Team: f.team.ID, User: f.user.ID}})
}
