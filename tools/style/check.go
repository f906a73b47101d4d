package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
)

// maxAssigned allows a swap, or a pair such as a least and a most.
const maxAssigned = 2

// checkFile returns a line for each place that does several things at once.
func checkFile(positions *token.FileSet, file *ast.File) (findings []string) {
	report := func(at ast.Node, why string) {
		findings = append(findings, fmt.Sprintf("%s: %s", positions.Position(at.Pos()), why))
	}
	const hidden = "the header hides a write; put it on the line before"
	ast.Inspect(file, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.IfStmt:
			if hidesWrite(n.Init, n.Cond) {
				report(n, hidden)
			}
		case *ast.SwitchStmt:
			if hidesWrite(n.Init, nil) {
				report(n, hidden)
			}
		case *ast.TypeSwitchStmt:
			if hidesWrite(n.Init, nil) {
				report(n, hidden)
			}
		case *ast.AssignStmt:
			if len(n.Rhs) > maxAssigned {
				report(n, "this assigns several values; give each a line")
			}
		case *ast.BlockStmt:
			if len(n.List) > 1 && positions.Position(n.Lbrace).Line == positions.Position(n.Rbrace).Line {
				report(n, "several statements share this line")
			}
		}
		return true
	})
	return findings
}

// hidesWrite reports whether the statement in a header does more than declare names, or make a
// call whose err or ok the condition tests.
func hidesWrite(init ast.Stmt, condition ast.Expr) bool {
	assignment, ok := init.(*ast.AssignStmt)
	if !ok {
		return init != nil
	}
	if assignment.Tok == token.DEFINE {
		return false
	}
	_, isCall := assignment.Rhs[0].(*ast.CallExpr)
	if !isCall || len(assignment.Rhs) > 1 || condition == nil || slices.ContainsFunc(assignment.Lhs, isNotName) {
		return true
	}
	result := assignment.Lhs[len(assignment.Lhs)-1].(*ast.Ident).Name
	return result != "err" && result != "ok" || !mentions(condition, result)
}

func isNotName(e ast.Expr) bool {
	_, isName := e.(*ast.Ident)
	return !isName
}

func mentions(e ast.Expr, name string) bool {
	for node := range ast.Preorder(e) {
		if identifier, ok := node.(*ast.Ident); ok && identifier.Name == name {
			return true
		}
	}
	return false
}
