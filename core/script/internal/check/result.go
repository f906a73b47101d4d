package check

import (
	"maps"
	"slices"

	"github.com/salient-net/salient/core/script/internal/diag"
	"github.com/salient-net/salient/core/script/internal/host"
	"github.com/salient-net/salient/core/script/internal/ir"
	"github.com/salient-net/salient/core/script/internal/syntax"
	"github.com/salient-net/salient/core/script/internal/vm"
)

// A Result is a checked script. Its program has no code until its functions are compiled.
type Result struct {
	Program   *vm.Program
	Functions []*ir.Function
	// Lookups must be given their numbers before the functions are compiled.
	Lookups []Lookup

	// The rest describes the main script, with what it inherits from other scripts.
	Base      *host.Bound
	Paths     []string
	Doc       string
	Variables []Variable
	Signals   []Signal
	// Declared has the place of each member, and under "" that of the script.
	Declared map[string]diag.Position
}

// A Lookup is a constant name that the host is to turn into a number.
type Lookup struct {
	Table, Name string
	Argument    *ir.Node
}

// A Variable describes a member variable.
type Variable struct {
	Name, Doc string
	// Type is what it holds. For an export with no type of its own, it is that of its first value.
	Type *vm.Type
	// Initial is its first value. It is null in a mode, unless that of an export is a constant.
	Initial vm.Value
	// Annotation is "export", "export_range" and so on, or "", and Arguments are its arguments.
	Annotation string
	Arguments  []vm.Value
	// Group is the name given by the last @export_group or its like.
	Group string
	// Offset and Words are its place in a mechanic's state. Count is the size of an array there, and otherwise 1.
	Offset, Words, Count int
}

// A Signal describes a signal.
type Signal struct {
	Name, Doc string
	Params    []Parameter
}

// A Parameter is one of a signal.
type Parameter struct {
	Name string
	Type *vm.Type
}

// finish completes the classes of a script that has no errors, and describes it.
func (c *checker) finish(main *class) {
	for _, k := range c.classes {
		c.checkOverrides(k)
		c.finishClass(k)
	}
	for _, k := range slices.Backward(c.classes) {
		if k.outer == nil {
			c.addStatics(k)
		}
	}
	c.Paths = slices.Sorted(maps.Keys(c.scripts))
	c.Doc = main.tree.Doc
	c.Declared = map[string]diag.Position{"": main.tree.Pos()}
	c.Program.Tuning = make([]vm.Value, len(main.runtime.Fields))
	c.describe(main)
	if init := main.runtime.Init; init != nil && (c.Program.Mechanic || init.Required > 0) {
		c.fail(c.Declared["_init"], "a mechanic cannot have _init, and a mode's takes no arguments; use a hook")
	}
	if main.tree.Abstract {
		c.fail(main.tree.Pos(), "an @abstract script cannot be run; use one that extends it")
	}
}

// addStatics orders static initializers as Godot does: a script's after its base's, and before its inner classes'.
func (c *checker) addStatics(k *class) {
	if k.staticsAdded {
		return
	}
	k.staticsAdded = true
	if k.base != nil && k.base.outer == nil {
		c.addStatics(k.base)
	}
	if k.setStatics != nil {
		c.Program.SetStatics = append(c.Program.SetStatics, k.setStatics)
	}
	for _, m := range k.members {
		if _, isClass := m.tree.(*syntax.Class); isClass {
			c.addStatics(c.byType[m.names.Class])
		}
	}
}

func (c *checker) finishClass(k *class) {
	c.Program.Classes = append(c.Program.Classes, k.runtime)
	k.runtime.FieldNames = make([]string, len(k.runtime.Fields))
	for _, f := range k.methods {
		k.runtime.Methods = append(k.runtime.Methods, f.target)
	}
	if m := k.find("_init"); m != nil && m.function != nil {
		k.runtime.Init = m.function.target
	}
	for owner := k; owner != nil; owner = owner.base {
		for _, m := range owner.members {
			switch v := m.variable; {
			case v == nil || m.state != resolved:
			case v.Static:
				c.Program.Statics[v.Field] = v.Type
			default:
				k.runtime.Fields[v.Field], k.runtime.FieldNames[v.Field] = v.Type, m.name
			}
		}
	}
}

func (c *checker) describe(k *class) {
	if k.base != nil {
		c.describe(k.base)
	}
	if c.Program.Mechanic {
		c.newFunction(k, nil, true).mergeFirstZeros()
	}
	for _, m := range k.members {
		c.Declared[m.name] = m.tree.Pos()
		if tree, ok := m.tree.(*syntax.Signal); ok {
			signal := Signal{Name: m.name, Doc: tree.Doc}
			for i, param := range tree.Params {
				signal.Params = append(signal.Params, Parameter{param.Name, m.signal.Params[i]})
			}
			c.Signals = append(c.Signals, signal)
		}
		if m.variable != nil {
			c.Variables = append(c.Variables, c.describeVariable(m.variable))
		}
	}
}

func (c *checker) describeVariable(v *variable) Variable {
	d := Variable{Name: v.tree.Name, Doc: v.tree.Doc, Type: v.Type, Arguments: v.args}
	if v.first != nil && (v.exported() || v.slot != nil) {
		d.Initial = *v.first
	}
	if v.exported() {
		d.Annotation, d.Group = v.tree.Annotations[0].Name, v.tree.Group
		if v.weak && v.first != nil {
			d.Type = d.Initial.Type()
		}
		if c.Program.Mechanic {
			c.Program.Tuning[v.Field] = d.Initial
		}
	}
	if v.slot == nil {
		return d
	}
	items, elem := []vm.Value{d.Initial}, v.Type
	if v.Type.Kind.IsList() {
		items, elem = d.Initial.Items(), v.Type.Elem
	}
	v.slot.Offset = len(c.Program.InitialState)
	d.Offset, d.Count = v.slot.Offset, len(items)
	d.Words = d.Count * elem.Kind.Words()
	if d.Offset+d.Words > vm.MaxStateWords {
		c.fail(v.tree.Pos(), "a mechanic's variables can take %d bytes at most; keep fewer", 4*vm.MaxStateWords)
	}
	words := make([]uint32, d.Words)
	for i, item := range items {
		if item.Kind() == vm.StringName {
			c.Program.AddName(item.Text())
		}
		c.Program.Encode(item, words[i*elem.Kind.Words():])
	}
	c.Program.InitialState = append(c.Program.InitialState, words...)
	return d
}
