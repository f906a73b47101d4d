package host

import (
	"fmt"
	"reflect"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/script/internal/library"
	"github.com/salient-net/salient/core/script/internal/vm"
)

// A Call is what a native gets: its arguments, which have their declared types, and the means to answer. It is valid
// until the native returns. A handle's id may be any number but 0, since a mechanic's state comes from the network.
type Call vm.Native

// Context returns the machine's Context.
func (c *Call) Context() any { return c.Machine.Context }

// Self returns the id of the handle whose method or property this is.
func (c *Call) Self() uint32 { return c.Receiver }

// Arg returns an argument.
func (c *Call) Arg(i int) vm.Value { return c.Args[i] }

// Bool returns a bool argument.
func (c *Call) Bool(i int) bool { return c.Args[i].Bool() }

// Int returns an int, an enum, or the number of a name that was looked up.
func (c *Call) Int(i int) int64 { return c.Args[i].Int() }

// Float returns a float argument, which may be infinite or NaN.
func (c *Call) Float(i int) float64 { return c.Args[i].Float() }

// Vec3 returns a Vector3 or a Vector2, whose parts may be infinite or NaN.
func (c *Call) Vec3(i int) geom.Vec3 { return c.Args[i].Vec3() }

// Handle returns a handle's id, or 0 for null.
func (c *Call) Handle(i int) uint32 { return c.Args[i].Handle() }

// Text returns a String or a StringName.
func (c *Call) Text(i int) string { return c.Args[i].Text() }

// Join returns the arguments from one as print would write them. It allocates.
func (c *Call) Join(from int) string {
	saved := *c // a _to_string may call other natives
	text := library.Join(c.Machine, c.Args[from:], "")
	*c = saved
	return text
}

// Return sets the result. A native that sets none returns its type's zero value.
func (c *Call) Return(v vm.Value) { c.Result = v }

// ReturnText sets a String or StringName result.
func (c *Call) ReturnText(s string) { c.Result = c.Machine.HostText(vm.StringName, s) }

// Append adds the next element of an array result, or the next field of a struct result.
func (c *Call) Append(v vm.Value) { c.Items = append(c.Items, v) }

// AppendText is Append for a String or a StringName.
func (c *Call) AppendText(s string) { c.Append(c.Machine.HostText(vm.StringName, s)) }

// Spend charges steps. If none are left it does not return.
func (c *Call) Spend(steps int64) { c.Machine.Spend(steps) }

// Fail stops the script with an error at the calling line. It does not return.
func (c *Call) Fail(format string, values ...any) { c.Machine.Fail(format, values...) }

// ValueOf returns the value of a bool, an integer, a float, a string, a geom.Vec3, a slice of those, or a Value.
func ValueOf(x any) (vm.Value, error) {
	switch x := x.(type) {
	case vm.Value:
		return x, nil
	case geom.Vec3:
		return vm.VectorOf(vm.Vector3, x.X, x.Y, x.Z), nil
	}
	switch r := reflect.ValueOf(x); {
	case r.Kind() == reflect.Bool:
		return vm.BoolOf(r.Bool()), nil
	case r.CanInt():
		return vm.IntOf(r.Int()), nil
	case r.CanUint():
		return vm.IntOf(int64(r.Uint())), nil
	case r.CanFloat():
		return vm.FloatOf(r.Float()), nil
	case r.Kind() == reflect.String:
		return vm.TextOf(vm.String, r.String()), nil
	case r.Kind() == reflect.Slice:
		list := &vm.List{Type: vm.Plain(vm.Array), Items: make([]vm.Value, r.Len())}
		for i := range list.Items {
			item, err := ValueOf(r.Index(i).Interface())
			if err != nil {
				return item, err
			}
			list.Items[i] = item
		}
		return list.Value(), nil
	}
	return vm.Value{}, fmt.Errorf("a script has no value for Go's %T", x)
}

// native returns the Run of a method or a property. The receiver is its first argument if it is a handle's.
func native(class *Bound, name string, method Method, result *vm.Type) func(*vm.Machine, []vm.Value) vm.Value {
	hasReceiver := class.Role == HandleClass
	return func(m *vm.Machine, args []vm.Value) vm.Value {
		if method.Only != 0 && m.InMechanic() != (method.Only == Mechanic) {
			m.Fail("%s can only be used like this in a %s", name, method.Only)
		}
		m.Spend(method.Steps)
		c := (*Call)(&m.Native)
		c.Machine, c.Args = m, args
		c.Result, c.Items = vm.Value{}, c.Items[:0]
		if hasReceiver {
			c.Receiver, c.Args = args[0].Handle(), args[1:]
			if c.Receiver == 0 {
				m.Fail(vm.NullProblem)
			}
		}
		method.Func(c)
		switch {
		case c.Result.Kind() == result.Kind && result.Kind < vm.String:
			return c.Result
		case c.Result.Kind() != vm.Nil:
			return m.Adopt(c.Result, result)
		case result.Kind == vm.Struct || result.Kind.IsList():
			return collect(m, c.Items, result)
		}
		return m.Zero(result)
	}
}

// collect makes an array or a struct of what a native has appended.
func collect(m *vm.Machine, items []vm.Value, t *vm.Type) vm.Value {
	if t.Kind != vm.Struct {
		list := m.NewList(t, len(items))
		for i, item := range items {
			list.Items[i] = m.Element(list, m.Adopt(item, t.Elem))
		}
		return list.Value()
	}
	list := m.NewList(t, len(t.Class.Fields))
	for i, field := range t.Class.Fields {
		if i < len(items) {
			list.Items[i] = m.Adopt(items[i], field)
		} else {
			list.Items[i] = m.Zero(field)
		}
	}
	return list.Value()
}
