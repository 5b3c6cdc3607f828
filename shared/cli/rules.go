package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/wire"
)

var rules = collection[wire.Rule]{
	noun:    "rule",
	command: "rules",
	keys: func(r wire.Rule) []string {
		return []string{r.ID, cmp.Or(r.Name, r.When), r.When, strconv.Itoa(r.Position)}
	},
	ordered: true,
	list:    client.Client.Rules,
	delete:  client.Client.DeleteRule,
}

type rulesCommand struct {
	userFlags
	List        rulesList        `cmd:"" default:"withargs" help:"List your rules, in order."`
	Add         rulesAdd         `cmd:"" help:"Always deliver, or always hold, what matches."`
	Try         rulesTry         `cmd:"" help:"Show what a rule would have matched, without saving it."`
	Suggestions rulesSuggestions `cmd:"" aliases:"suggest" help:"List the rules that your ratings call for."`
	Set         rulesSet         `cmd:"" help:"Change or move a rule."`
	Remove      rulesRemove      `cmd:"" help:"Delete rules."`
}

func (rulesCommand) Help() string {
	return `Rules come before the model, and the first that matches decides. Write a condition as an expression, or with flags, which must then all match. Name a rule by its position, its name or its id.

Examples:

  feedme rules try hold --author "Build Bot" --title passed
  feedme rules add hold --author "Build Bot" --title passed
  feedme rules add deliver --severity critical --priority critical --to pager --routed-only
  feedme rules add deliver --list stack --cvss 9
  feedme rules add hold --text election --for 2w
  feedme rules set 3 --position 1
  feedme rules remove 2`
}

type rulesList struct{}

func (rulesList) Run(s *session) error {
	nameOf, err := destinations.names(s)
	if err != nil {
		return err
	}
	const none = `You have no rules. "feedme rules --help" shows how to add one.`
	return rules.table(s, none, "#\tID\tNAME*\tACTION\tTO*\tUNTIL\tWHEN*", func(r wire.Rule) []any {
		return []any{r.Position, r.ID, r.Name, actionOf(r), nameOf(r.Destinations), r.Expires, r.When}
	})
}

func actionOf(r wire.Rule) string {
	if r.Priority == "" {
		return string(r.Action)
	}
	return fmt.Sprintf("%s (%s)", r.Action, r.Priority)
}

// placing is the flags that a new rule and a changed one share.
type placing struct {
	Name       *string          `help:"What reasons call the rule."`
	Priority   *domain.Priority `enum:"critical,normal,low" help:"How loudly to deliver: critical, normal or low."`
	To         nameList         `placeholder:"A,B" help:"Where to deliver. Empty for where the source's alerts go."`
	RoutedOnly bool             `help:"Send its destinations nothing but the alerts of rules and feeds that name them."`
	For        *span            `placeholder:"2d" help:"End the rule after this long. 0 for never."`
	Position   *int             `placeholder:"N" help:"Its place in the order, from 1. A new rule goes last."`
}

func (f placing) change(when *string, action *domain.Verdict) wire.RuleChange {
	return wire.RuleChange{
		Name:         f.Name,
		When:         when,
		Action:       action,
		Priority:     f.Priority,
		Destinations: f.To.names,
		Expires:      f.For.end(),
		Position:     f.Position,
	}
}

func (f placing) Validate() error {
	if f.RoutedOnly && (f.To.names == nil || len(*f.To.names) == 0) {
		return errors.New("--routed-only applies to the destinations that --to names; give those too")
	}
	return nil
}

// reportPlaced shows a rule that was saved. If it was given destinations that also get all other alerts,
// it stops that or says how to.
func (f placing) reportPlaced(s *session, r wire.Rule) error {
	if err := report(s, r, s.rule); err != nil || f.To.names == nil {
		return err
	}
	all, err := s.api.Destinations(s.ctx)
	if err != nil {
		return err
	}
	for _, d := range all {
		switch {
		case d.RoutedOnly || !slices.Contains(r.Destinations, d.ID):
		case f.RoutedOnly:
			if _, err := s.api.ChangeDestination(s.ctx, d.ID, wire.DestinationChange{RoutedOnly: new(true)}); err != nil {
				return err
			}
			s.note("%s now gets only the alerts of rules and feeds that name it.", d.Name)
		case len(all) > 1:
			s.note("%s also gets your other alerts. To stop that: feedme destinations set %s --routed-only",
				d.Name, shellWord(d.Name, d.ID))
		}
	}
	return nil
}

func (s *session) rule(r wire.Rule) {
	s.say("Rule %d: %s when %s", r.Position, actionOf(r), r.When)
	if r.ShadowedBy > 0 {
		s.note("Rule %d always decides first. To put this one above it: feedme rules set %d --position %[1]d",
			r.ShadowedBy, r.Position)
	}
	s.warnOfEmptyLists(r.EmptyLists)
}

func (s *session) warnOfEmptyLists(names []string) {
	for _, name := range names {
		s.note("%s", wire.EmptyListWarning(name))
	}
}

type rulesAdd struct {
	condition
	placing
}

func (c rulesAdd) Validate() error { return cmp.Or(c.condition.Validate(), c.placing.Validate()) }

func (c rulesAdd) Run(s *session) error {
	when, err := c.expression(s)
	if err != nil {
		return err
	}
	created, err := s.api.CreateRule(s.ctx, c.change(&when, &c.Action))
	if err != nil {
		return err
	}
	return c.reportPlaced(s, created)
}

type rulesSet struct {
	Rule   string          `arg:"" help:"A position or an id."`
	When   *string         `placeholder:"EXPRESSION" help:"A new condition."`
	Action *domain.Verdict `enum:"deliver,hold" help:"deliver or hold."`
	placing
}

func (c rulesSet) Run(s *session) error {
	change := c.change(c.When, c.Action)
	r, err := rules.findToChange(s, c.Rule, change)
	if err != nil {
		return err
	}
	r, err = s.api.ChangeRule(s.ctx, r.ID, change)
	if err != nil {
		return err
	}
	return c.reportPlaced(s, r)
}

type rulesRemove struct {
	Rules []string `arg:"" name:"rule" help:"A position or an id."`
}

func (c rulesRemove) Run(s *session) error { return rules.remove(s, c.Rules...) }

type rulesTry struct{ condition }

func (c rulesTry) Run(s *session) error {
	when, err := c.expression(s)
	if err != nil {
		return err
	}
	trial, err := s.api.TryRule(s.ctx, wire.RuleTrial{When: when, Action: c.Action})
	if err != nil {
		return err
	}
	return report(s, trial, func(trial wire.Trial) {
		s.say("%s\nmatches %d of your latest %s.", when, trial.Matched, text.Plural(trial.Tried, "alert"))
		if trial.Liked+trial.Disliked > 0 {
			s.say("Of the matches that you rated, you liked %d and disliked %d.", trial.Liked, trial.Disliked)
		}
		if trial.Failed > 0 {
			s.say("It fails on %d, which would be delivered: %s", trial.Failed, trial.Error)
		}
		if trial.Abridged > 0 {
			s.say("Of %s only the start is still kept, so it may have matched more.",
				text.Plural(trial.Abridged, "long text"))
		}
		if trial.Stopped {
			s.say("It is too slow to be tried on more alerts than that.")
		}
		s.warnOfEmptyLists(trial.EmptyLists)
		s.section(len(trial.Matches), "The latest matches:")
		printTable(s.console, trial.Matches, historyHeader, historyRow)
		s.section(len(trial.Regrets), "It would "+string(c.Action)+" these, against your rating:")
		printTable(s.console, trial.Regrets, "SOURCE*\tTITLE*", func(a domain.Alert) []any {
			return []any{a.SourceTitle, a.Title}
		})
	})
}

type rulesSuggestions struct {
	Accept int `placeholder:"N" help:"Add the suggestion with this number to your rules."`
}

func (c rulesSuggestions) Run(s *session) error {
	suggestions, err := s.api.Suggestions(s.ctx)
	switch {
	case err != nil:
		return err
	case c.Accept < 0 || c.Accept > len(suggestions):
		return errors.New(`no suggestion has that number; "feedme rules suggestions" lists them`)
	case c.Accept > 0:
		chosen := suggestions[c.Accept-1]
		created, err := s.api.CreateRule(s.ctx, wire.RuleChange{When: &chosen.When, Action: &chosen.Action})
		if err != nil {
			return err
		}
		return report(s, created, s.rule)
	}
	return report(s, suggestions, func(all []wire.Suggestion) {
		for i, suggestion := range all {
			s.say("%d. %s\n   %s when %s", i+1, suggestion.Why, suggestion.Action, suggestion.When)
		}
		if len(all) == 0 {
			s.note("There are no suggestions. One comes when you rate an author, a source, a tag or a word " +
				"the same way again and again.")
		} else {
			s.note("To add one, run: feedme rules suggestions --accept N")
		}
	})
}
