// Package rule checks and runs users' rules, which are conditions in a subset of the expr language.
//
// Start at Match. What a rule can read is in fields.go, and that is the only file to change for a new field.
// A condition is compiled in three passes: review.go refuses what is unknown or can never match, guard.go
// makes a test of a missing attribute false, and meter.go makes the program count its own work, so that it
// can be stopped. clause.go converts between conditions and the builder's sentences.
package rule

import (
	"errors"

	"github.com/expr-lang/expr/vm"

	"feedme/shared/domain"
)

// Result is what a user's rules make of one alert.
type Result struct {
	// Rule is the first that matched or failed.
	Rule    domain.Rule
	Matched bool
	// Err is set if Rule failed, and its text is fit to show to the user. It is ErrRanOut if the rules
	// together did more than MaxWork.
	Err error
	// Work is what the rules cost, in the units of MaxWork.
	Work int
}

// ErrRanOut means that a user's rules were stopped before they had decided.
var ErrRanOut = errors.New("it needs more time than one alert is given")

// Match tries rules in order, skipping those that have expired. It is safe for concurrent use.
func Match(rules []domain.Rule, in Input) Result {
	if len(rules) == 0 {
		return Result{}
	}
	var machine vm.VM
	work := &meter{}
	env := newFields(in, work)
	for _, rule := range rules {
		if rule.Expired(in.Local) {
			continue
		}
		value, err := condition(rule.When).run(&machine, env, work)
		matched, _ := value.(bool)
		if matched || err != nil {
			return Result{Rule: rule, Matched: matched, Err: err, Work: work.spent}
		}
	}
	return Result{Work: work.spent}
}

// Check returns domain.ErrInvalid, with the position of the mistake, if when cannot be a rule's condition.
func Check(when string) error { return condition(when).err }

// ListsIn returns the names of the lists that a condition reads.
func ListsIn(when string) []string { return condition(when).lists }

// ReadsOnlySource reports whether a condition reads nothing but the source and its topics, and so matches either all
// of a subscription's alerts or none.
func ReadsOnlySource(when string) bool {
	p := condition(when)
	return p.err == nil && !p.readsEntry
}

// ReadsSummary reports whether a condition reads the alert's text.
func ReadsSummary(when string) bool { return condition(when).readsSummary }
