package rule

import "github.com/expr-lang/expr/ast"

type visitor func(ast.Node)

func (v visitor) Visit(node *ast.Node) { v(*node) }

// each calls visit for node and everything in it, innermost first.
func each(node ast.Node, visit visitor) { ast.Walk(&node, visit) }

func isName(node ast.Node, name string) bool {
	identifier, ok := node.(*ast.IdentifierNode)
	return ok && identifier.Value == name
}

func isArray(node ast.Node) bool {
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

// memberName returns the name in field.name or field["name"].
func memberName(node ast.Node, field string) (string, bool) {
	member, ok := node.(*ast.MemberNode)
	if !ok || !isName(member.Node, field) {
		return "", false
	}
	name, ok := member.Property.(*ast.StringNode)
	if !ok {
		return "", false
	}
	return name.Value, true
}

// conjuncts returns the tests that a node joins with "and", or the node alone.
func conjuncts(node ast.Node) []ast.Node { return operands(node, "and", "&&") }

// disjuncts returns the tests that a node joins with "or", or the node alone.
func disjuncts(node ast.Node) []ast.Node { return operands(node, "or", "||") }

func operands(node ast.Node, word, symbol string) []ast.Node {
	n, ok := node.(*ast.BinaryNode)
	if !ok || (n.Operator != word && n.Operator != symbol) {
		return []ast.Node{node}
	}
	return append(operands(n.Left, word, symbol), operands(n.Right, word, symbol)...)
}

// texts returns the quoted texts in a node, in order.
func texts(node ast.Node) []string {
	var found []string
	each(node, func(inner ast.Node) {
		if literal, ok := inner.(*ast.StringNode); ok {
			found = append(found, literal.Value)
		}
	})
	return found
}
