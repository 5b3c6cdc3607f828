package web

import (
	"encoding/json"
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter/rule"
	"feedme/shared/wire"
)

type listedRule struct {
	wire.Rule
	// Sentence is empty if the rule is shown as an expression.
	Sentence string
	// Earlier and Later are the positions that it can move to, or zero.
	Earlier, Later int
}

type rulesView struct {
	Rules       []listedRule
	Lists       []wire.List
	Suggestions []wire.Suggestion
	// Deleted is the JSON of the rule that has just been deleted, for the form that puts it back.
	Deleted string
}

// deletedRule is the result of the form that deletes a rule.
type deletedRule struct{ JSON string }

func (v *visit) rulesPage() error {
	suggestions, err := v.svc.Learning.Suggestions(v.ctx, v.User)
	if err != nil {
		return err
	}
	sources, err := v.svc.Feeds.SourceNames(v.ctx, v.User)
	if err != nil {
		return err
	}
	view := rulesView{Lists: v.svc.Rules.Lists(v.User), Suggestions: suggestions}
	if deleted := resultOf[deletedRule](v); deleted != nil {
		view.Deleted = deleted.JSON
	}
	rules := v.svc.Rules.All(v.User)
	for _, r := range rules {
		listed := listedRule{Rule: r, Earlier: r.Position - 1}
		if r.Position < len(rules) {
			listed.Later = r.Position + 1
		}
		if rule.Clauses(r.When) != nil {
			listed.Sentence = rule.Sentence(r.When, sources)
		}
		view.Rules = append(view.Rules, listed)
	}
	return v.render("rules", "Rules", view)
}

func (v *visit) moveRule() error {
	position, err := v.number("position", "the position")
	if err != nil {
		return err
	}
	if _, err := v.svc.Rules.Change(v.ctx, v.User, v.id(), wire.RuleChange{Position: &position}); err != nil {
		return err
	}
	return v.done("rules#rule-"+v.id(), "")
}

func (v *visit) deleteRule() error {
	saved, _ := v.savedRule(v.id()) // if there is none, deleting says so
	if err := v.svc.Rules.Delete(v.ctx, v.User, v.id()); err != nil {
		return err
	}
	encoded, err := json.Marshal(saved)
	if err != nil {
		return fmt.Errorf("encoding rule %s: %w", saved.ID, err)
	}
	return v.doneWith("rules", "", deletedRule{string(encoded)})
}

// restoreRule undoes deleteRule. Doing so twice restores the rule once.
func (v *visit) restoreRule() error {
	var r wire.Rule
	if err := json.Unmarshal([]byte(v.field("rule")), &r); err != nil {
		return domain.ErrInvalid.Errorf("the form could not be read; make the rule again")
	}
	isBack := slices.ContainsFunc(v.svc.Rules.All(v.User), func(other wire.Rule) bool {
		return other.When == r.When && other.Action == r.Action
	})
	route := v.User.Existing(r.Destinations)
	if len(route) == 0 && len(r.Destinations) > 0 {
		return domain.ErrInvalid.Errorf("the rule's destination has been removed since; make the rule again")
	}
	if !isBack {
		_, err := v.svc.Rules.Create(v.ctx, v.User, wire.RuleChange{
			Name:         &r.Name,
			When:         &r.When,
			Action:       &r.Action,
			Priority:     &r.Priority,
			Destinations: &route,
			Expires:      &r.Expires,
			Position:     &r.Position,
		})
		if err != nil {
			return err
		}
	}
	return v.done("rules", "The rule is back.")
}
