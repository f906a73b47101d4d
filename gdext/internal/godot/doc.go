// Package godot is the only code that touches Godot's C ABI. It lets Go types be Godot classes,
// and knows nothing of Salient's game or network.
//
// A main package built with -buildmode=c-shared calls [Register] from an init function. The
// library's entry symbol is salient_library_init.
//
// # Values
//
// Arguments and results have these Go types, or types defined as them:
//
//	bool, integers, floats, string      bool, int, float, String
//	Vector2, Vector3                    the same
//	[]byte, []Vector2                   PackedByteArray, PackedVector2Array
//
// Results may also be:
//
//	[]int32, []int64                    PackedInt32Array, PackedInt64Array
//	[]Vector3, []Color                  the matching packed arrays
//	Array, Dictionary                   the same, holding any of the above
//
// Values are copied as they cross. The engine keeps handles to Go objects, never pointers.
//
// # Threads and failures
//
// Call into the engine only while serving a call from it, on that goroutine. A panic there
// becomes a Godot error, and the caller gets a zero result.
package godot

// #cgo linux LDFLAGS: -ldl
import "C"
