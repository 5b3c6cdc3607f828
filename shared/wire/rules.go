package wire

import (
	"time"

	"feedme/shared/domain"
)

// Rule is one of a user's rules. They are tried in order of position, and the first match wins.
type Rule struct {
	domain.Rule
	Position   int      `json:"position" doc:"From 1."`
	ShadowedBy int      `json:"shadowed_by,omitempty" doc:"The position of an earlier rule that always decides first."`
	EmptyLists []string `json:"empty_lists,omitempty" doc:"The lists that it reads and that have no items."`
}

// RuleChange changes the fields that it has. A new rule needs when and action.
type RuleChange struct {
	Name         *string          `json:"name,omitempty" yaml:"name,omitempty" doc:"Reasons give it in place of the condition."`
	When         *string          `json:"when,omitempty" yaml:"when,omitempty" example:"has(title, \"release\")"`
	Action       *domain.Verdict  `json:"action,omitempty" yaml:"action,omitempty" enum:"deliver,hold"`
	Priority     *domain.Priority `json:"priority,omitempty" yaml:"priority,omitempty" enum:"critical,normal,low" doc:"For a rule that delivers."`
	Destinations *[]string        `json:"destinations,omitempty" yaml:"to,omitempty,flow" doc:"Names or ids, for a rule that delivers. Empty for the subscription's."`
	Expires      *time.Time       `json:"expires,omitempty" yaml:"-" doc:"When the rule ends, as a mute should. 0001-01-01T00:00:00Z for never."`
	Position     *int             `json:"position,omitempty" yaml:"-" minimum:"1" doc:"A new rule goes last by default."`
}

// RuleTrial asks what a rule would have done.
type RuleTrial struct {
	When   string         `json:"when"`
	Action domain.Verdict `json:"action,omitempty" enum:"deliver,hold" doc:"hold by default."`
}

// Trial is what a rule, taken alone, matches.
type Trial struct {
	Tried    int           `json:"tried" doc:"How many of the latest alerts it was tried on."`
	Matched  int           `json:"matched"`
	Matches  []domain.Item `json:"matches" nullable:"false" doc:"The latest few."`
	Failed   int           `json:"failed" doc:"Alerts on which it failed. Those would be delivered."`
	Error    string        `json:"error,omitempty"`
	Abridged int           `json:"abridged" doc:"Alerts that did not match, of whose text only the start is still kept."`
	Stopped  bool          `json:"stopped,omitempty" doc:"The rule was too slow to be tried on all of the latest alerts."`

	EmptyLists []string `json:"empty_lists,omitempty" doc:"The lists that it reads and that have no items."`

	Liked    int `json:"liked" doc:"Matches among your latest ratings that you liked."`
	Disliked int `json:"disliked"`
	// Regrets come from the ratings, which outlive the history.
	Regrets []domain.Alert `json:"regrets" nullable:"false" doc:"The latest few liked alerts that it would have held, or disliked ones that it would have delivered."`
}

// Suggestion is a rule that a user's lopsided ratings call for.
type Suggestion struct {
	When   string         `json:"when"`
	Action domain.Verdict `json:"action"`
	Why    string         `json:"why"`
}

// List is a user's named list of words or phrases. A rule reads it as lists.NAME.
type List struct {
	Name  string   `json:"name"`
	Size  int      `json:"size"`
	Items []string `json:"items,omitempty" doc:"Left out when all the lists are listed."`
}

// EmptyListWarning tells of a list that a rule reads and that has no items.
func EmptyListWarning(name string) string {
	return "The list " + name + " is empty, so the rule finds nothing on it until you add items."
}

// ListItems replaces a list's items.
type ListItems struct {
	Items []string `json:"items" doc:"Blank and repeated ones are dropped."`
}

// ListChange changes some of a list's items, and leaves the others as they are.
type ListChange struct {
	Add    []string `json:"add,omitempty" doc:"These go at the end. They make the list if there is none."`
	Remove []string `json:"remove,omitempty" doc:"These are taken out first, whatever their case."`
}
