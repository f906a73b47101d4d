package godot

// #include "bridge.h"
import "C"

import (
	"fmt"
	"reflect"
	"unsafe"
)

// An Object is an engine object. It does not keep that object alive.
type Object struct{ at unsafe.Pointer }

// Singleton returns one of the engine's singletons, such as ProjectSettings.
func Singleton(name string) Object {
	var s scope
	defer s.close()
	return Object{C.gd_global_get_singleton(s.name(name))}
}

// Call calls a method by name and drops its result. It panics if no method takes those arguments.
func (o Object) Call(method string, args ...any) {
	var s scope
	defer s.close()
	o.call(&s, method, args)
}

// Ask is [Object.Call] for a method that returns a T.
func Ask[T any](o Object, method string, args ...any) (result T) {
	var s scope
	defer s.close()
	if !loadVariant(o.call(&s, method, args), reflect.ValueOf(&result).Elem()) {
		panic(fmt.Sprintf("%s does not return %T", method, result))
	}
	return result
}

func (o Object) call(s *scope, method string, args []any) (result unsafe.Pointer) {
	self := s.variant(nil)
	object := unsafe.Pointer(&o.at)
	C.gd_to_variant(C.GD_VARIANT_TYPE_OBJECT, self, object)
	return s.call(self, method, args)
}

// call finds a Variant's method by name, which is slower than by hash but ties us to no engine version.
func (s *scope) call(self unsafe.Pointer, method string, args []any) (result unsafe.Pointer) {
	variants := make([]unsafe.Pointer, len(args))
	for i, arg := range args {
		variants[i] = s.variant(arg)
	}
	result = s.variant(nil)
	var failure C.gd_call_error
	C.gd_variant_call(self, s.name(method), lend(s, variants), C.int64_t(len(args)), result, &failure)
	if failure.error != C.GD_CALL_OK {
		panic(fmt.Sprintf("the engine refused %s%v with call error %d", method, args, failure.error))
	}
	return result
}
