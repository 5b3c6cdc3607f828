package classify

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter/rule"
)

// noticeSubscriptions returns a stand-in subscription for each reader of a notice from FeedMe itself. One about
// a source goes where that source's alerts go, and so to nobody who has left it.
func (r *run) noticeSubscriptions(ctx context.Context, users map[string]domain.User) ([]domain.Subscription, error) {
	var subs []domain.Subscription
	if r.batch.About == "" {
		for _, id := range r.batch.Users {
			subs = append(subs, domain.Subscription{User: id, Timing: domain.Instant})
		}
		return subs, nil
	}

	source, err := r.step.Store.Source(ctx, r.team.ID, r.batch.About)
	if errors.Is(err, domain.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("reading source %s: %w", r.batch.About, err)
	}
	followers, err := r.step.Store.Followers(ctx, r.team.ID, r.batch.About)
	if err != nil {
		return nil, fmt.Errorf("reading the followers of source %s: %w", r.batch.About, err)
	}
	anyAlert := domain.Alert{Source: source.Value.ID, SourceTitle: source.Value.Title}
	for _, sub := range followers {
		user := users[sub.User]
		rules := rulesOnSources(user)
		lists, err := LoadLists(ctx, r.step.Store, user, rules)
		if err != nil {
			return nil, err
		}
		ruled := rule.Match(rules, rule.NewInput(anyAlert, user, sub, lists, r.step.Now()))
		route := user.Route(ruled.Rule.Destinations, sub.Destinations)
		subs = append(subs, domain.Subscription{User: sub.User, Timing: domain.Instant, Destinations: route})
	}
	return subs, nil
}

// rulesOnSources returns the user's rules that look at nothing but an alert's source.
func rulesOnSources(user domain.User) []domain.Rule {
	return slices.DeleteFunc(slices.Clone(user.Rules), func(r domain.Rule) bool { return !rule.ReadsOnlySource(r.When) })
}
