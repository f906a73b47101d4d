package godot

// #include "bridge.h"
import "C"

import (
	"fmt"
	"path"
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
	if notify != 0 {
		self.Call("notification", C.GD_NOTIFICATION_POSTINITIALIZE)
	}
	return self.at
}

//export salientFree
func salientFree(_, self C.gd_handle) {
	defer contain("freeing an object")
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
