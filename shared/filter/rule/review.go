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
var functions = []string{"has", "is", "any", "all", "none", "one", "count", "len", "lower", "upper", "trim", "int", "float", "string", "abs"}

var weekdays = []string{"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}

const (
	// maxPatternSteps bounds the compiled size of all of a rule's regular expressions.
	maxPatternSteps = 1500
	// maxRange is the longest range, such as 9..17.
	maxRange = 1000
)

// reviewer finds the first thing in a rule that is unknown, can never match, or could make the
// work grow faster than the alert. Expr cannot interrupt a program, so the bound is set here.
type reviewer struct {
	mistake      *file.Error
	patternSteps int
}

func (r *reviewer) refuse(node ast.Node, format string, args ...any) {
	if r.mistake == nil {
		r.mistake = &file.Error{Location: node.Location(), Message: fmt.Sprintf(format, args...)}
	}
}

// Visit implements ast.Visitor.
func (r *reviewer) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		if names := fieldNames(); !slices.Contains(names, n.Value) && n.Value != "has" && n.Value != "is" {
			r.refuse(n, "unknown name %s; text goes in quotes, the fields are %s, and the functions are %s",
				n.Value, strings.Join(names, ", "), strings.Join(functions, ", "))
		}
	case *ast.BuiltinNode:
		if !slices.Contains(functions, n.Name) {
			r.refuse(n, "rules cannot use %s; the functions are %s", n.Name, strings.Join(functions, ", "))
		}
	case *ast.CallNode:
		if !isName(n.Callee, "has") && !isName(n.Callee, "is") {
			r.refuse(n, "%s is not a function; the functions are %s", n.Callee, strings.Join(functions, ", "))
		} else if len(n.Arguments) > 0 && !searchable(n.Arguments[0]) {
			r.refuse(n.Arguments[0], "name the field to search first, as in %s", example)
		}
	case *ast.MemberNode:
		_, index := n.Property.(*ast.IntegerNode)
		if _, named := attributeName(n); !index && !named {
			r.refuse(n, `only attributes has named parts, as in attributes.team or attributes["build.status"]`)
		}
	case *ast.ArrayNode:
		for _, member := range n.Nodes {
			if !isLiteral(member) {
				r.refuse(member, "a list can hold only quoted texts and numbers")
			}
		}
	case *ast.PredicateNode:
		r.loop(n)
	case *ast.BinaryNode:
		r.binary(n)
	case *ast.VariableDeclaratorNode, *ast.SequenceNode, *ast.MapNode, *ast.BytesNode:
		r.refuse(n, "a rule is one condition, without variables, maps or bytes")
	}
}

func (r *reviewer) loop(n *ast.PredicateNode) {
	each(n.Node, func(inner ast.Node) {
		switch inner := inner.(type) {
		case *ast.PredicateNode:
			r.refuse(inner, "any, all, none, one and count cannot be nested; use has or in for the inner one")
		case *ast.BinaryNode:
			_, member := subject(inner.Left).(*ast.PointerNode)
			if inner.Operator == "+" || inner.Operator == "matches" && !member {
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
		from, ok1 := n.Left.(*ast.IntegerNode)
		to, ok2 := n.Right.(*ast.IntegerNode)
		if !ok1 || !ok2 || from.Value > to.Value || to.Value-from.Value > maxRange {
			r.refuse(n, "a range goes up by at most %d between whole numbers, as in 9..17; otherwise use < and >", maxRange)
		}
	case "==", "!=", "in":
		each(n.Right, func(value ast.Node) {
			s, ok := value.(*ast.StringNode)
			switch {
			case !ok || !isLiteral(n.Right) && !isList(n.Right):
			case isName(n.Left, "weekday") && !slices.Contains(weekdays, s.Value):
				r.refuse(s, "weekday is one of %s", strings.Join(weekdays, ", "))
			case isName(n.Left, "host") && s.Value != hostOf("//"+s.Value):
				r.refuse(s, `host is a name in lower case without "www.", such as "example.org"`)
			}
		})
	}
}

func (r *reviewer) pattern(n *ast.BinaryNode) {
	pattern, literal := n.Right.(*ast.StringNode)
	switch subject(n.Left).(type) {
	case *ast.IdentifierNode, *ast.MemberNode, *ast.PointerNode:
	default:
		literal = false
	}
	if !literal {
		r.refuse(n, `matches takes one field and a quoted pattern, as in title matches "^v[0-9]"`)
		return
	}
	parsed, err := syntax.Parse(pattern.Value, syntax.Perl)
	if err != nil {
		r.refuse(pattern, "%v", err)
		return
	}
	compiled, _ := syntax.Compile(parsed.Simplify()) // never fails on what parsed
	if r.patternSteps += len(compiled.Inst); r.patternSteps > maxPatternSteps {
		r.refuse(pattern, "the pattern is too large; use smaller counts in {}")
	}
}

// subject looks through calls such as lower(title).
func subject(node ast.Node) ast.Node {
	if call, ok := node.(*ast.BuiltinNode); ok && len(call.Arguments) == 1 {
		return subject(call.Arguments[0])
	}
	return node
}

// searchable rules out the first arguments of has and is that would silently never match.
func searchable(node ast.Node) bool {
	return !isLiteral(node) && !isList(node) && !isName(node, "attributes") && !isName(node, "hour")
}

func isName(node ast.Node, name string) bool {
	identifier, ok := node.(*ast.IdentifierNode)
	return ok && identifier.Value == name
}

func isList(node ast.Node) bool {
	_, ok := node.(*ast.ArrayNode)
	return ok
}

func isLiteral(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.StringNode, *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode:
		return true
	case *ast.UnaryNode:
		return isLiteral(n.Node)
	}
	return false
}

type visitor func(ast.Node)

func (v visitor) Visit(node *ast.Node) { v(*node) }

// each calls visit for node and everything in it.
func each(node ast.Node, visit visitor) { ast.Walk(&node, visit) }
