package godot

// #include "bridge.h"
import "C"

import (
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
			info.return_value_info = c.describeAll(s, []param{{goType: m.result}})
		}
		C.gd_route_method(info)
		C.gd_classdb_register_extension_class_method(C.gd_library, s.name(c.name), info)
	})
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
		info := enumInfo{c.name + "." + name, C.GD_PROPERTY_USAGE_CLASS_IS_ENUM}
		isFlags := C.gd_bool(0)
		if flags {
			info.usage = C.GD_PROPERTY_USAGE_CLASS_IS_BITFIELD
			isFlags = 1
		}
		c.enums[reflect.TypeFor[E]()] = info
		byValue := func(a, b string) int { return int(values[a]) - int(values[b]) }
		for _, key := range slices.SortedFunc(maps.Keys(values), byValue) {
			C.gd_classdb_register_extension_class_integer_constant(
				C.gd_library, s.name(c.name), s.name(name), s.name(key), C.int64_t(values[key]), isFlags)
		}
	})
}

// A param is the name and type of one argument.
type param struct {
	name   string
	goType reflect.Type
}
