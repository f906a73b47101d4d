package client

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strings"
	"testing"
)

func TestNoPartKnowsOfTheSession(t *testing.T) {
	files := token.NewFileSet()
	mentions := 0
	for _, path := range must(filepath.Glob("*.go")) {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		for node := range ast.Preorder(must(parser.ParseFile(files, path, nil, parser.SkipObjectResolution))) {
			name, ok := node.(*ast.Ident)
			if !ok || name.Name != "Session" {
				continue
			}
			mentions++
			if !strings.HasPrefix(path, "session") {
				t.Errorf("%v: only session*.go may name the Session; hand this part what it needs", files.Position(name.Pos()))
			}
		}
	}
	if mentions == 0 {
		t.Error("the Session was not found")
	}
}
