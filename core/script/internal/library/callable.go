package library

import (
	"slices"

	"github.com/salient-net/salient/core/script/internal/vm"
)

// walk calls a Callable with each element of an array from one, until visit returns false. The Callable may resize it.
func walk(m *machine, a []value, from int, visit func(i int, item, answer value) bool) {
	list := a[0].List()
	for i := from; i >= 0 && i < len(list.Items); i++ {
		item := list.Items[i]
		if !visit(i, item, m.InvokeClosure(a[1].Closure(), item)) {
			return
		}
	}
}

// firstAnswer returns the first index for which a Callable gives an answer, or -1.
func firstAnswer(m *machine, a []value, from int, wanted bool) int64 {
	found := -1
	walk(m, a, from, func(i int, _, answer value) bool {
		if answer.Truth() == wanted {
			found = i
		}
		return found < 0
	})
	return int64(found)
}

// collect returns a new array of what pick returns for each element and the Callable's answer on it.
func collect(m *machine, a []value, t *vm.Type, pick func(item, answer value) (value, bool)) value {
	list := m.NewList(t, 0)
	m.Hold(list.Value())
	defer m.Release()
	size := len(a[0].Items())
	walk(m, a, 0, func(_ int, item, answer value) bool {
		if len(a[0].Items()) != size {
			m.Fail("the Callable has changed the size of the array that it is given the elements of")
		}
		if v, keep := pick(item, answer); keep {
			m.Append(list, v)
		}
		return true
	})
	return list.Value()
}

func reduce(m *machine, a []value) value {
	list, start := a[0].List(), 0
	if a[2].Kind() == vm.Nil && len(list.Items) > 0 {
		a[2], start = list.Items[0], 1
	}
	for i := start; i < len(list.Items); i++ {
		a[2] = m.InvokeClosure(a[1].Closure(), a[2], list.Items[i])
	}
	return a[2]
}

// comparison calls a Callable that orders a list, and must leave the list in its place.
func comparison(m *machine, list *vm.List, callable value) func(a, b value) bool {
	items := list.Items
	return func(a, b value) bool {
		answer := m.InvokeClosure(callable.Closure(), a, b).Truth()
		if len(list.Items) != len(items) || &list.Items[0] != &items[0] {
			m.Fail("the comparison has changed the array that it orders")
		}
		return answer
	}
}

func defineArrayCallbacks() {
	callback := func(name string, run func(*machine, []value) value, result *vm.Type, more ...value) {
		b := allocating(raw(run, result, arrayType, callableType))
		for _, v := range more {
			if v.Kind() == vm.Nil {
				b.Params = append(b.Params, variantType)
			} else {
				b.Params = append(b.Params, v.Type())
			}
		}
		method(name, b, more...)
	}
	callback("any", func(m *machine, a []value) value { return vm.BoolOf(firstAnswer(m, a, 0, true) >= 0) }, boolType)
	callback("all", func(m *machine, a []value) value { return vm.BoolOf(firstAnswer(m, a, 0, false) < 0) }, boolType)
	callback("find_custom", func(m *machine, a []value) value {
		return vm.IntOf(firstAnswer(m, a, intArgument(a[2]), true))
	}, intType, vm.IntOf(0))
	callback("filter", func(m *machine, a []value) value {
		return collect(m, a, a[0].Type(), func(item, answer value) (value, bool) { return item, answer.Truth() })
	}, Elements)
	callback("map", func(m *machine, a []value) value {
		return collect(m, a, arrayType, func(_, answer value) (value, bool) { return answer, true })
	}, arrayType)
	callback("reduce", reduce, variantType, value{})
	method("sort_custom", resizing(procedure(func(m *machine, a []value) {
		sortList(m, m.Writable(a[0]), comparison(m, a[0].List(), a[1]))
	}, value{}, arrayType, callableType)))
	method("bsearch_custom", allocating(raw(func(m *machine, a []value) value {
		return bisect(a[0].Items(), a[1], a[3].Bool(), comparison(m, a[0].List(), a[2]))
	}, intType, arrayType, Element, callableType, boolType)), vm.BoolOf(true))
}

func defineCallables() {
	t := callableType
	method("call", variadic(raw(func(m *machine, a []value) value {
		return m.InvokeClosure(a[0].Closure(), a[1:]...)
	}, variantType, t)))
	method("callv", raw(func(m *machine, a []value) value {
		return m.InvokeClosure(a[0].Closure(), a[1].Items()...)
	}, variantType, t, arrayType))
	method("bind", allocating(variadic(raw(func(m *machine, a []value) value {
		bound := *a[0].Closure()
		bound.Unbound = unbound(a[0]).Closure()
		bound.Bound = slices.Concat(a[1:], bound.Bound)
		return m.NewClosure(bound)
	}, t, t))))
	method("is_valid", raw(func(_ *machine, a []value) value { return vm.BoolOf(a[0].Truth()) }, boolType, t))
	method("is_null", raw(func(_ *machine, a []value) value { return vm.BoolOf(!a[0].Truth()) }, boolType, t))

	signal := vm.Plain(vm.Signal)
	method("emit", variadic(procedure(emit, value{}, signal)))
	method("connect", allocating(procedure(connect, vm.IntOf(0), signal, t)))
	method("is_connected", allocating(raw(func(m *machine, a []value) value {
		return vm.BoolOf(connection(m, a) >= 0)
	}, boolType, signal, t)))
	method("disconnect", allocating(procedure(func(m *machine, a []value) {
		i, owner := connection(m, a), a[0].Record()
		if i < 0 {
			m.Fail("this Callable is not connected to the signal")
		}
		// An emission that is under way keeps the old list.
		owner.Connections = slices.Concat(owner.Connections[:i], owner.Connections[i+1:])
	}, value{}, signal, t)))
}

// unbound returns a Callable without what bind() has added.
func unbound(callable value) value {
	if original := callable.Closure().Unbound; original != nil {
		return original.Value()
	}
	return callable
}

// connection finds a Callable among those of a signal. Godot ignores bound arguments there.
func connection(m *machine, a []value) int {
	return slices.IndexFunc(a[0].Record().Connections, func(c vm.Connection) bool {
		return equal(m, unbound(c.Callable), unbound(a[1]), 0) && int64(c.Signal) == a[0].Int()
	})
}

func connect(m *machine, a []value) {
	owner, target := a[0].Record(), a[1].Closure()
	switch {
	case target.Function == nil || connection(m, a) >= 0:
		m.Fail("this Callable is empty, or already connected to the signal")
	case target.Self.Kind() == vm.Object && !target.Function.IsLambda &&
		target.Self.Record() != owner && target.Self.Record() != m.Main().Record():
		m.Fail("Godot drops such a connection when the other object is freed; connect a lambda that calls the method")
	}
	m.Allocate(64)
	owner.Connections = append(owner.Connections, vm.Connection{Signal: int(a[0].Int()), Callable: a[1]})
}

func emit(m *machine, a []value) {
	const steps = 100
	owner, args := a[0].Record(), a[1:]
	signal := owner.Class.Signals[a[0].Int()]
	m.Spend(steps + int64(len(owner.Connections)))
	m.CheckCount("emit", len(args), len(signal.Params), len(signal.Params))
	if owner == m.Main().Record() {
		converted := m.Push(len(args))
		for i, arg := range args {
			converted[i] = m.Convert(arg, signal.Params[i])
		}
		if m.Emit != nil {
			m.Emit(signal.Index, converted)
		}
		m.Pop(converted)
	}
	for _, c := range owner.Connections {
		if c.Signal == signal.Index {
			m.InvokeClosure(c.Callable.Closure(), args...)
		}
	}
}

// Closure returns the builtin that makes a Callable of a function, from its receiver and what it captures.
func Closure(f *vm.Function) *vm.Builtin {
	return allocating(variadic(raw(func(m *machine, a []value) value {
		c := vm.Closure{Function: f, Self: a[0], Captures: a[1:]}
		if f.Slot >= 0 {
			c.Function = object(m, a[0]).Resolve(f)
		}
		return m.NewClosure(c)
	}, callableType, variantType)))
}

// KeptProblem is the format of what a script is told if it keeps a method or a signal of another object than its own.
const KeptProblem = "in Godot, %s stops working when nothing else refers to its object; keep a lambda that uses it, or the object"

func checkMain(m *machine, v value, name string) {
	if object(m, v) != m.Main().Record() {
		m.Fail(KeptProblem, name)
	}
}

// MainOnly returns the builtin that gives back the object of the main script, and fails for any other.
func MainOnly(name string) *vm.Builtin {
	return raw(func(m *machine, a []value) value {
		checkMain(m, a[0], name)
		return a[0]
	}, variantType, variantType)
}

// SignalOf returns the builtin that gives a signal of an object.
func SignalOf(signal *vm.SignalType) *vm.Builtin {
	return raw(func(m *machine, a []value) value {
		return object(m, a[0]).Signal(signal.Index)
	}, vm.Plain(vm.Signal), variantType)
}

func object(m *machine, v value) *vm.Record {
	if v.Kind() != vm.Object {
		m.Fail(vm.NullProblem)
	}
	return v.Record()
}
