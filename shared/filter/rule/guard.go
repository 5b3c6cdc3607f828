package rule

import "github.com/expr-lang/expr/ast"

// guard rewrites each test of an attribute to `"name" in attributes && test`. Without it,
// `attributes.score > 5` would fail on every alert that has no score, and so deliver them all.
type guard struct {
	// settled holds the uses of attributes that are guarded, or that expect to find nothing.
	settled map[ast.Node]bool
	// tests maps a guarded test to the test as it was written.
	tests map[ast.Node]*ast.BinaryNode
}

// Visit implements ast.Visitor. It sees a node after its children, so the innermost test gets the guard.
func (g *guard) Visit(node *ast.Node) {
	if g.settled == nil {
		g.settled = map[ast.Node]bool{}
		g.tests = map[ast.Node]*ast.BinaryNode{}
	}
	switch n := (*node).(type) {
	case *ast.BinaryNode:
		g.binary(node, n)
	case *ast.UnaryNode:
		if n.Operator != "not" && n.Operator != "!" {
			return
		}
		// `a not in b` parses as `not (a in b)`, but is one test, like `a != b`.
		if test, ok := g.tests[n.Node]; ok && n.Location().From >= test.Location().From {
			guarded := n.Node.(*ast.BinaryNode)
			n.Node = test
			guarded.Right = n
			*node = guarded
			delete(g.tests, guarded)
			return
		}
		g.protect(&n.Node)
	case *ast.CallNode:
		g.protect(node)
	case *ast.BuiltinNode:
		if n.Name == "any" || n.Name == "all" || n.Name == "none" || n.Name == "one" {
			g.protect(node)
		}
	case *ast.PredicateNode:
		g.protect(&n.Node)
	case *ast.ConditionalNode:
		g.protect(&n.Cond)
	}
}

func (g *guard) binary(node *ast.Node, n *ast.BinaryNode) {
	_, nilLeft := n.Left.(*ast.NilNode)
	_, nilRight := n.Right.(*ast.NilNode)
	switch n.Operator {
	case "??":
		g.settle(n.Left)
	case "and", "&&", "or", "||":
		g.protect(&n.Left)
		g.protect(&n.Right)
	case "==", "!=", "<", "<=", ">", ">=", "in", "matches", "contains", "startsWith", "endsWith":
		if nilLeft || nilRight {
			g.settle(n)
		}
		if g.protect(node) {
			g.tests[*node] = n
		}
	}
}

func (g *guard) settle(node ast.Node) {
	each(node, func(use ast.Node) { g.settled[use] = true })
}

// protect makes the test false unless the alert has the attributes that it reads, if it reads any.
func (g *guard) protect(test *ast.Node) bool {
	var present ast.Node
	each(*test, func(use ast.Node) {
		name, ok := memberName(use, "attributes")
		if !ok || g.settled[use] {
			return
		}
		g.settled[use] = true
		var check ast.Node = &ast.BinaryNode{
			Operator: "in",
			Left:     &ast.StringNode{Value: name},
			Right:    &ast.IdentifierNode{Value: "attributes"},
		}
		if present != nil {
			check = &ast.BinaryNode{Operator: "&&", Left: present, Right: check}
		}
		present = check
	})
	if present != nil {
		ast.Patch(test, &ast.BinaryNode{Operator: "&&", Left: present, Right: *test})
	}
	return present != nil
}
