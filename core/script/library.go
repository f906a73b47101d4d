package script

import (
	"github.com/salient-net/salient/core/script/internal/library"
	"github.com/salient-net/salient/core/script/internal/vm"
)

// An Entry is one function, method or constant of the language's library. Types are named as in GDScript.
type Entry struct {
	// Receiver is the type of a method, where "packed array" stands for all of them, and otherwise "".
	Receiver string
	// Name is that of its type for a constructor, and Type.name for a constant or a static method of a type.
	Name   string
	Params []string
	// Required counts the parameters that have no default.
	Required int
	Result   string
	// ModeOnly is set if it allocates.
	Variadic, Constant, ModeOnly bool
}

// Library lists the library, with an entry for each overload.
func Library() (entries []Entry) {
	add := func(receiver string, b *vm.Builtin, params []*Type) {
		entry := Entry{Receiver: receiver, Name: b.Name, Result: b.Result.Name, Variadic: b.Variadic, ModeOnly: b.Heap}
		entry.Required = len(params) - len(b.Defaults)
		for _, param := range params {
			entry.Params = append(entry.Params, param.Name)
		}
		entries = append(entries, entry)
	}
	for _, name := range library.ConstantNames() {
		v, _ := library.Constant(name)
		entries = append(entries, Entry{Name: name, Result: v.Type().Name, Constant: true})
	}
	for _, name := range library.FunctionNames() {
		for _, b := range library.Function(name) {
			add("", b, b.Params)
		}
	}
	for kind := range vm.Variant {
		for _, name := range library.MethodNames(kind) {
			b := library.Method(kind, name)
			add(vm.Plain(kind).Name, b, b.Params[1:])
		}
	}
	return entries
}
