package config

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/service/rules"
	"feedme/shared/wire"
)

// rulePlanner puts each of a configuration's rules after the one before it, and moves no more than that takes.
// Rules that the configuration lacks keep their places.
type rulePlanner struct {
	*planner
	// order is the user's rules as the steps so far will leave them.
	order []domain.Rule
	// previous is the index there of the entry before, or -1.
	previous int
	// conditions has the condition of every entry.
	conditions map[string]bool
}

func newRulePlanner(p *planner, entries []wire.RuleChange) *rulePlanner {
	conditions := map[string]bool{}
	for _, entry := range entries {
		conditions[conditionOf(entry)] = true
	}
	order := rules.Live(p.have.user, p.service.Now())
	return &rulePlanner{planner: p, order: order, previous: -1, conditions: conditions}
}

func conditionOf(entry wire.RuleChange) string { return strings.TrimSpace(valueOf(entry.When)) }

func (p *rulePlanner) plan(entry wire.RuleChange) error {
	at := p.find(entry)
	if at >= 0 {
		p.claimed[claim{"rule", p.order[at].ID}] = true
	}
	wanted, err := p.check(entry)
	if err != nil {
		return err
	}
	name := cmp.Or(wanted.Name, wanted.When)
	if at < 0 {
		entry.Position = p.placeNext(domain.Rule{})
		described := wire.Step{Action: wire.StepAdd, Kind: "rule", Name: name}
		p.add(described, func(ctx context.Context, user domain.User) error {
			_, err := p.service.Rules.Create(ctx, user, entry)
			return err
		})
		return nil
	}

	old := p.order[at]
	old.Destinations = p.have.user.Existing(old.Destinations)
	change := difference(ruleSettings(old), ruleSettings(wanted))
	change.Destinations = byName(p.future, change.Destinations)
	fields := fieldsOf(change)
	if at < p.previous {
		p.order = slices.Delete(p.order, at, at+1)
		p.previous--
		change.Position = p.placeNext(old)
		fields = append(fields, "position")
	} else {
		p.previous = at
	}
	described := wire.Step{Action: wire.StepChange, Kind: "rule", Name: name, Fields: fields}
	p.add(described, func(ctx context.Context, user domain.User) error {
		_, err := p.service.Rules.Change(ctx, user, old.ID, change)
		return err
	})
	return nil
}

// find returns the index of an entry's rule, or -1. A rule is known by its condition or, once that is edited, by
// its name.
func (p *rulePlanner) find(entry wire.RuleChange) int {
	free := func(r domain.Rule) bool { return r.ID != "" && r.Expires.IsZero() && !p.claimed[claim{"rule", r.ID}] }
	at := slices.IndexFunc(p.order, func(r domain.Rule) bool { return free(r) && r.When == conditionOf(entry) })
	name := text.Line(valueOf(entry.Name))
	if at >= 0 || name == "" {
		return at
	}
	return slices.IndexFunc(p.order, func(r domain.Rule) bool {
		return free(r) && r.Name == name && !p.conditions[r.When]
	})
}

// check returns the rule that an entry describes.
func (p *rulePlanner) check(entry wire.RuleChange) (domain.Rule, error) {
	if err := rules.CheckCondition(p.future, conditionOf(entry)); err != nil {
		return domain.Rule{}, fieldError{"when", err}
	}
	if entry.Action == nil {
		return domain.Rule{}, errors.New("the rule needs an action: deliver or hold")
	}
	if entry.Expires != nil || entry.Position != nil {
		return domain.Rule{}, errors.New("the rules of a configuration last, and are in its order")
	}
	if err := p.checkRoute(entry.Destinations); err != nil {
		return domain.Rule{}, err
	}
	return p.service.Rules.Changed(p.future, domain.Rule{}, entry)
}

// placeNext puts a rule after the previous entry's, and returns its position.
func (p *rulePlanner) placeNext(r domain.Rule) *int {
	p.previous++
	p.order = slices.Insert(p.order, p.previous, r)
	return new(p.previous + 1)
}
