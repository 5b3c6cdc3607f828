package rule

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
)

// functions are all that a rule can call. None reads the clock or returns much more than it is given.
var functions = []string{
	"has", "is", "any", "all", "none", "one", "count", "len", "lower", "upper", "trim", "int", "float", "string", "abs",
}

var weekdays = []string{"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}

const (
	// maxPatternSteps bounds the compiled size of all of a rule's regular expressions.
	maxPatternSteps = 1500
	// maxRange is the longest range, such as 9..17.
	maxRange = 1000
)

// reviewer finds the first thing in an expression that is unknown, can never match, or would do work that the
// meter cannot see. On the way it notes what the expression reads.
type reviewer struct {
	dialect dialect
	mistake *file.Error

	lists        []string
	readsSummary bool
	// readsEntry is set by any field that can differ between two alerts of one source.
	readsEntry   bool
	patternSteps int
	patternBytes int
	// unsearchedLists has each mention of lists that has not yet turned out to be an argument of has or is.
	unsearchedLists []ast.Node
}

func (r *reviewer) review(tree ast.Node) *file.Error {
	each(tree, r.visit)
	for _, node := range r.unsearchedLists {
		r.refuse(node, "a list is for has or is to look for, as in has(title, lists.stack)")
	}
	return r.mistake
}

func (r *reviewer) refuse(node ast.Node, format string, args ...any) {
	if r.mistake == nil {
		r.mistake = &file.Error{Location: node.Location(), Message: fmt.Sprintf(format, args...)}
	}
}

func (r *reviewer) visit(node ast.Node) {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		r.identifier(n)
	case *ast.BuiltinNode:
		if !slices.Contains(functions, n.Name) {
			r.refuse(n, "%ss cannot use %s; the functions are %s", r.dialect.noun, n.Name, strings.Join(functions, ", "))
		}
	case *ast.CallNode:
		r.call(n)
	case *ast.PredicateNode:
		r.loop(n)
	case *ast.BinaryNode:
		r.binary(n)
	case *ast.VariableDeclaratorNode, *ast.SequenceNode, *ast.BytesNode:
		r.refuse(n, "write one expression, without variables or bytes")
	}
	if r.dialect.isCondition {
		r.conditionPart(node)
	}
}

// conditionPart refuses what only an expression that builds a value has a use for.
func (r *reviewer) conditionPart(node ast.Node) {
	switch n := node.(type) {
	case *ast.MemberNode:
		_, byIndex := n.Property.(*ast.IntegerNode)
		_, isAttribute := memberName(n, "attributes")
		_, isList := memberName(n, "lists")
		if !byIndex && !isAttribute && !isList {
			r.refuse(n, `only attributes and lists have named parts, as in attributes.team or attributes["build.status"]`)
		}
	case *ast.ArrayNode:
		for _, member := range n.Nodes {
			if !isLiteral(member) {
				r.refuse(member, "a list can hold only quoted texts and numbers")
			}
		}
	case *ast.MapNode:
		r.refuse(n, "a rule is one condition, without maps")
	}
}

// sameForSource are the names whose values are the same for all of a subscription's alerts.
var sameForSource = []string{"source", "source_id", "topics", "lists", "has", "is"}

func (r *reviewer) identifier(n *ast.IdentifierNode) {
	if !slices.Contains(sameForSource, n.Value) {
		r.readsEntry = true
	}
	switch {
	case n.Value == "has" || n.Value == "is":
	case !slices.Contains(r.dialect.names, n.Value):
		r.refuse(n, "unknown name %s; text goes in quotes, the fields are %s, and the functions are %s",
			n.Value, strings.Join(r.dialect.names, ", "), strings.Join(functions, ", "))
	case n.Value == "summary":
		r.readsSummary = true
	case n.Value == "lists":
		r.unsearchedLists = append(r.unsearchedLists, n)
	}
}

func (r *reviewer) call(n *ast.CallNode) {
	if !isName(n.Callee, "has") && !isName(n.Callee, "is") {
		r.refuse(n, "%s is not a function; the functions are %s", n.Callee, strings.Join(functions, ", "))
		return
	}
	if len(n.Arguments) != 2 {
		return // the type check says so
	}
	searched, wanted := n.Arguments[0], n.Arguments[1]
	if isLiteral(searched) || isArray(searched) || isName(searched, "attributes") || isName(searched, "hour") {
		r.refuse(searched, "name the field to search first, as in %s", example)
	}
	if _, quoted := wanted.(*ast.StringNode); isLiteral(wanted) && !quoted {
		r.refuse(wanted, "put what to look for in quotes, as in %s", example)
	}
	if name, ok := memberName(wanted, "lists"); ok {
		r.lists = append(r.lists, name)
		mention := wanted.(*ast.MemberNode).Node
		r.unsearchedLists = slices.DeleteFunc(r.unsearchedLists, func(node ast.Node) bool { return node == mention })
	}
}

func (r *reviewer) loop(n *ast.PredicateNode) {
	each(n.Node, func(inner ast.Node) {
		switch inner := inner.(type) {
		case *ast.PredicateNode:
			r.refuse(inner, "any, all, none, one and count cannot be nested; use has or in for the inner one")
		case *ast.BinaryNode:
			_, onMember := subject(inner.Left).(*ast.PointerNode)
			if inner.Operator == "+" || (inner.Operator == "matches" && !onMember) {
				r.refuse(inner, "inside any, all, none, one and count, + cannot be used and matches applies only to #")
			}
		}
	})
}

func (r *reviewer) binary(n *ast.BinaryNode) {
	switch n.Operator {
	case "matches":
		r.pattern(n)
	case "..":
		from, fromIsNumber := n.Left.(*ast.IntegerNode)
		to, toIsNumber := n.Right.(*ast.IntegerNode)
		if !fromIsNumber || !toIsNumber || from.Value > to.Value || to.Value-from.Value > maxRange {
			r.refuse(n, "a range goes up by at most %d between whole numbers, as in 9..17; otherwise use < and >", maxRange)
		}
	case "==", "!=", "in":
		if isLiteral(n.Right) || isArray(n.Right) {
			each(n.Right, func(value ast.Node) { r.comparison(n.Left, value) })
		}
	}
}

// comparison refuses a text that the field can never be equal to.
func (r *reviewer) comparison(field, value ast.Node) {
	literal, ok := value.(*ast.StringNode)
	switch {
	case !ok:
	case isName(field, "weekday") && !slices.Contains(weekdays, literal.Value):
		r.refuse(literal, "weekday is one of %s", strings.Join(weekdays, ", "))
	case isName(field, "host") && literal.Value != hostOf("//"+literal.Value):
		r.refuse(literal, `host is a name in lower case without "www.", such as "example.org"`)
	}
}

func (r *reviewer) pattern(n *ast.BinaryNode) {
	pattern, quoted := n.Right.(*ast.StringNode)
	if !quoted || !isField(subject(n.Left)) {
		r.refuse(n, `matches takes one field and a quoted pattern, as in title matches "^v[0-9]"`)
		return
	}
	steps, bytes, err := patternSize(pattern.Value)
	if err != nil {
		r.refuse(pattern, "%v", err)
		return
	}
	r.patternSteps += steps
	r.patternBytes += bytes
	if r.patternSteps > maxPatternSteps {
		r.refuse(pattern, "the pattern is too large; use smaller counts in {}")
	}
}

// patternSize returns how many instructions a regular expression compiles to, and the memory that they take.
func patternSize(pattern string) (steps, bytes int, err error) {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return 0, 0, err
	}
	compiled, err := syntax.Compile(parsed.Simplify())
	if err != nil {
		return 0, 0, err
	}
	for _, instruction := range compiled.Inst {
		bytes += 40 + 4*len(instruction.Rune)
	}
	return len(compiled.Inst), bytes, nil
}

// subject looks through calls such as lower(title).
func subject(node ast.Node) ast.Node {
	if call, ok := node.(*ast.BuiltinNode); ok && len(call.Arguments) == 1 {
		return subject(call.Arguments[0])
	}
	return node
}

func isField(node ast.Node) bool {
	switch node.(type) {
	case *ast.IdentifierNode, *ast.MemberNode, *ast.PointerNode:
		return true
	}
	return false
}
