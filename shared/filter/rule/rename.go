package rule

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"

	"feedme/shared/domain"
)

// sourceByName is the two usual ways to ask for one source by its name.
var sourceByName = regexp.MustCompile(
	`\bis\(\s*source\s*,\s*("(?:\\.|[^"\\])*")\s*\)|\bsource\s*==\s*("(?:\\.|[^"\\])*")`)

// WithSourceIDs makes each test for a source of this name go by these ids, so that it outlasts the name.
// A test for a part of a name stays as it is: people rename a source to move it into or out of such a rule.
func WithSourceIDs(when, name string, ids []string) string {
	rewritten := sourceByName.ReplaceAllStringFunc(when, func(test string) string {
		parts := sourceByName.FindStringSubmatch(test)
		named, err := strconv.Unquote(parts[1] + parts[2])
		if err != nil || fold(named) != fold(name) {
			return test
		}
		return "(" + writeSourceIDs(ids) + ")"
	})
	rewritten = widenTests(rewritten, name, ids)
	if Check(rewritten) != nil {
		return when
	}
	return rewritten
}

// widenTests adds the ids to the other tests that have the name, such as a list of several names. It prints the
// condition anew, so the usual forms are replaced in the text beforehand, which keeps the user's own layout.
func widenTests(when, name string, ids []string) string {
	tree, err := parser.Parse(when)
	if err != nil {
		return when
	}
	byID, err := parser.Parse(writeSourceIDs(ids))
	if err != nil {
		return when
	}
	w := &widener{name: name, byID: byID.Node}
	ast.Walk(&tree.Node, w)
	if !w.changed {
		return when
	}
	return tree.Node.String()
}

type widener struct {
	name    string
	byID    ast.Node
	changed bool
}

func (w *widener) Visit(node *ast.Node) {
	test := *node
	if !w.isNaming(test) {
		return
	}
	result := Match([]domain.Rule{{When: test.String()}}, Input{Alert: domain.Alert{SourceTitle: w.name}})
	comparison, isComparison := test.(*ast.BinaryNode)
	excludes := isComparison && comparison.Operator == "!="
	switch {
	case result.Err != nil || result.Matched == excludes:
		return
	case excludes:
		*node = &ast.BinaryNode{Operator: "and", Left: test, Right: &ast.UnaryNode{Operator: "not", Node: w.byID}}
	default:
		*node = &ast.BinaryNode{Operator: "or", Left: test, Right: w.byID}
	}
	w.changed = true
}

// isNaming reports whether a node is one test that compares the source with the name.
func (w *widener) isNaming(test ast.Node) bool {
	readsSource := false
	compound := false
	each(test, func(inner ast.Node) {
		readsSource = readsSource || isName(inner, "source")
		_, negates := inner.(*ast.UnaryNode)
		compound = compound || negates || len(conjuncts(inner)) > 1 || len(disjuncts(inner)) > 1
	})
	hasName := slices.ContainsFunc(texts(test), func(text string) bool { return fold(text) == fold(w.name) })
	return readsSource && hasName && !compound
}
