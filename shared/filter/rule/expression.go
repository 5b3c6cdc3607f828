package rule

import (
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr/vm"

	"feedme/shared/domain"
)

// MaxExpressionBytes is the longest source of an Expression.
const MaxExpressionBytes = 4000

// Expression builds a value, such as the body for a custom destination, in the language of rules and under
// the same bound on its work. Unlike a condition it may use maps. It is safe for concurrent use.
type Expression struct{ program *program }

var expressions = newCache[*program](8 << 20)

// CompileExpression checks an expression against an example of its variables, which gives their names and
// types. A mistake is domain.ErrInvalid, with its position. Compiling the same expression again is cheap.
func CompileExpression(source string, example map[string]any) (Expression, error) {
	if len(source) > MaxExpressionBytes {
		return Expression{}, domain.ErrInvalid.Errorf(
			"the expression has %d bytes and the limit is %d", len(source), MaxExpressionBytes)
	}
	names := slices.Sorted(maps.Keys(example))
	key := strings.Join(names, " ") + "\n" + source
	p, ok := expressions.get(key)
	if !ok {
		p = compile(source, dialect{noun: "expression", env: withFunctions(example, &meter{}), names: names})
		expressions.put(key, p, p.size(source))
	}
	return Expression{p}, p.err
}

// Run returns the expression's value: nil, a bool, a number, a string, or a slice or map of those.
// An error's text is fit to show to the user.
func (e Expression) Run(variables map[string]any) (any, error) {
	work := &meter{}
	value, err := e.program.run(&vm.VM{}, withFunctions(variables, work), work)
	if err != nil {
		return nil, err
	}
	// A value that names a large text many times costs nothing until the caller encodes it.
	return work.spend(value, costPerByteCopied)
}

func withFunctions(variables map[string]any, work *meter) map[string]any {
	search := &searcher{work: work}
	env := map[string]any{"has": search.has, "is": search.is, "spend": work.spend, "loop": work.loop}
	maps.Copy(env, variables)
	return env
}
