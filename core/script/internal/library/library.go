// Package library owns GDScript's operators, global functions, constants and methods of built-in types, each with
// Godot's result to the bit. The checker finds them here by static types, and values that have none find them at run
// time, so the two cannot differ.
//
// Where Godot prints an error and carries on, a function here fails.
package library

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/script/internal/vm"
)

type (
	machine = vm.Machine
	value   = vm.Value
	builtin = vm.Builtin
)

var (
	boolType       = vm.Plain(vm.Bool)
	intType        = vm.Plain(vm.Int)
	floatType      = vm.Plain(vm.Float)
	stringType     = vm.Plain(vm.String)
	arrayType      = vm.Plain(vm.Array)
	dictionaryType = vm.Plain(vm.Dictionary)
	callableType   = vm.Plain(vm.Callable)
	variantType    = vm.Plain(vm.Variant)
	voidType       = vm.Plain(vm.Void)
)

// These stand in a method's signature for types that depend on its receiver.
var (
	// Element and Key are the types of the receiver's elements and keys.
	Element = &vm.Type{Kind: vm.Variant, Name: "Variant"}
	Key     = &vm.Type{Kind: vm.Variant, Name: "Variant"}
	// Elements and Keys are a collection of those. It is packed if the receiver is.
	Elements = &vm.Type{Kind: vm.Array, Name: "Array", Elem: Element}
	Keys     = &vm.Type{Kind: vm.Array, Name: "Array", Elem: Key}
)

var (
	// functions has constructors under the names of their types, and static methods as Type.name.
	functions = map[string][]*builtin{}
	// constants has those of types as Type.NAME.
	constants = map[string]value{}
	methods   [vm.Variant]map[string]*builtin
)

func init() {
	defineOperators()
	defineMath()
	defineRandom()
	defineGlobals()
	defineConstructors()
	defineVectors()
	defineGenericMath()
	defineStrings()
	defineArrays()
	defineDictionaries()
	defineCallables()
}

// function adds an overload of a global function.
func function(name string, b *builtin) *builtin {
	b.Name = name
	functions[name] = append(functions[name], b)
	return b
}

// constantFunction adds one that Godot also evaluates in constant expressions.
func constantFunction(name string, b *builtin) {
	b.Pure = true
	function(name, b)
}

// method adds a method, under each of some names, to the kind of its first parameter. A StringName has a String's.
func method(names string, b *builtin, defaults ...value) {
	kinds := []vm.Kind{b.Params[0].Kind}
	if kinds[0] == vm.String {
		kinds = append(kinds, vm.StringName)
	}
	b.Defaults = defaults
	for _, kind := range kinds {
		if methods[kind] == nil {
			methods[kind] = map[string]*builtin{}
		}
		for name := range strings.FieldsSeq(names) {
			named := *b
			named.Name = name
			methods[kind][name] = &named
		}
	}
}

// Function returns the overloads of a global function, a constructor or a static method.
func Function(name string) []*vm.Builtin { return functions[name] }

// Method returns a method of a built-in type, or nil.
func Method(kind vm.Kind, name string) *vm.Builtin {
	if kind >= vm.Variant {
		return nil
	}
	return methods[kind][name]
}

// Constant returns a global constant, or one of a type as Type.NAME.
func Constant(name string) (vm.Value, bool) {
	v, ok := constants[name]
	return v, ok
}

// enums has the enum of the constants whose names start in each way.
var enums = func() map[string]*vm.Type {
	result := vm.NewEnum("Error")
	types := map[string]*vm.Type{"OK": result, "FAILED": result, "TYPE": vm.NewEnum("Variant.Type")}
	for kind := vm.Vector2; kind <= vm.Vector3i; kind++ {
		types[vm.Plain(kind).Name+".AXIS"] = vm.NewEnum(vm.Plain(kind).Name + ".Axis")
	}
	return types
}()

// ConstantType returns the type of a constant that Constant knows.
func ConstantType(name string) *vm.Type {
	start, _, _ := strings.Cut(name, "_")
	return cmp.Or(enums[start], constants[name].Type())
}

// FunctionNames returns the names that Function knows, sorted.
func FunctionNames() []string { return slices.Sorted(maps.Keys(functions)) }

// ConstantNames returns the names that Constant knows, sorted.
func ConstantNames() []string { return slices.Sorted(maps.Keys(constants)) }

// MethodNames returns the names of a built-in type's methods, sorted.
func MethodNames(kind vm.Kind) []string {
	if kind >= vm.Variant {
		return nil
	}
	return slices.Sorted(maps.Keys(methods[kind]))
}

// Takes reports whether a builtin can be called with a number of arguments.
func Takes(b *vm.Builtin, count int) bool {
	return count >= len(b.Params)-len(b.Defaults) && (count <= len(b.Params) || b.Variadic)
}

// Choose returns the first overload that takes arguments of some types as they are, or else with conversions, or nil.
func Choose(overloads []*vm.Builtin, count int, typeOf func(i int) *vm.Type) *vm.Builtin {
	for _, converting := range [...]bool{false, true} {
		for _, b := range overloads {
			fits := Takes(b, count)
			for i := 0; fits && i < min(count, len(b.Params)); i++ {
				fits = b.Params[i].Includes(typeOf(i)) || converting && b.Params[i].Converts(typeOf(i))
			}
			if fits {
				return b
			}
		}
	}
	return nil
}
