package web

import (
	"cmp"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter/rule"
	"feedme/shared/wire"
)

// newRule stands for the id of a rule that is not saved yet.
const newRule = "new"

// draft is a rule in the editor: in the plain builder if it has a Field, and otherwise as an expression.
type draft struct {
	domain.Rule
	plainRule
	Fields []choice
	// Hours is how long the rule should last, as chosen. Empty leaves that as it is.
	Hours string

	Trial *wire.Trial
	// Mistake is why there is no Trial.
	Mistake string
}

// draft reads the editor's form, or the query that stands for it, over the saved rule.
func (v *visit) draft() (draft, error) {
	d := draft{Rule: domain.Rule{ID: newRule, Action: domain.Deliver}, plainRule: plainRule{Field: "title"}, Fields: ruleFields, Hours: v.field("hours")}
	if v.id() != newRule {
		rules := v.svc.Rules(v.User)
		i := slices.IndexFunc(rules, func(r wire.Rule) bool { return r.ID == v.id() })
		if i < 0 {
			return d, domain.ErrNotFound
		}
		d.Rule, d.plainRule = rules[i].Rule, plain(rules[i].When)
	}
	d.Action = cmp.Or(domain.Verdict(v.field("action")), d.Action)
	if v.r.Form.Has("destinations") {
		d.Destinations = v.ticks("destinations")
	}
	switch {
	case v.r.Form.Has("when"):
		d.When, d.plainRule = v.field("when"), plainRule{}
	case v.r.Form.Has("field"):
		d.When, d.plainRule = "", plainRule{v.field("field"), v.field("value")}
	}
	if v.checked("plain") && plain(d.When).Field != "" {
		d.plainRule = plain(d.When)
	}
	return d, nil
}

// build writes the condition of a draft that is in the builder.
func (d *draft) build() (err error) {
	if d.Field != "" {
		d.When, err = rule.Build(d.Field, d.Value)
	}
	return err
}

func (v *visit) rulePage() error {
	d, err := v.draft()
	if err != nil {
		return err
	}
	if d.When != "" || d.Value != "" {
		if err = d.build(); err == nil {
			var trial wire.Trial
			trial, err = v.svc.TryRule(v.ctx, v.User, wire.RuleTrial{When: d.When, Action: d.Action})
			d.Trial = &trial
		}
	}
	if _, refused := domain.RefusalOf(err); refused {
		d.Trial, d.Mistake = nil, sentence(err.Error())
	} else if err != nil {
		return err
	}
	if v.wantsPart() {
		return v.renderPart("rule", "trial", d)
	}
	if v.checked("expression") {
		d.plainRule = plainRule{}
	}
	if d.ID == newRule {
		return v.render("rule", "New rule", d)
	}
	return v.render("rule", "Edit rule", d)
}

func (v *visit) saveRule() error {
	d, err := v.draft()
	if err = cmp.Or(err, d.build()); err != nil {
		return err
	}
	change := wire.RuleChange{When: &d.When, Action: &d.Action}
	if d.Action == domain.Deliver {
		change.Destinations = &d.Destinations
	}
	if d.Hours != "" {
		expires, err := v.hoursAhead("hours")
		if err != nil {
			return err
		}
		change.Expires = &expires
	}
	if d.ID == newRule {
		_, err = v.svc.CreateRule(v.ctx, v.User, change)
	} else {
		_, err = v.svc.ChangeRule(v.ctx, v.User, d.ID, change)
	}
	if err != nil {
		return err
	}
	return v.done("rules", "The rule is saved. It applies to alerts that arrive from now on.")
}
