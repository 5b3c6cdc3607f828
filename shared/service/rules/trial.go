package rules

import (
	"context"
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter/rule"
	"feedme/shared/pipeline/classify"
	"feedme/shared/service/history"
	"feedme/shared/service/internal/listing"
	"feedme/shared/wire"
)

const (
	trialAlerts  = 1000
	trialRatings = 500
	trialShown   = 20
	// maxTrialWork bounds each half of a trial: the history, and the ratings.
	maxTrialWork = 20 * rule.MaxWork
	// textsAtOnce bounds the whole texts that a trial holds in memory.
	textsAtOnce = 50
)

// Try tries a rule on a user's history and ratings, without saving it.
func (s *Service) Try(ctx context.Context, user domain.User, request wire.RuleTrial) (wire.Trial, error) {
	if err := CheckCondition(user, request.When); err != nil {
		return wire.Trial{}, err
	}
	t := &ruleTrial{service: s, user: user, rule: domain.Rule{When: request.When, Action: request.Action}}
	if err := t.run(ctx); err != nil {
		return wire.Trial{}, fmt.Errorf("trying a rule for user %s: %w", user.ID, err)
	}
	t.result.EmptyLists = emptyLists(user, request.When)
	return t.result, nil
}

// ruleTrial is one trial in progress.
type ruleTrial struct {
	service *Service
	user    domain.User
	rule    domain.Rule
	subs    map[string]domain.Subscription
	lists   rule.Lists
	result  wire.Trial
}

func (t *ruleTrial) run(ctx context.Context) (err error) {
	t.subs, err = t.service.Store.SubscriptionsBySource(ctx, t.user)
	if err != nil {
		return err
	}
	t.lists, err = classify.LoadLists(ctx, t.service.Store, t.user, []domain.Rule{t.rule})
	if err != nil {
		return err
	}
	if err := t.tryHistory(ctx); err != nil {
		return err
	}
	return t.tryRatings(ctx)
}

func (t *ruleTrial) tryHistory(ctx context.Context) error {
	entries, err := t.service.History.Recent(ctx, t.user, trialAlerts)
	if err != nil {
		return err
	}
	outcomes, err := t.match(ctx, listing.Map(entries, func(e history.Entry) domain.Alert { return e.Alert }))
	if err != nil {
		return err
	}
	var matches []history.Entry
	for i, outcome := range outcomes {
		switch {
		case outcome.err != nil:
			t.result.Failed++
			t.result.Error = outcome.err.Error()
		case outcome.matched:
			matches = append(matches, entries[i])
		case outcome.sawLess:
			t.result.Abridged++
		}
	}
	t.result.Tried = len(outcomes)
	t.result.Stopped = len(outcomes) < len(entries)
	t.result.Matched = len(matches)
	t.result.Matches, err = t.service.History.Items(ctx, t.user, matches[:min(len(matches), trialShown)])
	return err
}

func (t *ruleTrial) tryRatings(ctx context.Context) error {
	ratings, err := t.service.Store.LatestRatings(ctx, t.user.Team, t.user.ID, trialRatings)
	if err != nil {
		return err
	}
	ratings = slices.DeleteFunc(ratings, func(r domain.Rating) bool { return r.Thumb == domain.Withdrawn })
	outcomes, err := t.match(ctx, listing.Map(ratings, func(r domain.Rating) domain.Alert { return r.Alert }))
	if err != nil {
		return err
	}
	t.result.Regrets = []domain.Alert{}
	for i, outcome := range outcomes {
		if !outcome.matched {
			continue
		}
		liked := ratings[i].Thumb == domain.Up
		if liked {
			t.result.Liked++
		} else {
			t.result.Disliked++
		}
		againstRating := liked != (t.rule.Action == domain.Deliver)
		if againstRating && len(t.result.Regrets) < trialShown {
			t.result.Regrets = append(t.result.Regrets, ratings[i].Alert)
		}
	}
	return nil
}

// trialOutcome is what the rule made of one alert.
type trialOutcome struct {
	matched bool
	err     error
	// sawLess is set if the rule reads the text, and only the start of that is still kept.
	sawLess bool
}

// match tries the rule on alerts in order, until it has done maxTrialWork or the caller has left.
func (t *ruleTrial) match(ctx context.Context, alerts []domain.Alert) ([]trialOutcome, error) {
	readsText := rule.ReadsSummary(t.rule.When)
	var outcomes []trialOutcome
	work := 0
	for some := range slices.Chunk(alerts, textsAtOnce) {
		if readsText {
			var err error
			some, err = t.service.Store.WithTexts(ctx, t.user.Team, some)
			if err != nil {
				return nil, err
			}
		}
		for _, alert := range some {
			if work > maxTrialWork || ctx.Err() != nil {
				return outcomes, ctx.Err()
			}
			input := rule.NewInput(alert, t.user, t.subs[alert.Source], t.lists, domain.Arrival(alert.ID))
			result := rule.Match([]domain.Rule{t.rule}, input)
			work += min(result.Work, rule.MaxWork)
			sawLess := readsText && alert.Abridged && alert.Text == ""
			outcomes = append(outcomes, trialOutcome{matched: result.Matched, err: result.Err, sawLess: sawLess})
		}
	}
	return outcomes, nil
}
