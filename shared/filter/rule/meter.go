package rule

import (
	"reflect"

	"github.com/expr-lang/expr/ast"
)

// MaxWork is how much a user's rules may do together for one alert. A unit is roughly a nanosecond, or a
// tenth of a byte allocated. Work is counted and not timed, so a busy machine decides as an idle one does.
const MaxWork = 50_000_000

// What each thing costs, in the units of MaxWork.
const (
	costPerStep       = 20  // one operator or call
	costPerByteRead   = 1   // comparing or searching
	costPerByteCopied = 10  // lower, upper, + and the like
	costPerByteFolded = 100 // removing case and accents
	costPerMatch      = 100 // judging whether a place in a text begins or ends a word
	// costPerPatternStep is for each byte, and each instruction of the regular expression that reads it.
	costPerPatternStep = 2
)

// meter counts the work done for one alert.
type meter struct{ spent int }

func (m *meter) exhausted() bool { return m.spent > MaxWork }

// charge returns ErrRanOut if the work that is about to be done is more than is left.
func (m *meter) charge(work int) error {
	m.spent += work
	if m.exhausted() {
		return ErrRanOut
	}
	return nil
}

// spend charges for an operation on a value, and hands the value on.
func (m *meter) spend(value any, costPerByte int) (any, error) {
	return value, m.charge(costPerStep + costPerByte*sizeOf(value))
}

// loop charges for every turn of a loop over a list, and hands the list on.
func (m *meter) loop(list any, costPerTurn int) (any, error) {
	turns := 0
	if v := reflect.ValueOf(list); v.Kind() == reflect.Slice {
		turns = v.Len()
	}
	return list, m.charge(turns * costPerTurn)
}

// sizeOf estimates a value's bytes.
func sizeOf(value any) int {
	const bytesPerMember = 16
	size := 0
	switch value := value.(type) {
	case string:
		size = len(value)
	case []int:
		size = bytesPerMember * len(value)
	case []string:
		for _, member := range value {
			size += bytesPerMember + len(member)
		}
	case []any:
		for _, member := range value {
			size += bytesPerMember + sizeOf(member)
		}
	case map[string]any:
		for name, member := range value {
			size += bytesPerMember + len(name) + sizeOf(member)
		}
	}
	return size
}

// metering rewrites an expression so that each operand passes through the meter on its way to its operator:
// lower(title) becomes lower(spend(title, 10)). Expr has no other way to stop a program.
// The functions has and is charge for themselves.
type metering struct{}

// Visit implements ast.Visitor.
func (metering) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.BinaryNode:
		meterOperands(n)
	case *ast.SliceNode:
		meterValue(&n.Node, costPerByteCopied)
	case *ast.MemberNode:
		if _, byIndex := n.Property.(*ast.IntegerNode); byIndex {
			meterValue(&n.Node, costPerByteRead)
		}
	case *ast.BuiltinNode:
		meterArguments(n)
	}
}

func meterOperands(n *ast.BinaryNode) {
	switch n.Operator {
	case "matches":
		steps, _, _ := patternSize(n.Right.(*ast.StringNode).Value) // the review has checked it
		meterValue(&n.Left, costPerPatternStep*steps)
	case "+":
		meterValue(&n.Left, costPerByteCopied)
		meterValue(&n.Right, costPerByteCopied)
	case "==", "!=", "<", "<=", ">", ">=", "in", "contains", "startsWith", "endsWith":
		meterValue(&n.Left, costPerByteRead)
		if !isName(n.Right, "attributes") { // looking a name up costs the same in any map
			meterValue(&n.Right, costPerByteRead)
		}
	}
}

func meterArguments(n *ast.BuiltinNode) {
	if len(n.Arguments) == 2 {
		if body, isLoop := n.Arguments[1].(*ast.PredicateNode); isLoop {
			steps := 0
			each(body, func(ast.Node) { steps++ })
			n.Arguments[0] = meterCall("loop", n.Arguments[0], steps*costPerStep)
			return
		}
	}
	for i := range n.Arguments {
		meterValue(&n.Arguments[i], costPerByteCopied)
	}
}

func meterValue(node *ast.Node, costPerByte int) {
	switch (*node).Type().Kind() {
	case reflect.Bool, reflect.Int, reflect.Float64:
		return
	}
	if _, isNil := (*node).(*ast.NilNode); isNil || isLiteral(*node) {
		return
	}
	*node = meterCall("spend", *node, costPerByte)
}

func meterCall(function string, value ast.Node, cost int) ast.Node {
	call := &ast.CallNode{
		Callee:    &ast.IdentifierNode{Value: function},
		Arguments: []ast.Node{value, &ast.IntegerNode{Value: cost}},
	}
	call.SetLocation(value.Location())
	return call
}
