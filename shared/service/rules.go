package service

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/rule"
	"feedme/shared/internal/text"
	"feedme/shared/wire"
)

// Rules lists a user's rules that have not expired, in order.
func (s *Service) Rules(user domain.User) []wire.Rule {
	live := s.liveRules(user)
	rules := make([]wire.Rule, len(live))
	shaped := views(live, withShape)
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
	return view
}

// ShadowedBy returns the position of a rule that would always decide before this one, or zero.
// A rule that is not saved yet would go last.
func (s *Service) ShadowedBy(user domain.User, r domain.Rule) int {
	earlier := s.liveRules(user)
	if i := slices.IndexFunc(earlier, func(saved domain.Rule) bool { return saved.ID == r.ID }); i >= 0 {
		earlier = earlier[:i]
	}
	return shadowedBy(views(earlier, withShape), withShape(r))
}

// shadowedBy returns the position of an earlier rule that would always decide before this one, or zero.
func shadowedBy(earlier []*shapedRule, later *shapedRule) int {
	return 1 + slices.IndexFunc(earlier, func(r *shapedRule) bool {
		lastsAsLong := r.Expires.IsZero() || later.Expired(r.Expires)
		return lastsAsLong && r.shape.Covers(later.shape)
	})
}

func (s *Service) liveRules(user domain.User) []domain.Rule {
	return slices.DeleteFunc(slices.Clone(user.Rules), func(r domain.Rule) bool { return r.Expired(s.Now()) })
}

// CreateRule adds a rule.
func (s *Service) CreateRule(ctx context.Context, user domain.User, request wire.RuleChange) (wire.Rule, error) {
	var saved wire.Rule
	_, err := s.updateUser(ctx, user, func(u *domain.User) (err error) {
		u.Rules = s.liveRules(*u)
		if len(u.Rules) >= domain.MaxRules {
			return domain.ErrInvalid.Errorf("a user has at most %d rules; delete one first", domain.MaxRules)
		}
		last := wire.Rule{Rule: domain.Rule{ID: domain.RandomID(8)}, Position: len(u.Rules) + 1}
		saved, err = s.placeRule(u, last, request)
		return err
	})
	return saved, err
}

// ChangeRule changes a rule or moves it.
func (s *Service) ChangeRule(
	ctx context.Context, user domain.User, id string, change wire.RuleChange,
) (wire.Rule, error) {
	var saved wire.Rule
	_, err := s.updateUser(ctx, user, func(u *domain.User) error {
		old, err := s.takeRule(u, id)
		if err != nil {
			return err
		}
		saved, err = s.placeRule(u, old, change)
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
func (s *Service) placeRule(u *domain.User, r wire.Rule, change wire.RuleChange) (wire.Rule, error) {
	changed, err := s.changedRule(*u, r.Rule, change)
	if err != nil {
		return wire.Rule{}, err
	}
	set(&r.Position, change.Position)
	i := min(max(r.Position-1, 0), len(u.Rules))
	u.Rules = slices.Insert(u.Rules, i, changed)
	return ruleView(*u, views(u.Rules[:i+1], withShape), i), nil
}

// changedRule applies a change to a rule, and checks the result.
func (s *Service) changedRule(user domain.User, r domain.Rule, change wire.RuleChange) (domain.Rule, error) {
	if change.When != nil && strings.TrimSpace(*change.When) != r.When {
		r.When = strings.TrimSpace(*change.When)
		r.RanOut = time.Time{}
	}
	if change.Name != nil {
		r.Name = text.Shorten(text.Line(*change.Name), maxName)
	}
	set(&r.Expires, change.Expires)
	if r.Expired(s.Now()) {
		return r, domain.ErrInvalid.Errorf("expires has passed already; give a time in the future, or none")
	}
	if err := changeAction(user, &r, change); err != nil {
		return r, err
	}
	return r, checkCondition(user, r.When)
}

// changeAction sets what a rule does: its action and, if that is to deliver, where and how loudly.
func changeAction(user domain.User, r *domain.Rule, change wire.RuleChange) error {
	set(&r.Action, change.Action)
	if r.Action != domain.Deliver && r.Action != domain.Hold {
		return domain.ErrInvalid.Errorf("action must be deliver or hold")
	}
	if r.Action == domain.Hold {
		r.Destinations = nil
		r.Priority = ""
	}
	if change.Destinations != nil {
		destinations, err := route(user, *change.Destinations)
		if err != nil {
			return err
		}
		r.Destinations = destinations
	}
	set(&r.Priority, change.Priority)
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

// checkCondition refuses a condition with a mistake, or one that reads a list which the user does not have.
func checkCondition(user domain.User, when string) error {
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

// keepRulesOnSource is called before a user renames a source. Their rules that name it then go by its id, so
// that they still match.
func (s *Service) keepRulesOnSource(ctx context.Context, user domain.User, oldName string) error {
	namesIt := func(r domain.Rule) bool { return rule.WithSourceIDs(r.When, oldName, []string{"id"}) != r.When }
	if !slices.ContainsFunc(user.Rules, namesIt) {
		return nil
	}
	names, err := s.SourceNames(ctx, user)
	if err != nil {
		return err
	}
	var ids []string
	for _, id := range slices.Sorted(maps.Keys(names)) {
		if strings.EqualFold(names[id], oldName) {
			ids = append(ids, id)
		}
	}
	_, err = s.updateUser(ctx, user, func(u *domain.User) error {
		for i, r := range u.Rules {
			u.Rules[i].When = rule.WithSourceIDs(r.When, oldName, ids)
		}
		return nil
	})
	return err
}

// SourceNames returns a user's names for the sources that they follow, by id.
func (s *Service) SourceNames(ctx context.Context, user domain.User) (map[string]string, error) {
	subs, err := s.Subscriptions(ctx, user)
	names := make(map[string]string, len(subs))
	for _, sub := range subs {
		names[sub.Source] = sub.Title
	}
	return names, err
}
