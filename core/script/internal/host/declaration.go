// Package host owns what a program that embeds scripts declares to them: its classes as plain data, the types and
// builtins that are made from those, and the GDScript that shows the same classes to Godot's editor.
package host

// A Role says what a class is for.
type Role uint8

// The roles of classes. The first two are also the dialects of the language.
const (
	// Mechanic is a base class of scripts that allocate nothing, and keep their variables in words of the host.
	Mechanic Role = iota + 1
	// Mode is a base class of scripts that have the whole language.
	Mode
	// HandleClass is a class of things that the host keeps and names by 32-bit ids, where 0 is null.
	HandleClass
	// StructClass is a class of read-only results.
	StructClass
)

func (r Role) String() string { return [...]string{"", "mechanic", "mode", "handle", "struct"}[r] }

// A Class declares one class. Every type in it is written as in GDScript, such as "Array[SalientPlayer]". Another
// class's enum is written with that class's name.
type Class struct {
	Name, Doc string
	Role      Role
	// Extends is an earlier base class of the same role, or else the class of Godot that the generated file extends:
	// by default Node for a base class, and RefCounted for the others.
	Extends    string
	Constants  []Constant
	Enums      []Enum
	Properties []Property
	Methods    []Method
	Hooks      []Hook
	// Hints say what to write in place of a name that the class lacks, or of setting a property that is read-only.
	Hints map[string]string
	// NeverNull, if set, refuses to test a value of the class for null, and says what to write instead.
	NeverNull string
}

// A Constant has a Value that ValueOf takes.
type Constant struct {
	Name, Doc string
	Value     any
}

// An Enum numbers its Values from 0.
type Enum struct {
	Name, Doc string
	Values    []string
}

// A Property is a variable of a class. It is read-only if it has no Set. A struct's have neither Get nor Set.
type Property struct {
	Name, Type, Doc string
	// Get returns the value, and Set takes it as argument 0.
	Get, Set func(*Call)
	// Only keeps the property to one dialect, and SetOnly keeps setting it to one.
	Only, SetOnly Role
}

// A Method is a function that scripts call.
type Method struct {
	Name, Doc string
	Params    []Param
	// Result is empty for none.
	Result string
	// Variadic lets any values follow the parameters, as with print.
	Variadic bool
	// Only keeps the method to one dialect.
	Only Role
	// Steps is charged for each call. A step is about 2 ns.
	Steps int64
	Func  func(*Call)
}

// A Param is a parameter of a method or a hook.
type Param struct {
	Name, Type string
	// Default makes it optional. It is a value that ValueOf takes.
	Default any
	// Lookup names a table of the host. The argument must then be a constant StringName, which the host turns into a
	// number when the script is compiled, and the method gets that int.
	Lookup string
}

// A Hook is a function that a script may override, and the host calls.
type Hook struct {
	Name, Doc string
	Params    []Param
	// Result is empty for none.
	Result string
}
