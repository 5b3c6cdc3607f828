package rule

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/expr-lang/expr/file"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

const example = `has(title, "release")`

func (d dialect) errEmpty() error {
	if d.isCondition {
		return domain.ErrInvalid.Errorf("the rule is empty: write a condition, such as %s", example)
	}
	return domain.ErrInvalid.Errorf("the expression is empty")
}

// explain turns one of expr's errors into a refusal that says where the mistake is.
func (d dialect) explain(err error, hint string) error {
	mistake, ok := errors.AsType[*file.Error](err)
	if !ok { // only the type of the whole rule is reported without a position
		return domain.ErrInvalid.Errorf("the rule must be true or false, such as %s: %s", example, text.Line(err.Error()))
	}
	if hint != "" {
		hint = "; " + hint
	}
	return domain.ErrInvalid.Errorf("the %s has a mistake %s: %s%s", d.noun, position(mistake), text.Line(mistake.Message), hint)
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
