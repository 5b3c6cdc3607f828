package store

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// Every key is built by partition or one, with the kind as the second argument.
func TestEveryKindOfRecordIsListedForBackup(t *testing.T) {
	positions := token.NewFileSet()
	found := 0
	for _, path := range Must(filepath.Glob("*.go")) {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		for node := range ast.Preorder(Must(parser.ParseFile(positions, path, nil, 0))) {
			name, ok := kindInCall(node)
			if !ok {
				continue
			}
			found++
			if _, listed := kinds[name]; !listed {
				t.Errorf("%v: add the kind %q to kinds.go, to say what a backup does with it", positions.Position(node.Pos()), name)
			}
		}
	}
	if found < len(kinds) {
		t.Errorf("found %d keys for %d kinds; are keys built in a new way?", found, len(kinds))
	}
}

func kindInCall(node ast.Node) (string, bool) {
	call, ok := node.(*ast.CallExpr)
	if !ok || len(call.Args) < 2 {
		return "", false
	}
	function, ok := call.Fun.(*ast.Ident)
	if !ok || function.Name != "partition" && function.Name != "one" {
		return "", false
	}
	literal, ok := call.Args[1].(*ast.BasicLit)
	if !ok {
		return "", false
	}
	return Must(strconv.Unquote(literal.Value)), true
}
