package rule

import (
	"slices"

	"github.com/expr-lang/expr/ast"
)

// Covers reports whether one condition is sure to match every alert that another matches. It knows about
// "and", "or", and phrases within phrases; where it cannot tell, the answer is false.
func Covers(wide, narrow string) bool {
	wideTree, narrowTree := condition(wide).tree, condition(narrow).tree
	if wideTree == nil || narrowTree == nil {
		return false
	}
	p := proof{stepsLeft: 500}
	return p.covers(wideTree, narrowTree)
}

// proof is one attempt to show that a condition covers another. It is cut short, since deeply nested
// conditions have very many ways to try.
type proof struct{ stepsLeft int }

func (p *proof) covers(wide, narrow ast.Node) bool {
	p.stepsLeft--
	if p.stepsLeft < 0 {
		return false
	}
	coversNarrow := func(part ast.Node) bool { return p.covers(part, narrow) }
	isCovered := func(part ast.Node) bool { return p.covers(wide, part) }

	if parts := conjuncts(wide); len(parts) > 1 {
		return all(parts, coversNarrow)
	}
	if parts := disjuncts(narrow); len(parts) > 1 {
		return all(parts, isCovered)
	}
	if parts := disjuncts(wide); len(parts) > 1 && slices.ContainsFunc(parts, coversNarrow) {
		return true
	}
	if parts := conjuncts(narrow); len(parts) > 1 {
		return slices.ContainsFunc(parts, isCovered)
	}
	return coversTest(wide, narrow)
}

func all[T any](values []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(values, func(value T) bool { return !holds(value) })
}

// coversTest compares two tests that have no "and" or "or" in them.
func coversTest(wide, narrow ast.Node) bool {
	if always, ok := wide.(*ast.BoolNode); ok {
		return always.Value
	}
	w, wideIsSearch := searchOf(wide)
	n, narrowIsSearch := searchOf(narrow)
	if !wideIsSearch || !narrowIsSearch {
		return wideIsSearch == narrowIsSearch && wide.String() == narrow.String()
	}
	if w.field != n.field || (w.whole && !n.whole) {
		return false
	}
	compare := &searcher{work: &meter{}}
	finds := compare.has
	if w.whole {
		finds = compare.is
	}
	return all(n.phrases, func(phrase string) bool {
		found, _ := finds(phrase, w.phrases) // running out finds nothing
		return found
	})
}

// search is a call of has or is with quoted texts.
type search struct {
	field   string
	phrases []string
	// whole is set for is.
	whole bool
}

func searchOf(node ast.Node) (search, bool) {
	call, ok := node.(*ast.CallNode)
	if !ok || len(call.Arguments) != 2 {
		return search{}, false
	}
	wanted := call.Arguments[1]
	phrases := texts(wanted)
	array, isArray := wanted.(*ast.ArrayNode)
	if !isLiteral(wanted) && (!isArray || len(array.Nodes) != len(phrases)) {
		return search{}, false
	}
	return search{field: call.Arguments[0].String(), phrases: phrases, whole: isName(call.Callee, "is")}, true
}
