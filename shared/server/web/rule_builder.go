package web

import (
	"slices"
	"strconv"
	"strings"

	"feedme/shared/filter/rule"
)

// builder is a condition as the editor's menus have it: clauses that must all hold. Without any, the editor shows
// an expression.
type builder []clause

// clause is one line of the editor's menus.
type clause struct {
	Field string
	// Value is what is typed. The fields that are picked from a list use Source or List instead.
	Value, Source, List string
}

const (
	// maxClauses is the most lines that the menus have. A longer condition is shown as an expression.
	maxClauses = 10
	// spareClauses is how many unused lines the page has. Its style shows one at a time, so none needs a script.
	spareClauses = 3
)

// builderOf returns the menus for a condition, or nil if it needs an expression.
func builderOf(when string) builder {
	var b builder
	for _, parsed := range rule.Clauses(when) {
		c, ok := clauseOf(parsed)
		if !ok || len(b) == maxClauses {
			return nil
		}
		b = append(b, c)
	}
	return b
}

func clauseOf(parsed rule.Clause) (c clause, ok bool) {
	switch parsed.Field {
	case rule.FieldList:
		return clause{Field: parsed.Field, List: parsed.Values[0]}, true
	case rule.FieldSourceID:
		return clause{Field: parsed.Field, Source: parsed.Values[0]}, len(parsed.Values) == 1
	}
	typed, ok := rule.JoinTyped(parsed.Field, parsed.Values)
	return clause{Field: parsed.Field, Value: typed}, ok
}

// line is a clause as the page writes it.
type line struct {
	clause
	// Number ends the names of the line's fields: it is empty for the first, and then "2", "3" and so on.
	Number string
}

func lineNumber(i int) string {
	if i == 0 {
		return ""
	}
	return strconv.Itoa(i + 1)
}

// Lines returns the clauses, followed by the unused lines.
func (b builder) Lines() []line {
	lines := make([]line, min(len(b)+spareClauses, maxClauses))
	for i := range lines {
		lines[i].Number = lineNumber(i)
		if i < len(b) {
			lines[i].clause = b[i]
		}
	}
	return lines
}

// readBuilder reads the lines in which a field was chosen.
func (v *visit) readBuilder() builder {
	var b builder
	for i := range maxClauses {
		number := lineNumber(i)
		c := clause{
			Field:  v.field("field" + number),
			Value:  v.field("value" + number),
			Source: v.field("source" + number),
			List:   v.field("list" + number),
		}
		if c.Field != "" {
			b = append(b, c)
		}
	}
	return b
}

func (b builder) uses(field string) bool {
	return slices.ContainsFunc(b, func(c clause) bool { return c.Field == field })
}

// unfinished reports whether a clause has nothing to look for yet.
func (b builder) unfinished() bool {
	return slices.ContainsFunc(b, func(c clause) bool {
		values, err := c.values()
		return err == nil && len(values) == 0
	})
}

// condition joins the clauses that are finished. It is empty if none is.
func (b builder) condition() (string, error) {
	var parts []string
	for _, c := range b {
		values, err := c.values()
		if err != nil {
			return "", err
		}
		if len(values) == 0 {
			continue
		}
		part, err := rule.Build(c.Field, values...)
		if err != nil {
			return "", err
		}
		parts = append(parts, part)
	}
	return rule.All(parts...), nil
}

func (c clause) values() ([]string, error) {
	switch c.Field {
	case rule.FieldList:
		return strings.Fields(c.List), nil
	case rule.FieldSourceID:
		return strings.Fields(c.Source), nil
	default:
		return rule.SplitTyped(c.Field, c.Value)
	}
}
