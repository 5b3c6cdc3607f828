package service

import (
	"context"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/filter/rule"
	"feedme/shared/pipeline/classify"
	"feedme/shared/wire"
)

// Rules lists a user's rules that have not expired, in order.
func (s *Service) Rules(user domain.User) []wire.Rule {
	rules := []wire.Rule{}
	for i, r := range s.liveRules(user) {
		r.Destinations = user.Existing(r.Destinations)
		rules = append(rules, wire.Rule{Rule: r, Position: i + 1})
	}
	return rules
}

func (s *Service) liveRules(user domain.User) []domain.Rule {
	return slices.DeleteFunc(slices.Clone(user.Rules), func(r domain.Rule) bool { return !r.Expires.IsZero() && !r.Expires.After(s.Now()) })
}

// CreateRule adds a rule.
func (s *Service) CreateRule(ctx context.Context, user domain.User, request wire.RuleChange) (wire.Rule, error) {
	var saved wire.Rule
	_, err := s.updateUser(ctx, user, func(u *domain.User) (err error) {
		if u.Rules = s.liveRules(*u); len(u.Rules) >= domain.MaxRules {
			return domain.ErrInvalid.Errorf("a user has at most %d rules; delete one first", domain.MaxRules)
		}
		saved, err = s.placeRule(u, wire.Rule{Rule: domain.Rule{ID: domain.RandomID(8)}, Position: len(u.Rules) + 1}, request)
		return err
	})
	return saved, err
}

// ChangeRule changes a rule or moves it.
func (s *Service) ChangeRule(ctx context.Context, user domain.User, id string, change wire.RuleChange) (wire.Rule, error) {
	var saved wire.Rule
	_, err := s.updateUser(ctx, user, func(u *domain.User) error {
		old, err := s.takeRule(u, id)
		if err == nil {
			saved, err = s.placeRule(u, old, change)
		}
		return err
	})
	return saved, err
}

// DeleteRule removes a rule.
func (s *Service) DeleteRule(ctx context.Context, user domain.User, id string) error {
	_, err := s.updateUser(ctx, user, func(u *domain.User) error {
		_, err := s.takeRule(u, id)
		return err
	})
	return err
}

// takeRule takes a rule out of a user's list.
func (s *Service) takeRule(u *domain.User, id string) (wire.Rule, error) {
	u.Rules = s.liveRules(*u)
	i := slices.IndexFunc(u.Rules, func(r domain.Rule) bool { return r.ID == id })
	if i < 0 {
		return wire.Rule{}, domain.ErrNotFound.Errorf("you have no such rule; check the id")
	}
	taken := wire.Rule{Rule: u.Rules[i], Position: i + 1}
	u.Rules = slices.Delete(u.Rules, i, i+1)
	return taken, nil
}

// placeRule changes a rule and puts it in a user's list.
func (s *Service) placeRule(u *domain.User, r wire.Rule, change wire.RuleChange) (_ wire.Rule, err error) {
	set(&r.When, change.When)
	set(&r.Action, change.Action)
	set(&r.Expires, change.Expires)
	set(&r.Position, change.Position)
	r.When, r.Position = strings.TrimSpace(r.When), min(max(r.Position, 1), len(u.Rules)+1)
	if change.Destinations != nil {
		if r.Destinations, err = route(*u, *change.Destinations); err != nil {
			return r, err
		}
	}
	switch {
	case r.Action != domain.Deliver && r.Action != domain.Hold:
		return r, domain.ErrInvalid.Errorf("action must be deliver or hold")
	case r.Action == domain.Hold && change.Destinations != nil && len(r.Destinations) > 0:
		return r, domain.ErrInvalid.Errorf("only a rule that delivers can name destinations")
	case r.Action == domain.Hold:
		r.Destinations = nil
	}
	if !r.Expires.IsZero() && !r.Expires.After(s.Now()) {
		return r, domain.ErrInvalid.Errorf("expires has passed already; give a time in the future, or none")
	}
	u.Rules = slices.Insert(u.Rules, r.Position-1, r.Rule)
	return r, rule.Check(r.When)
}

const (
	trialAlerts  = 1000
	trialRatings = 500
	trialShown   = 20
)

// TryRule tries a rule on a user's history and ratings, without saving it.
func (s *Service) TryRule(ctx context.Context, user domain.User, request wire.RuleTrial) (wire.Trial, error) {
	trial := wire.Trial{Regrets: []domain.Alert{}}
	if err := rule.Check(request.When); err != nil {
		return trial, err
	}
	subs, err := s.subscriptionsBySource(ctx, user)
	if err != nil {
		return trial, err
	}
	entries, err := s.recent(ctx, user, trialAlerts)
	if err != nil {
		return trial, err
	}
	ratings, err := s.store.LatestRatings(ctx, user.Team, user.ID, trialRatings)
	if err != nil {
		return trial, err
	}
	rules := rule.Compile([]domain.Rule{{When: request.When}})
	match := func(alert domain.Alert) (bool, error) {
		_, matched, err := rules.Match(classify.RuleInput(alert, user, subs[alert.Source], domain.Arrival(alert.ID)))
		return matched, err
	}

	trial.Tried = len(entries)
	entries = slices.DeleteFunc(entries, func(e entry) bool {
		matched, err := match(e.alert)
		if err != nil {
			trial.Failed, trial.Error = trial.Failed+1, err.Error()
		}
		return !matched
	})
	trial.Matched = len(entries)
	for _, r := range ratings {
		if matched, _ := match(r.Alert); !matched || r.Thumb == domain.Withdrawn {
			continue
		}
		if r.Thumb == domain.Up {
			trial.Liked++
		} else {
			trial.Disliked++
		}
		if (r.Thumb == domain.Up) != (request.Action == domain.Deliver) && len(trial.Regrets) < trialShown {
			trial.Regrets = append(trial.Regrets, r.Alert)
		}
	}
	trial.Matches, err = s.items(ctx, user, entries[:min(len(entries), trialShown)])
	return trial, err
}
