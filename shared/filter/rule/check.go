package rule

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

const example = `has(title, "release")`

// Check returns domain.ErrInvalid, with the position of the mistake, if when cannot be a rule's condition.
func Check(when string) error {
	_, err := compile(when)
	return err
}

func compile(when string) (*vm.Program, error) {
	if len(when) > domain.MaxRuleBytes {
		return nil, domain.ErrInvalid.Errorf("the rule has %d bytes and the limit is %d: split it into several rules", len(when), domain.MaxRuleBytes)
	}
	if strings.TrimSpace(when) == "" {
		return nil, domain.ErrInvalid.Errorf("the rule is empty: write a condition, such as %s", example)
	}
	tree, err := parser.Parse(when)
	if err != nil {
		return nil, explain(err, syntaxHint(when))
	}
	var review reviewer
	if ast.Walk(&tree.Node, &review); review.mistake != nil {
		return nil, explain(review.mistake.Bind(tree.Source), "")
	}
	code, err := expr.Compile(when, expr.Env(&fields{}), expr.AsBool(), expr.Patch(&guard{}))
	if err != nil {
		return nil, explain(err, typeHint(err.Error()))
	}
	return code, nil
}

func explain(err error, hint string) error {
	mistake, ok := errors.AsType[*file.Error](err)
	if !ok { // only the type of the whole rule is reported without a position
		return domain.ErrInvalid.Errorf("the rule must be true or false, such as %s: %s", example, text.Line(err.Error()))
	}
	if hint != "" {
		hint = "; " + hint
	}
	return domain.ErrInvalid.Errorf("the rule has a mistake %s: %s%s", position(mistake), text.Line(mistake.Message), hint)
}

func position(e *file.Error) string {
	if e.Line > 1 {
		return fmt.Sprintf("at line %d, column %d", e.Line, e.Column+1)
	}
	return fmt.Sprintf("at column %d", e.Column+1)
}

var quoted = regexp.MustCompile(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'`)

// syntaxHints know the habits that people bring from other languages and from word processors.
var syntaxHints = []struct {
	habit *regexp.Regexp
	hint  string
}{
	{regexp.MustCompile(`[“”„‘’]`), `use straight quotes (")`},
	{regexp.MustCompile(`[^=!<>]=[^=]`), "compare with =="},
	{regexp.MustCompile(`\b(AND|OR|NOT|IN|CONTAINS)\b`), "write and, or, not, in and contains in lower case"},
	{regexp.MustCompile(`\w\s+(has|is)\s`), "has and is are functions, as in " + example},
	{regexp.MustCompile(`\bmatches\b`), "put a pattern with backslashes between backticks (`)"},
}

func syntaxHint(when string) string {
	when = quoted.ReplaceAllString(when, `""`)
	for _, h := range syntaxHints {
		if h.habit.MatchString(when) {
			return h.hint
		}
	}
	return ""
}

func typeHint(message string) string {
	switch {
	case strings.Contains(message, "[]string"):
		return `search a list with has(tags, "go") or "go" in tags`
	case strings.Contains(message, "in (mismatched types string and string)"):
		return "search a text with " + example
	case strings.Contains(message, "invalid operation: not"), strings.Contains(message, "invalid operation: !"):
		return "put what is negated in parentheses"
	}
	return ""
}
