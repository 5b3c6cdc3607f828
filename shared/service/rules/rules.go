// Package rules manages a user's rules and the word lists that they read, and tries a rule on past alerts. The
// language of the conditions is in filter/rule.
package rules

import (
	"context"
	"slices"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/rule"
	"feedme/shared/internal/text"
	"feedme/shared/service/history"
	"feedme/shared/service/internal/edit"
	"feedme/shared/service/internal/listing"
	"feedme/shared/store"
	"feedme/shared/wire"
)

// Service manages rules and lists.
type Service struct {
	Store *store.Store
	Now   func() time.Time

	History *history.Service
}

// All lists a user's rules that have not expired, in order.
func (s *Service) All(user domain.User) []wire.Rule {
	live := Live(user, s.Now())
	rules := make([]wire.Rule, len(live))
	shaped := listing.Map(live, withShape)
	for i := range live {
		rules[i] = ruleView(user, shaped, i)
	}
	return rules
}

// shapedRule is a rule that is ready to be compared with others.
type shapedRule struct {
	domain.Rule
	shape *rule.Shape
}

func withShape(r domain.Rule) *shapedRule { return &shapedRule{Rule: r, shape: rule.ShapeOf(r.When)} }

func ruleView(user domain.User, live []*shapedRule, i int) wire.Rule {
	view := wire.Rule{Rule: live[i].Rule, Position: i + 1, ShadowedBy: shadowedBy(live[:i], live[i])}
	view.Destinations = user.Existing(view.Destinations)
	view.EmptyLists = emptyLists(user, view.When)
	return view
}

// emptyLists names those of the user's lists that a condition reads and that have no items.
func emptyLists(user domain.User, when string) []string {
	var empty []string
	for _, list := range user.Lists {
		if list.Size == 0 && slices.Contains(rule.ListsIn(when), list.Name) {
			empty = append(empty, list.Name)
		}
	}
	return empty
}

// ShadowedBy returns the position of a rule that would always decide before this one, or zero.
// A rule that is not saved yet would go last.
func (s *Service) ShadowedBy(user domain.User, r domain.Rule) int {
	earlier := Live(user, s.Now())
	if i := slices.IndexFunc(earlier, func(saved domain.Rule) bool { return saved.ID == r.ID }); i >= 0 {
		earlier = earlier[:i]
	}
	return shadowedBy(listing.Map(earlier, withShape), withShape(r))
}

// shadowedBy returns the position of an earlier rule that would always decide before this one, or zero.
func shadowedBy(earlier []*shapedRule, later *shapedRule) int {
	return 1 + slices.IndexFunc(earlier, func(r *shapedRule) bool {
		lastsAsLong := r.Expires.IsZero() || later.Expired(r.Expires)
		return lastsAsLong && r.shape.Covers(later.shape)
	})
}

// Live returns those of a user's rules that have not expired, in order.
func Live(user domain.User, now time.Time) []domain.Rule {
	return slices.DeleteFunc(slices.Clone(user.Rules), func(r domain.Rule) bool { return r.Expired(now) })
}

// Create adds a rule.
func (s *Service) Create(ctx context.Context, user domain.User, request wire.RuleChange) (wire.Rule, error) {
	var saved wire.Rule
	_, err := s.Store.UpdateUser(ctx, user, func(u *domain.User) (err error) {
		u.Rules = Live(*u, s.Now())
		if len(u.Rules) >= domain.MaxRules {
			return domain.ErrInvalid.Errorf("a user has at most %d rules; delete one first", domain.MaxRules)
		}
		last := wire.Rule{Rule: domain.Rule{ID: domain.RandomID(8)}, Position: len(u.Rules) + 1}
		saved, err = s.placeRule(u, last, request)
		return err
	})
	return saved, err
}

// Change changes a rule or moves it.
func (s *Service) Change(
	ctx context.Context, user domain.User, id string, change wire.RuleChange,
) (wire.Rule, error) {
	var saved wire.Rule
	_, err := s.Store.UpdateUser(ctx, user, func(u *domain.User) error {
		old, err := s.takeRule(u, id)
		if err != nil {
			return err
		}
		saved, err = s.placeRule(u, old, change)
		return err
	})
	return saved, err
}

// Delete removes a rule.
func (s *Service) Delete(ctx context.Context, user domain.User, id string) error {
	_, err := s.Store.UpdateUser(ctx, user, func(u *domain.User) error {
		_, err := s.takeRule(u, id)
		return err
	})
	return err
}

// takeRule takes a rule out of a user's list.
func (s *Service) takeRule(u *domain.User, id string) (wire.Rule, error) {
	u.Rules = Live(*u, s.Now())
	i := slices.IndexFunc(u.Rules, func(r domain.Rule) bool { return r.ID == id })
	if i < 0 {
		return wire.Rule{}, domain.ErrNotFound.Errorf("you have no such rule; check the id")
	}
	taken := wire.Rule{Rule: u.Rules[i], Position: i + 1}
	u.Rules = slices.Delete(u.Rules, i, i+1)
	return taken, nil
}

// placeRule changes a rule and puts it in a user's list.
func (s *Service) placeRule(u *domain.User, r wire.Rule, change wire.RuleChange) (wire.Rule, error) {
	changed, err := s.Changed(*u, r.Rule, change)
	if err != nil {
		return wire.Rule{}, err
	}
	edit.Set(&r.Position, change.Position)
	i := min(max(r.Position-1, 0), len(u.Rules))
	u.Rules = slices.Insert(u.Rules, i, changed)
	return ruleView(*u, listing.Map(u.Rules[:i+1], withShape), i), nil
}

// Changed applies a change to a rule, and checks the result.
func (s *Service) Changed(user domain.User, r domain.Rule, change wire.RuleChange) (domain.Rule, error) {
	if change.When != nil && strings.TrimSpace(*change.When) != r.When {
		r.When = strings.TrimSpace(*change.When)
		r.RanOut = time.Time{}
	}
	if change.Name != nil {
		r.Name = text.Shorten(text.Line(*change.Name), edit.MaxName)
	}
	edit.Set(&r.Expires, change.Expires)
	if r.Expired(s.Now()) {
		return r, domain.ErrInvalid.Errorf("expires has passed already; give a time in the future, or none")
	}
	if err := changeAction(user, &r, change); err != nil {
		return r, err
	}
	return r, CheckCondition(user, r.When)
}

// changeAction sets what a rule does: its action and, if that is to deliver, where and how loudly.
func changeAction(user domain.User, r *domain.Rule, change wire.RuleChange) error {
	edit.Set(&r.Action, change.Action)
	if r.Action != domain.Deliver && r.Action != domain.Hold {
		return domain.ErrInvalid.Errorf("action must be deliver or hold")
	}
	if r.Action == domain.Hold {
		r.Destinations = nil
		r.Priority = ""
	}
	if change.Destinations != nil {
		destinations, err := edit.Route(user, *change.Destinations)
		if err != nil {
			return err
		}
		r.Destinations = destinations
	}
	edit.Set(&r.Priority, change.Priority)
	if r.Priority == domain.Normal {
		r.Priority = ""
	}
	switch {
	case r.Priority != "" && r.Priority != domain.Critical && r.Priority != domain.Low:
		return domain.ErrInvalid.Errorf("priority must be critical, normal or low")
	case r.Action == domain.Hold && len(r.Destinations) > 0:
		return domain.ErrInvalid.Errorf("only a rule that delivers can name destinations")
	case r.Action == domain.Hold && r.Priority != "":
		return domain.ErrInvalid.Errorf("only a rule that delivers has a priority")
	}
	return nil
}

// CheckCondition refuses a condition with a mistake, or one that reads a list which the user does not have.
func CheckCondition(user domain.User, when string) error {
	if err := rule.Check(when); err != nil {
		return err
	}
	for _, name := range rule.ListsIn(when) {
		if !hasList(user, name) {
			return domain.ErrInvalid.Errorf("the rule reads lists.%s, and you have no such list; make it first", name)
		}
	}
	return nil
}
