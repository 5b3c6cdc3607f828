package rule

import (
	"slices"

	"github.com/expr-lang/expr/ast"
)

// Shape is a condition taken apart at its "and" and "or", so that it can be compared with many others.
// That of a condition with a mistake is nil.
type Shape struct {
	// One of conjuncts and disjuncts is set, unless the shape is a single test.
	conjuncts, disjuncts []*Shape

	// A single test is true or false, or else a search, or else known only by its text.
	constant *ast.BoolNode
	search   *search
	text     string
}

// ShapeOf takes a condition apart.
func ShapeOf(when string) *Shape {
	tree := condition(when).tree
	if tree == nil {
		return nil
	}
	return shapeOf(tree)
}

func shapeOf(node ast.Node) *Shape {
	if parts := conjuncts(node); len(parts) > 1 {
		return &Shape{conjuncts: shapesOf(parts)}
	}
	if parts := disjuncts(node); len(parts) > 1 {
		return &Shape{disjuncts: shapesOf(parts)}
	}
	constant, _ := node.(*ast.BoolNode)
	return &Shape{constant: constant, search: searchOf(node), text: node.String()}
}

func shapesOf(nodes []ast.Node) []*Shape {
	shapes := make([]*Shape, len(nodes))
	for i, node := range nodes {
		shapes[i] = shapeOf(node)
	}
	return shapes
}

// Covers reports whether a condition is sure to match every alert that another matches. It knows about
// "and", "or", and phrases within phrases; where it cannot tell, the answer is false.
func (s *Shape) Covers(narrow *Shape) bool {
	if s == nil || narrow == nil {
		return false
	}
	p := proof{stepsLeft: 500}
	return p.covers(s, narrow)
}

// proof is one attempt to show that a condition covers another. It is cut short, since deeply nested
// conditions have very many ways to try.
type proof struct{ stepsLeft int }

func (p *proof) covers(wide, narrow *Shape) bool {
	p.stepsLeft--
	coversNarrow := func(part *Shape) bool { return p.covers(part, narrow) }
	isCovered := func(part *Shape) bool { return p.covers(wide, part) }
	switch {
	case p.stepsLeft < 0:
		return false
	case wide.conjuncts != nil:
		return all(wide.conjuncts, coversNarrow)
	case narrow.disjuncts != nil:
		return all(narrow.disjuncts, isCovered)
	case slices.ContainsFunc(wide.disjuncts, coversNarrow):
		return true
	case narrow.conjuncts != nil:
		return slices.ContainsFunc(narrow.conjuncts, isCovered)
	case wide.disjuncts != nil:
		return false
	case wide.constant != nil:
		return wide.constant.Value
	case wide.search != nil && narrow.search != nil:
		return wide.search.covers(narrow.search)
	}
	return wide.text == narrow.text
}

func all[T any](values []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(values, func(value T) bool { return !holds(value) })
}

// search is a call of has or is with quoted texts.
type search struct {
	field string
	// phrases are folded.
	phrases []string
	// whole is set for is.
	whole bool
}

// searchOf returns nil for any other test.
func searchOf(node ast.Node) *search {
	call, ok := node.(*ast.CallNode)
	if !ok || len(call.Arguments) != 2 {
		return nil
	}
	wanted := call.Arguments[1]
	phrases := texts(wanted)
	array, isArray := wanted.(*ast.ArrayNode)
	if !isLiteral(wanted) && (!isArray || len(array.Nodes) != len(phrases)) {
		return nil
	}
	for i, phrase := range phrases {
		phrases[i] = fold(phrase)
	}
	return &search{field: call.Arguments[0].String(), phrases: phrases, whole: isName(call.Callee, "is")}
}

func (s *search) covers(narrow *search) bool {
	if s.field != narrow.field || (s.whole && !narrow.whole) {
		return false
	}
	compare := &searcher{work: &meter{}}
	return all(narrow.phrases, func(text string) bool {
		if s.whole {
			return slices.Contains(s.phrases, text)
		}
		return slices.ContainsFunc(s.phrases, func(phrase string) bool {
			found, _ := compare.holdsWords(text, phrase) // running out finds nothing
			return found
		})
	})
}
