package godot

// #include "bridge.h"
import "C"

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// A Member is one declaration in a class.
type Member interface {
	register(c *class, s *scope)
}

type memberFunc func(c *class, s *scope)

func (f memberFunc) register(c *class, s *scope) { f(c, s) }

// Method declares a method. fn takes the instance and then one argument per name. It returns at
// most one value, and optionally an error, which is logged as a Godot error that names the method.
func Method(name string, fn any, argNames ...string) Member {
	return memberFunc(func(c *class, s *scope) {
		m := newMethod(c, name, fn, argNames)
		info := &C.gd_method_info{
			name:               s.name(name),
			method_userdata:    c.handle(m),
			method_flags:       C.GD_METHOD_FLAG_NORMAL,
			argument_count:     C.uint32_t(len(m.params)),
			arguments_info:     c.describeAll(s, m.params),
			arguments_metadata: lend(s, make([]C.uint32_t, len(m.params))),
		}
		if m.result != nil {
			info.has_return_value = 1
			info.return_value_info = c.describeAll(s, []Param{{goType: m.result}})
		}
		C.gd_route_method(info)
		C.gd_classdb_register_extension_class_method(C.gd_library, s.name(c.name), info)
	})
}

// Virtual overrides a virtual method of the parent class, whose signature fn must have. A script
// that defines the same method hides it, so a node's own life cycle belongs in Notify.
func Virtual(name string, fn any, argNames ...string) Member {
	return memberFunc(func(c *class, _ *scope) {
		c.virtuals[name] = c.handle(newMethod(c, name, fn, argNames))
	})
}

// Property declares a stored property that lives in a field, with methods set_NAME and get_NAME.
func Property[T Instance, V any](name string, hint Hint, field func(T) *V) Member {
	return memberFunc(func(c *class, s *scope) {
		setter, getter := "set_"+name, "get_"+name
		Method(setter, func(self T, value V) { *field(self) = value }, "value").register(c, s)
		Method(getter, func(self T) V { return *field(self) }).register(c, s)
		info := new(c.describe(s, Arg[V](name), hint))
		C.gd_classdb_register_extension_class_property(C.gd_library, s.name(c.name), info, s.name(setter), s.name(getter))
	})
}

// Group gathers, under a title in the inspector, the properties after it that start with prefix.
func Group(title, prefix string) Member {
	return memberFunc(func(c *class, s *scope) {
		C.gd_classdb_register_extension_class_property_group(C.gd_library, s.name(c.name), s.text(title), s.text(prefix))
	})
}

// A Hint tells the inspector how to edit a property. The zero Hint leaves that to its type.
type Hint struct {
	kind C.uint32_t
	text string
}

// Range limits a number in the inspector. Scripts may still set any value.
func Range(low, high, step float64) Hint {
	return Hint{C.GD_PROPERTY_HINT_RANGE, fmt.Sprintf("%v,%v,%v", low, high, step)}
}

// Placeholder is what the inspector shows for an empty string.
func Placeholder(text string) Hint {
	return Hint{C.GD_PROPERTY_HINT_PLACEHOLDER_TEXT, text}
}

type integer interface {
	~int | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32
}

// Enum declares named constants. Later members that use the type E are typed as this enum.
func Enum[E integer](name string, values map[string]E) Member {
	return constants(name, values, false)
}

// Flags is [Enum] for bits that may be combined.
func Flags[E integer](name string, values map[string]E) Member {
	return constants(name, values, true)
}

type enumInfo struct {
	qualifiedName string
	usage         C.uint32_t
}

func constants[E integer](name string, values map[string]E, flags bool) Member {
	return memberFunc(func(c *class, s *scope) {
		info, isFlags := enumInfo{c.name + "." + name, C.GD_PROPERTY_USAGE_CLASS_IS_ENUM}, C.gd_bool(0)
		if flags {
			info.usage, isFlags = C.GD_PROPERTY_USAGE_CLASS_IS_BITFIELD, 1
		}
		c.enums[reflect.TypeFor[E]()] = info
		byValue := func(a, b string) int { return int(values[a]) - int(values[b]) }
		for _, key := range slices.SortedFunc(maps.Keys(values), byValue) {
			C.gd_classdb_register_extension_class_integer_constant(
				C.gd_library, s.name(c.name), s.name(name), s.name(key), C.int64_t(values[key]), isFlags)
		}
	})
}

// A Param is the name and type of one argument.
type Param struct {
	name   string
	goType reflect.Type
}

// Arg returns a parameter of type T.
func Arg[T any](name string) Param { return Param{name, reflect.TypeFor[T]()} }

// A Signal is a [Member] that [Object.Emit] emits.
type Signal struct {
	name   string
	params []Param
}

// NewSignal declares a signal.
func NewSignal(name string, params ...Param) *Signal { return &Signal{name, params} }

func (g *Signal) register(c *class, s *scope) {
	C.gd_classdb_register_extension_class_signal(
		C.gd_library, s.name(c.name), s.name(g.name), c.describeAll(s, g.params), C.int64_t(len(g.params)))
}

// check panics unless args are as declared. The engine would blame the handler.
func (g *Signal) check(args []any) {
	if !slices.EqualFunc(g.params, args, func(p Param, arg any) bool { return p.goType == reflect.TypeOf(arg) }) {
		panic(fmt.Sprintf("signal %s was not declared with the arguments %#v", g.name, args))
	}
}
