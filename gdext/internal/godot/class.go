package godot

// #include "bridge.h"
import "C"

import (
	"reflect"
	"runtime/cgo"
	"sync/atomic"
)

// An Instance is the Go half of an object of a registered class.
type Instance interface {
	// Free is the last call. The engine's half is already being destroyed.
	Free()
}

// Register declares a class that extends the engine class parent: Object, RefCounted or Node. The engine learns of it
// when it loads the library. Members are listed in order: an enum before what uses it.
func Register[T Instance](name, parent string, create func(self Object) T, members ...Member) {
	classes = append(classes, &class{
		name:     name,
		parent:   parent,
		receiver: reflect.TypeFor[T](),
		create:   func(self Object) Instance { return create(self) },
		members:  members,
	})
}

// classes is complete before the engine's first call, which waits for every init function.
var classes []*class

type class struct {
	name, parent string
	receiver     reflect.Type
	create       func(Object) Instance
	members      []Member
	// virtuals is nil unless the class overrides some of its parent's virtual methods.
	virtuals map[string]virtual
	// instances counts those that are not yet freed.
	instances atomic.Int64

	// The rest is filled by register, and only read until unregister.
	enums          map[reflect.Type]enumInfo
	handles        []cgo.Handle
	virtualHandles map[string]C.gd_handle
}

func (c *class) register() {
	var s scope
	defer s.close()
	c.enums = map[reflect.Type]enumInfo{}

	// Scripts can make a virtual class, but the Create Node dialog does not offer it.
	info := &C.gd_class_info{is_exposed: 1, is_virtual: 1, class_userdata: c.handle(c)}
	C.gd_route_class(info)
	c.virtualHandles = map[string]C.gd_handle{}
	for name, method := range c.virtuals {
		c.virtualHandles[name] = c.handle(method)
		C.gd_route_virtuals(info)
	}
	C.gd_classdb_register_extension_class4(C.gd_library, s.name(c.name), s.name(c.parent), info)
	for _, member := range c.members {
		member.register(c, &s)
	}
}

func (c *class) unregister() {
	// At exit the audio server outlives the library's classes, and still plays and frees what it holds. That would
	// crash if the class were gone.
	if c.instances.Load() > 0 {
		return
	}
	var s scope
	defer s.close()
	C.gd_classdb_unregister_extension_class(C.gd_library, s.name(c.name))
	for _, h := range c.handles {
		h.Delete()
	}
	c.handles = nil
}

// handle returns a handle to value that lasts as long as the class is registered.
func (c *class) handle(value any) C.gd_handle {
	h := cgo.NewHandle(value)
	c.handles = append(c.handles, h)
	return C.gd_handle(h)
}

// describe tells the engine the name and type of an argument or a result.
func (c *class) describe(s *scope, p param) C.gd_property_info {
	enum := c.enums[p.goType]
	return C.gd_property_info{
		_type:       codecFor(p.goType).kind,
		name:        s.name(p.name),
		class_name:  s.name(enum.qualifiedName),
		hint_string: s.text(""),
		usage:       C.GD_PROPERTY_USAGE_DEFAULT | enum.usage,
	}
}

func (c *class) describeAll(s *scope, params []param) *C.gd_property_info {
	infos := make([]C.gd_property_info, len(params))
	for i, p := range params {
		infos[i] = c.describe(s, p)
	}
	return lend(s, infos)
}
