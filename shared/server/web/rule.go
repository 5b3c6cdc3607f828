package web

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/filter/rule"
	"feedme/shared/wire"
)

// newRule stands for the id of a rule that is not saved yet.
const newRule = "new"

// draft is a rule in the editor.
type draft struct {
	Rule    domain.Rule
	Builder builder
	// Hours is how long the rule should last, as chosen. Empty leaves that as it is.
	Hours string
	// RoutedOnly asks that the rule's destinations get nothing but what is routed to them.
	RoutedOnly bool
}

// readDraft reads the editor's form, or the query that stands for it, over the saved rule.
func (v *visit) readDraft() (saved, d draft, err error) {
	saved = draft{Rule: domain.Rule{ID: newRule, Action: domain.Deliver}, Builder: builder{{Field: "title"}}}
	if v.id() != newRule {
		found, ok := v.savedRule(v.id())
		if !ok {
			return draft{}, draft{}, domain.ErrNotFound
		}
		saved = draft{Rule: found.Rule, Builder: builderOf(found.When)}
	}
	d = saved
	d.Hours = v.field("hours")
	d.RoutedOnly = v.checked("routed_only")
	d.Rule.Action = cmp.Or(domain.Verdict(v.field("action")), d.Rule.Action)
	d.Rule.Priority = cmp.Or(domain.Priority(v.field("priority")), d.Rule.Priority)
	if v.r.Form.Has("name") {
		d.Rule.Name = v.field("name")
	}
	if v.r.Form.Has("destinations") {
		d.Rule.Destinations = v.ticks("destinations")
	}
	switch {
	case v.r.Form.Has("when") && v.checked("plain"):
		d.Rule.When = v.field("when")
		d.Builder = builderOf(d.Rule.When)
	case v.r.Form.Has("when"):
		d.Rule.When = v.field("when")
		d.Builder = nil
	case v.field("exactly") != "": // an offer beside an alert, whose value may have commas in it
		d.Rule.When, err = rule.Build(v.field("field"), v.field("exactly"))
		d.Builder = builderOf(d.Rule.When)
	case v.r.Form.Has("field"):
		d.Rule.When = ""
		d.Builder = v.readBuilder()
	}
	return saved, d, err
}

func (v *visit) savedRule(id string) (wire.Rule, bool) {
	rules := v.svc.Rules.All(v.User)
	i := slices.IndexFunc(rules, func(r wire.Rule) bool { return r.ID == id })
	if i < 0 {
		return wire.Rule{}, false
	}
	return rules[i], true
}

// condition returns the draft's condition, from its menus or as it was typed.
func (d draft) condition() (string, error) {
	if d.Builder == nil {
		return d.Rule.When, nil
	}
	return d.Builder.condition()
}

type ruleEditor struct {
	draft
	Fields, Sources []choice
	Lists           []wire.List
	FieldNames      []string
	// Opened has the fingerprints of the rule as it was when the editor was opened. See rule_edits.go.
	Opened string

	Trial *wire.Trial
	// Mistake is why there is no Trial.
	Mistake string
	// ShadowedBy is the position of a rule that would always decide first.
	ShadowedBy int
}

func (v *visit) rulePage() error {
	saved, d, err := v.readDraft()
	if err != nil {
		return err
	}
	editor := ruleEditor{draft: d, Lists: v.svc.Rules.Lists(v.User), FieldNames: rule.FieldNames()}
	editor.Opened = cmp.Or(v.field(openedField), saved.fingerprints().Encode())
	err = v.tryDraft(&editor)
	if _, refused := domain.RefusalOf(err); refused {
		editor.Mistake = sentence(err.Error())
	} else if err != nil {
		return err
	}
	if v.wantsPart() {
		return v.renderPart("rule", "trial", editor)
	}
	// A mistake stays in the menus, where it can be mended.
	if v.checked("expression") && editor.Builder != nil && editor.Mistake == "" {
		editor.Builder = nil
		editor.Rule.When = rule.Bracketed(editor.Rule.When)
	}
	if err := v.addChoices(&editor); err != nil {
		return err
	}
	if d.Rule.ID == newRule {
		return v.render("rule", "New rule", editor)
	}
	return v.render("rule", "Edit rule", editor)
}

func (v *visit) tryDraft(editor *ruleEditor) error {
	when, err := editor.condition()
	if err != nil || when == "" {
		return err
	}
	editor.Rule.When = when
	trial, err := v.svc.Rules.Try(v.ctx, v.User, wire.RuleTrial{When: when, Action: editor.Rule.Action})
	if err != nil {
		return err
	}
	editor.Trial = &trial
	editor.ShadowedBy = v.svc.Rules.ShadowedBy(v.User, editor.Rule)
	return nil
}

// addChoices offers the fields, sources and lists that the user can use.
func (v *visit) addChoices(editor *ruleEditor) error {
	names, err := v.svc.Feeds.SourceNames(v.ctx, v.User)
	if err != nil {
		return err
	}
	for _, c := range editor.Builder {
		if c.Source != "" && names[c.Source] == "" {
			names[c.Source] = "A source that you no longer follow"
		}
	}
	for _, id := range slices.Sorted(maps.Keys(names)) {
		editor.Sources = append(editor.Sources, choice{Value: id, Label: names[id]})
	}
	slices.SortStableFunc(editor.Sources, func(a, b choice) int {
		return strings.Compare(strings.ToLower(a.Label), strings.ToLower(b.Label))
	})

	hidden := map[string]bool{
		rule.FieldSourceName: true, // a publisher can change a name
		rule.FieldSourceID:   len(editor.Sources) == 0,
		rule.FieldList:       len(editor.Lists) == 0,
	}
	for _, field := range rule.BuilderFields {
		if !hidden[field.Name] || editor.Builder.uses(field.Name) {
			editor.Fields = append(editor.Fields, choice{Value: field.Name, Label: field.Phrase})
		}
	}
	return nil
}

// submitRule saves the editor's form. A refused one is led to an address that has the same fields after a reload, so
// that what was typed can be put back.
func (v *visit) submitRule() error {
	err := v.saveRule()
	if err == nil {
		return nil
	}
	editor := "/rules/" + url.PathEscape(v.id())
	if _, exists := v.savedRule(v.id()); !exists && v.id() != newRule {
		editor = "/rules/" + newRule
		err = domain.ErrNotFound.Errorf("this rule was deleted elsewhere after you opened it. Save again to add it anew")
	}
	if v.r.Form.Has("when") {
		editor += "?expression=on"
	}
	return v.returnToForm(editor, err)
}

func (v *visit) saveRule() error {
	saved, d, err := v.readDraft()
	if err != nil {
		return err
	}
	when, err := d.condition()
	if err != nil {
		return err
	}
	if d.Builder.unfinished() {
		return domain.ErrInvalid.Errorf("a condition has nothing to look for: give it a word, a name or a number")
	}
	change := wire.RuleChange{When: &when, Action: &d.Rule.Action, Name: &d.Rule.Name}
	if d.Rule.Action == domain.Deliver {
		change.Destinations = &d.Rule.Destinations
		change.Priority = &d.Rule.Priority
	}
	if d.Hours != "" {
		expires, err := v.hoursAhead("hours")
		if err != nil {
			return err
		}
		change.Expires = &expires
	}

	var stored wire.Rule
	if d.Rule.ID == newRule {
		stored, err = v.svc.Rules.Create(v.ctx, v.User, change)
	} else {
		stored, err = v.changeRule(saved, d, change)
	}
	if err != nil {
		return err
	}
	if d.RoutedOnly {
		if err := v.makeRoutedOnly(stored.Destinations); err != nil {
			return err
		}
	}
	if stored.ShadowedBy > 0 {
		return v.doneWithWarning("rules", fmt.Sprintf(
			"The rule is saved, but rule %d always decides first. Move it above that one.", stored.ShadowedBy))
	}
	if len(stored.EmptyLists) > 0 {
		return v.doneWithWarning("rules", "The rule is saved. "+wire.EmptyListWarning(stored.EmptyLists[0]))
	}
	return v.done("rules", "The rule is saved. It applies to alerts that arrive from now on.")
}
