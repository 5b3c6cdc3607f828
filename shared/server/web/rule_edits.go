package web

import (
	"cmp"
	"net/url"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/filter/rule"
	"feedme/shared/wire"
)

// Saving a rule changes only the parts that the user edited, as with other forms (edits.go). The rule editor cannot
// use their Baseline: it shows one condition as different fields, and reloads itself to try a draft. So it carries
// a fingerprint of each part of the rule, as that was when the editor was opened.

const openedField = "opened"

// The parts of a rule, as a refusal names them.
const (
	partCondition    = "condition"
	partAction       = "action"
	partPriority     = "priority"
	partDestinations = "destinations"
	partEnd          = "end"
	partName         = "name"
)

// fingerprints returns a fingerprint of each part of a draft.
func (d draft) fingerprints() url.Values {
	when, _ := d.condition() // one that cannot be built is refused before anything is compared
	end := d.Hours
	if end == "" && d.Rule.Expires.IsZero() {
		end = "0" // what the editor ticks for a rule that lasts
	}
	return url.Values{
		partCondition:    {fingerprint([]string{rule.Bracketed(when)})},
		partAction:       {string(d.Rule.Action)},
		partPriority:     {string(cmp.Or(d.Rule.Priority, domain.Normal))},
		partDestinations: {fingerprint(d.Rule.Destinations)},
		partEnd:          {end},
		partName:         {fingerprint([]string{d.Rule.Name})},
	}
}

// changeRule saves those parts of a whole change that the user edited. If such a part was also changed elsewhere
// since the editor was opened, it refuses once, so that the user decides which stands.
func (v *visit) changeRule(saved, edited draft, change wire.RuleChange) (wire.Rule, error) {
	now := saved.fingerprints()
	wanted := edited.fingerprints()
	opened, err := url.ParseQuery(v.field(openedField))
	if err != nil || len(opened) == 0 {
		opened = now
	}

	var clashes []string
	leaveOutUnlessEdited := func(part string, leaveOut func()) {
		switch {
		case wanted.Get(part) == opened.Get(part), wanted.Get(part) == now.Get(part):
			leaveOut()
		case now.Get(part) != opened.Get(part):
			clashes = append(clashes, part)
			opened.Set(part, now.Get(part))
		}
	}
	leaveOutUnlessEdited(partCondition, func() { change.When = nil })
	leaveOutUnlessEdited(partAction, func() { change.Action = nil })
	leaveOutUnlessEdited(partPriority, func() { change.Priority = nil })
	leaveOutUnlessEdited(partDestinations, func() { change.Destinations = nil })
	leaveOutUnlessEdited(partEnd, func() { change.Expires = nil })
	leaveOutUnlessEdited(partName, func() { change.Name = nil })

	if len(clashes) > 0 {
		v.r.PostForm.Set(openedField, opened.Encode()) // the refused form comes back with this
		return wire.Rule{}, domain.ErrExists.Errorf(
			"this rule was changed elsewhere after you opened it, in its %s, and is now: %s %s. "+
				"Save again to put yours in its place",
			strings.Join(clashes, " and "), saved.Rule.Action, saved.Rule.When)
	}
	return v.svc.Rules.Change(v.ctx, v.User, saved.Rule.ID, change)
}
