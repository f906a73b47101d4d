// Package syntax turns the text of a script into a tree. It knows no types and resolves no names.
package syntax

import "github.com/salient-net/salient/core/script/internal/diag"

// A Node is any part of the tree.
type Node interface{ Pos() diag.Position }

// An Expr is a node that has a value.
type Expr = Node

// A Stmt is a statement. An expression can be one.
type Stmt = Node

// At is the position that every node embeds.
type At diag.Position

// Pos returns the position.
func (a At) Pos() diag.Position { return diag.Position(a) }

// Declarations.
type (
	// A Class is a file or an inner class.
	Class struct {
		At
		Name, Doc string
		Abstract  bool
		// Extends has the names after extends, and ExtendsPath the quoted path before them.
		Extends     *TypeName
		ExtendsPath string
		Members     []Node
	}
	// A Variable is a variable, a constant or a parameter.
	Variable struct {
		At
		Name, Doc string
		Type      *TypeName
		Value     Expr
		// Infer is set by :=.
		Infer, Constant, Static bool
		Annotations             []*Annotation
		// Group is the name given by the last @export_group or its like.
		Group string
		// Getter and Setter are each a *Function, an *Identifier that names one, or nil.
		Getter, Setter Node
	}
	// A Function is a named function or a lambda.
	Function struct {
		At
		Name             string
		Params           []*Variable
		Result           *TypeName
		Body             []Stmt
		Static, Abstract bool
	}
	// A Signal declares a signal.
	Signal struct {
		At
		Name, Doc string
		Params    []*Variable
	}
	// An Enum declares integer constants, and may have a name.
	Enum struct {
		At
		Name   string
		Values []*Variable
	}
	// An Annotation is a name after @, with its arguments.
	Annotation struct {
		At
		Name string
		Args []Expr
	}
	// A TypeName is a dotted name, with the element types of a collection.
	TypeName struct {
		At
		Path []string
		Args []*TypeName
	}
)

// Statements.
type (
	// An Assign is = or, if Operator is set, a compound assignment.
	Assign struct {
		At
		Operator      string
		Target, Value Expr
	}
	// An If has an elif as the only statement of Else.
	If struct {
		At
		Condition  Expr
		Then, Else []Stmt
	}
	// A While is a while loop.
	While struct {
		At
		Condition Expr
		Body      []Stmt
	}
	// A For is a for loop.
	For struct {
		At
		Variable *Variable
		Over     Expr
		Body     []Stmt
	}
	// A Match is a match statement.
	Match struct {
		At
		Subject  Expr
		Branches []*Branch
	}
	// A Branch is one case of a Match. A pattern is an expression, a *Variable that binds, a *Rest, or an *Array or
	// *Dictionary of patterns.
	Branch struct {
		At
		Patterns []Node
		Guard    Expr
		Body     []Stmt
	}
	// A Rest is the pattern "..".
	Rest struct{ At }
	// A Return may have a value.
	Return struct {
		At
		Value Expr
	}
	// A Keyword is break, continue or pass.
	Keyword struct {
		At
		Word string
	}
)

// Expressions.
type (
	// A Literal holds nil, a bool, an int64, a float64, a string or a StringName.
	Literal struct {
		At
		Value any
	}
	// A StringName is the value of &"text".
	StringName string
	// An Identifier is a name, self or super.
	Identifier struct {
		At
		Name string
	}
	// A Unary is -, +, ~ or not.
	Unary struct {
		At
		Operator string
		Operand  Expr
	}
	// A Binary has two operands. && and || are given as "and" and "or".
	Binary struct {
		At
		Operator    string
		Left, Right Expr
	}
	// A Ternary is "Then if Condition else Else".
	Ternary struct {
		At
		Condition, Then, Else Expr
	}
	// A TypeTest is "is" or "as".
	TypeTest struct {
		At
		Operator string
		Operand  Expr
		Type     *TypeName
	}
	// An Attribute is Base.Name.
	Attribute struct {
		At
		Base Expr
		Name string
	}
	// An Index is Base[Key].
	Index struct {
		At
		Base, Key Expr
	}
	// A Call is Callee(Args).
	Call struct {
		At
		Callee Expr
		Args   []Expr
	}
	// An Array is a literal in square brackets.
	Array struct {
		At
		Items []Expr
	}
	// A Dictionary is a literal in braces. In a pattern, a value may be nil.
	Dictionary struct {
		At
		Keys, Values []Expr
	}
)
