// Package rule checks and runs users' rules, which are conditions in a bounded subset of the expr language.
package rule

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

// Input is what a rule can see.
type Input struct {
	// Alert's SourceTitle is the title as this user sees it.
	Alert  domain.Alert
	Topics []string
	// Local is the time on the user's wall clock.
	Local time.Time
}

// Set is a user's rules, ready to run. It is safe for concurrent use, and its zero value matches nothing.
type Set struct {
	rules    []domain.Rule
	programs []program
}

// program is a compiled condition, or the reason why there is none.
type program struct {
	code *vm.Program
	err  error
}

// Compile prepares rules. One that does not compile fails when Match reaches it.
func Compile(rules []domain.Rule) Set {
	set := Set{rules, make([]program, len(rules))}
	for i, rule := range rules {
		set.programs[i] = cached(rule.When)
	}
	return set
}

// Match returns the first rule that matches and has not expired. If a rule fails before one
// matches, it returns that rule and an error whose text is fit to show to the user.
func (s Set) Match(in Input) (rule domain.Rule, matched bool, err error) {
	if len(s.rules) == 0 {
		return domain.Rule{}, false, nil
	}
	var machine vm.VM
	env := newFields(in)
	for i, rule := range s.rules {
		if !rule.Expires.IsZero() && !in.Local.Before(rule.Expires) {
			continue
		}
		if matched, err := s.programs[i].run(&machine, env); matched || err != nil {
			return rule, matched, err
		}
	}
	return domain.Rule{}, false, nil
}

func (p program) run(machine *vm.VM, env *fields) (bool, error) {
	if p.err != nil {
		return false, p.err
	}
	result, err := machine.Run(p.code, env)
	if failure, ok := errors.AsType[*file.Error](err); ok {
		// The message may quote the alert, and it goes into a decision, which is small.
		return false, fmt.Errorf("%s: %s", position(failure), text.Shorten(text.Line(failure.Message), 120))
	}
	matched, _ := result.(bool)
	return matched, err
}

const maxCached = 10_000

var cache = struct {
	sync.Mutex
	programs map[string]program
}{programs: map[string]program{}}

func cached(when string) program {
	cache.Lock()
	p, ok := cache.programs[when]
	cache.Unlock()
	if ok {
		return p
	}
	p.code, p.err = compile(when)

	cache.Lock()
	defer cache.Unlock()
	for other := range cache.programs { // in random order, so any one makes room
		if len(cache.programs) < maxCached {
			break
		}
		delete(cache.programs, other)
	}
	cache.programs[when] = p
	return p
}
