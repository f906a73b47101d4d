package check

import (
	"slices"
	"strings"

	"github.com/salient-net/salient/core/script/internal/syntax"
)

// reducible reports whether Godot accepts the collections that a constant's value makes. A literal may be the value
// itself, or be inside another, indexed, or given to Array() or Dictionary(). It may not be an operand.
func reducible(e syntax.Expr) bool {
	all := func(parts ...syntax.Expr) bool {
		return !slices.ContainsFunc(parts, func(part syntax.Expr) bool { return !reducible(part) })
	}
	switch e := e.(type) {
	case *syntax.Array:
		return all(e.Items...)
	case *syntax.Dictionary:
		return all(e.Keys...) && all(e.Values...)
	case *syntax.Index:
		return all(e.Base, e.Key)
	case *syntax.Call:
		if isName(e.Callee, "Array") || isName(e.Callee, "Dictionary") {
			return all(e.Args...)
		}
	}
	return !makesCollection(e)
}

// makesCollection reports whether an expression has a literal or a constructor of a collection.
func makesCollection(e syntax.Expr) bool {
	var parts []syntax.Expr
	switch e := e.(type) {
	case *syntax.Array, *syntax.Dictionary:
		return true
	case *syntax.Unary:
		parts = append(parts, e.Operand)
	case *syntax.Binary:
		parts = append(parts, e.Left, e.Right)
	case *syntax.Ternary:
		parts = append(parts, e.Condition, e.Then, e.Else)
	case *syntax.TypeTest:
		parts = append(parts, e.Operand)
	case *syntax.Attribute:
		parts = append(parts, e.Base)
	case *syntax.Index:
		parts = append(parts, e.Base, e.Key)
	case *syntax.Call:
		name, ok := e.Callee.(*syntax.Identifier)
		if ok && (name.Name == "Array" || name.Name == "Dictionary" || strings.HasPrefix(name.Name, "Packed")) {
			return true
		}
		parts = e.Args
	}
	return slices.ContainsFunc(parts, makesCollection)
}
