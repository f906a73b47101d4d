package godot

// #include "bridge.h"
import "C"

import (
	"fmt"
	"path"
	"reflect"
	"runtime/cgo"
	"runtime/debug"
	"unsafe"
)

// Every call from the engine enters Go through this file, and none lets a panic out.

// contain, when deferred, turns a panic into a Godot error.
func contain(where string) {
	if cause := recover(); cause != nil {
		logError(where, fmt.Sprintf("panic: %v\n%s", cause, debug.Stack()))
	}
}

func logError(where, text string) {
	C.gd_print_error(chars(where+": "+text), chars(where), chars("salient"), 0, 0)
}

// LogAt adds an error or a warning to Godot's log, as if from a line of a file. A click on it in the editor opens a file
// that is under res://.
func LogAt(file string, line int, text string, isWarning bool) {
	// The Debugger's list shows the function, and not the file.
	place := path.Base(file)
	if line > 0 {
		place = fmt.Sprint(place, ":", line)
	}
	if isWarning {
		C.gd_print_warning(chars(text), chars(place), chars(file), C.int32_t(line), 0)
		return
	}
	C.gd_print_error(chars(text), chars(place), chars(file), C.int32_t(line), 0)
}

func resolve[T any](h C.gd_handle) T { return cgo.Handle(h).Value().(T) }

//export salientLoad
func salientLoad() {
	defer contain("registering classes")
	for _, c := range classes {
		c.register()
	}
}

//export salientUnload
func salientUnload() {
	defer contain("unregistering classes")
	for _, c := range classes {
		c.unregister()
	}
}

//export salientCreate
func salientCreate(classHandle C.gd_handle, notify C.gd_bool) unsafe.Pointer {
	defer contain("creating an object")
	var s scope
	defer s.close()
	c := resolve[*class](classHandle)
	self := Object{C.gd_classdb_construct_object2(s.name(c.parent))}
	C.gd_object_set_instance(self.at, s.name(c.name), C.gd_handle(cgo.NewHandle(c.create(self))))
	c.instances.Add(1)
	// A call holds the object in a Variant for a moment, which would free a RefCounted that nothing else holds yet. Only
	// a Node does anything on this notification.
	if notify != 0 && c.parent == "Node" {
		self.Call("notification", C.GD_NOTIFICATION_POSTINITIALIZE)
	}
	return self.at
}

//export salientFree
func salientFree(classHandle, self C.gd_handle) {
	defer contain("freeing an object")
	resolve[*class](classHandle).instances.Add(-1)
	defer cgo.Handle(self).Delete()
	resolve[Instance](self).Free()
}

//export salientCallTyped
func salientCallTyped(m, self C.gd_handle, values *unsafe.Pointer, result unsafe.Pointer) {
	defer contain("calling a method")
	resolve[*method](m).callTyped(resolve[Instance](self), values, result)
}

//export salientCallDynamic
func salientCallDynamic(m, self C.gd_handle, variants *unsafe.Pointer, count C.int64_t, result unsafe.Pointer, failure *C.gd_call_error) {
	defer contain("calling a method")
	if self == 0 {
		failure.error = C.GD_CALL_ERROR_INSTANCE_IS_NULL
		return
	}
	*failure = resolve[*method](m).callDynamic(resolve[Instance](self), unsafe.Slice(variants, count), result)
}

//export salientFindVirtual
func salientFindVirtual(classHandle C.gd_handle, name unsafe.Pointer, _ C.uint32_t) C.gd_handle {
	defer contain("finding a virtual method")
	var s scope
	defer s.close()
	variant, text := s.variant(nil), ""
	C.gd_to_variant(C.GD_VARIANT_TYPE_STRING_NAME, variant, name)
	loadVariant(variant, reflect.ValueOf(&text).Elem())
	return resolve[*class](classHandle).virtualHandles[text]
}

//export salientCallVirtual
func salientCallVirtual(self C.gd_handle, _ unsafe.Pointer, method C.gd_handle, values *unsafe.Pointer, result unsafe.Pointer) {
	defer contain("calling a virtual method")
	resolve[virtual](method)(resolve[Instance](self), values, result)
}
