package rule

import (
	"errors"
	"fmt"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

// program is a compiled expression with what is known about it, or else the reason why there is none.
type program struct {
	err  error
	code *vm.Program
	// tree is the expression as it was written.
	tree         ast.Node
	lists        []string
	readsSummary bool
	readsEntry   bool
	// patternBytes is the memory that its regular expressions take.
	patternBytes int
	// clauses is set if the builder could have written the expression.
	clauses []Clause
}

var conditions = newCache[*program](32 << 20)

// condition returns the program of a rule's condition.
func condition(when string) *program {
	if len(when) > domain.MaxRuleBytes {
		return &program{err: domain.ErrInvalid.Errorf(
			"the rule has %d bytes and the limit is %d: split it into several rules, or put its words in a list",
			len(when), domain.MaxRuleBytes)}
	}
	if p, ok := conditions.get(when); ok {
		return p
	}
	p := compile(when, dialect{noun: "rule", env: &fields{}, names: FieldNames(), isCondition: true})
	if p.err == nil {
		p.clauses = clausesOf(p.tree)
	}
	conditions.put(when, p, p.size(when))
	return p
}

// size estimates the memory that a program takes.
func (p *program) size(source string) int { return 2048 + 100*len(source) + p.patternBytes }

// dialect is what differs between a rule's condition and an expression that builds a value.
type dialect struct {
	// noun is what messages call the expression.
	noun string
	// env is an example of the variables, from which expr takes their types.
	env   any
	names []string
	// isCondition demands true or false, and refuses what only serves to build values, such as maps.
	isCondition bool
}

func compile(source string, d dialect) *program {
	if strings.TrimSpace(source) == "" {
		return &program{err: d.errEmpty()}
	}
	tree, err := parser.Parse(source)
	if err != nil {
		return &program{err: d.explain(err, syntaxHint(source))}
	}
	review := reviewer{dialect: d}
	if mistake := review.review(tree.Node); mistake != nil {
		return &program{err: d.explain(mistake.Bind(tree.Source), "")}
	}

	options := []expr.Option{expr.Env(d.env)}
	if d.isCondition {
		options = append(options, expr.AsBool())
	}
	// Metering hides types from the checker, so they are checked first, without it.
	if _, err := expr.Compile(source, append(options, expr.Patch(&guard{}))...); err != nil {
		return &program{err: d.explain(err, typeHint(err.Error()))}
	}
	code, err := expr.Compile(source, append(options, expr.Patch(&guard{}), expr.Patch(metering{}))...)
	if err != nil {
		return &program{err: d.explain(err, "")}
	}
	return &program{
		code:         code,
		tree:         tree.Node,
		lists:        review.lists,
		readsSummary: review.readsSummary,
		readsEntry:   review.readsEntry,
		patternBytes: review.patternBytes,
	}
}

// run evaluates the program over env, whose functions charge their work to the meter.
func (p *program) run(machine *vm.VM, env any, work *meter) (any, error) {
	if p.err != nil {
		return nil, p.err
	}
	// Large patterns may not stay in the cache, so each run pays for compiling them.
	if err := work.charge(p.patternBytes); err != nil {
		return nil, err
	}
	value, err := machine.Run(p.code, env)
	if work.exhausted() {
		return nil, ErrRanOut
	}
	if failure, ok := errors.AsType[*file.Error](err); ok {
		message := strings.ReplaceAll(failure.Message, "<nil>", "a missing value")
		// The message may quote the alert, and it goes into a decision, which is small.
		return nil, fmt.Errorf("%s: %s", position(failure), text.Shorten(text.Line(message), 120))
	}
	return value, err
}
