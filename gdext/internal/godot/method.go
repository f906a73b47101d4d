package godot

// #include "bridge.h"
import "C"

import (
	"fmt"
	"reflect"
	"unsafe"
)

// A method is a Go function that the engine can call on an instance.
type method struct {
	qualifiedName string
	fn            reflect.Value
	params        []param
	result        reflect.Type // nil if it returns no value
	mayFail       bool         // its last result is an error
}

// newMethod panics if fn cannot be a method of c, so that the mistake shows on loading.
func newMethod(c *class, name string, fn any, argNames []string) *method {
	m := &method{qualifiedName: c.name + "." + name, fn: reflect.ValueOf(fn)}
	t := m.fn.Type()
	if t.NumIn() != 1+len(argNames) || t.In(0) != c.receiver {
		panic(fmt.Sprintf("%s: %v does not take %v and then %v", m.qualifiedName, t, c.receiver, argNames))
	}
	for i, argName := range argNames {
		if codecFor(t.In(1+i)).load == nil {
			panic(fmt.Sprintf("%s: %v cannot be an argument", m.qualifiedName, t.In(1+i)))
		}
		m.params = append(m.params, param{argName, t.In(1 + i)})
	}
	values := t.NumOut()
	m.mayFail = values > 0 && t.Out(values-1) == reflect.TypeFor[error]()
	if m.mayFail {
		values--
	}
	if values > 1 {
		panic(m.qualifiedName + " returns more than one value")
	}
	if values == 1 {
		m.result = t.Out(0)
	}
	return m
}

// callDynamic serves a caller that did not know the types, so it checks the arguments. The engine
// turns a failure into an error that names the method.
func (m *method) callDynamic(self Instance, variants []unsafe.Pointer, result unsafe.Pointer) C.gd_call_error {
	switch want := C.int32_t(len(m.params)); {
	case len(variants) < len(m.params):
		return C.gd_call_error{error: C.GD_CALL_ERROR_TOO_FEW_ARGUMENTS, expected: want}
	case len(variants) > len(m.params):
		return C.gd_call_error{error: C.GD_CALL_ERROR_TOO_MANY_ARGUMENTS, expected: want}
	}
	in := m.inputs(self)
	for i, p := range m.params {
		if !loadVariant(variants[i], in[1+i]) {
			return C.gd_call_error{
				error:    C.GD_CALL_ERROR_INVALID_ARGUMENT,
				argument: C.int32_t(i),
				expected: C.int32_t(codecFor(p.goType).kind),
			}
		}
	}
	storeVariant(result, m.invoke(in))
	return C.gd_call_error{error: C.GD_CALL_OK}
}

// callTyped serves a caller that has checked the types, and constructed the result already.
func (m *method) callTyped(self Instance, values *unsafe.Pointer, result unsafe.Pointer) {
	in := m.inputs(self)
	for i, value := range unsafe.Slice(values, len(m.params)) {
		codecFor(m.params[i].goType).load(value, in[1+i])
	}
	if out := m.invoke(in); m.result != nil {
		c := codecFor(m.result)
		C.gd_destroy(c.kind, result)
		c.store(result, out)
	}
}

// inputs returns the receiver, followed by a settable zero for each argument.
func (m *method) inputs(self Instance) []reflect.Value {
	in := append(make([]reflect.Value, 0, 1+len(m.params)), reflect.ValueOf(self))
	for _, p := range m.params {
		in = append(in, reflect.New(p.goType).Elem())
	}
	return in
}

// invoke returns a value of the declared type even when the function fails or panics.
func (m *method) invoke(in []reflect.Value) (result reflect.Value) {
	if m.result != nil {
		result = reflect.Zero(m.result)
	}
	defer contain(m.qualifiedName)
	out := m.fn.Call(in)
	if m.mayFail {
		if err, _ := reflect.TypeAssert[error](out[len(out)-1]); err != nil {
			logError(m.qualifiedName, err.Error())
			return result
		}
	}
	if m.result != nil {
		result = out[0]
	}
	return result
}
