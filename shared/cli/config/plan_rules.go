package config

import (
	"net/http"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter/rule"
	"feedme/shared/wire"
)

// planRules puts each of the file's rules after the one before it, and moves no more than that takes.
// Rules that the file lacks keep their places.
func (p *planner) planRules(entries []Rule) {
	order, previous := slices.Clone(p.rules), -1
	for _, entry := range entries {
		p.checkRule(entry)
		at := slices.IndexFunc(order, func(r wire.Rule) bool {
			_, taken := p.claimed["rule"+r.ID]
			return r.When == entry.When && r.Expires.IsZero() && !taken
		})
		var old wire.Rule
		if at >= 0 {
			old = order[at]
			p.claim("rule", old.ID, entry.Lines)
		}
		change := wire.RuleChange{When: changed(old.When, entry.When), Action: changed(old.Action, entry.Action), Destinations: p.reroute(old.Destinations, entry.To, entry.Lines)}
		switch {
		case at < 0:
			previous++
			order, change.Position = slices.Insert(order, previous, old), new(previous+1)
			p.Steps = append(p.Steps, Step{Action: Add, Kind: "rule", Name: entry.When, Line: entry.Lines.of(""), run: request(http.MethodPost, "/v1/rules", change)})
			continue
		case at < previous:
			order, change.Position = slices.Insert(slices.Delete(order, at, at+1), previous, old), new(previous+1)
		default:
			previous = at
		}
		p.patch("rule", entry.When, entry.Lines, "/v1/rules/"+old.ID, change)
	}
}

func (p *planner) checkRule(entry Rule) {
	if err := rule.Check(entry.When); err != nil {
		p.add(entry.Lines.of("when"), "%v", err)
	}
	switch {
	case entry.Action == "":
		p.add(entry.Lines.of(""), "the rule needs an action: deliver or hold")
	case entry.Action == domain.Hold && len(entry.To) > 0:
		p.add(entry.Lines.of("to"), "only a rule that delivers can name destinations")
	}
}
