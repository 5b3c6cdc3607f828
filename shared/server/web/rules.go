package web

import (
	"regexp"
	"strconv"
	"strings"

	"feedme/shared/filter/rule"
	"feedme/shared/wire"
)

// ruleFields finish the sentence "Always show alerts…". Their values are those of rule.Build.
var ruleFields = []choice{
	{Value: "title", Label: "whose title has"},
	{Value: "text", Label: "whose title or summary has"},
	{Value: "summary", Label: "whose summary has"},
	{Value: "author", Label: "by the author"},
	{Value: "tag", Label: "tagged"},
	{Value: "host", Label: "that link to the site"},
	{Value: "source", Label: "from the source"},
	{Value: "topic", Label: "in the topic"},
}

// plainRule is a condition as the builder has it. Field is empty if the builder cannot write it.
type plainRule struct{ Field, Value string }

// Phrase puts the field into words.
func (p plainRule) Phrase() string { return labelOf(ruleFields, p.Field) }

var literal = regexp.MustCompile(`"(\\.|[^"\\])*"`)

// firstLiteral returns the first string in a condition.
func firstLiteral(when string) string {
	value, _ := strconv.Unquote(literal.FindString(when)) // empty if there is none
	return value
}

// plain undoes rule.Build, by finding the field that builds the very same condition.
func plain(when string) plainRule {
	value := firstLiteral(when)
	for _, field := range ruleFields {
		// Building compiles, so fields that the condition does not even name are skipped.
		if field.Value != "text" && !strings.Contains(when, field.Value) {
			continue
		}
		if built, err := rule.Build(field.Value, value); err == nil && built == when {
			return plainRule{field.Value, value}
		}
	}
	return plainRule{}
}

type listedRule struct {
	wire.Rule
	Plain plainRule
	// Earlier and Later are the positions that it can move to, or zero.
	Earlier, Later int
}

type rulesView struct {
	Rules       []listedRule
	Suggestions []wire.Suggestion
}

func (v *visit) rulesPage() (err error) {
	var view rulesView
	if view.Suggestions, err = v.svc.Suggestions(v.ctx, v.User); err != nil {
		return err
	}
	subs, err := v.svc.Subscriptions(v.ctx, v.User)
	if err != nil {
		return err
	}
	titles := map[string]string{}
	for _, sub := range subs {
		titles[sub.Source] = sub.Title
	}
	rules := v.svc.Rules(v.User)
	for _, r := range rules {
		listed := listedRule{r, plain(r.When), r.Position - 1, (r.Position + 1) % (len(rules) + 1)}
		if id := firstLiteral(r.When); titles[id] != "" { // suggestions name a source by its id
			if built, _ := rule.Build("source_id", id); built == r.When {
				listed.Plain = plainRule{"source", titles[id]}
			}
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
	if _, err := v.svc.ChangeRule(v.ctx, v.User, v.id(), wire.RuleChange{Position: &position}); err != nil {
		return err
	}
	return v.done("rules#rule-"+v.id(), "")
}

func (v *visit) deleteRule() error {
	if err := v.svc.DeleteRule(v.ctx, v.User, v.id()); err != nil {
		return err
	}
	return v.done("rules", "The rule is deleted.")
}
