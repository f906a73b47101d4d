package script

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/script/internal/host"
	"github.com/salient-net/salient/core/script/internal/vm"
)

// The declarations of a host's classes.
type (
	// A Class declares a base class, a handle or a struct.
	Class = host.Class
	// A Role says which of those a class is. Mechanic and Mode are also the dialects.
	Role = host.Role
	// A Constant is a constant of a class.
	Constant = host.Constant
	// An Enum is an enum of a class.
	Enum = host.Enum
	// A Property is a variable of a class.
	Property = host.Property
	// A Method is a function that scripts call.
	Method = host.Method
	// A Hook is a function that scripts override.
	Hook = host.Hook
	// A Param is a parameter of either.
	Param = host.Param
	// A Call is what the Go function of a method or a property gets.
	Call = host.Call
)

// The roles of classes.
const (
	Mechanic    = host.Mechanic
	Mode        = host.Mode
	HandleClass = host.HandleClass
	StructClass = host.StructClass
)

// An API is a host's classes. One serves any number of compilations at once.
type API struct{ bound *host.API }

// NewAPI checks the declarations of a host's classes.
func NewAPI(classes ...Class) (*API, error) {
	bound, err := host.New(classes...)
	if err != nil {
		return nil, err
	}
	return &API{bound}, nil
}

// Generate returns each class as a file of GDScript, so that Godot's editor completes, checks and documents what the
// compiler accepts.
func (a *API) Generate() (files []File) {
	for _, class := range a.bound.Classes() {
		files = append(files, File{Path: class.FileName(), Source: []byte(class.Source())})
	}
	return files
}

type (
	// A Value is any value of a script. The zero Value is null.
	Value = vm.Value
	// A Type is the type of a variable. Its Name is as in GDScript.
	Type = vm.Type
	// A Kind is the sort of a value or a type.
	Kind = vm.Kind
)

// The kinds that a host meets. An enum is of KindInt.
const (
	KindNull       = vm.Nil
	KindBool       = vm.Bool
	KindInt        = vm.Int
	KindFloat      = vm.Float
	KindVector2    = vm.Vector2
	KindVector3    = vm.Vector3
	KindVector2i   = vm.Vector2i
	KindVector3i   = vm.Vector3i
	KindString     = vm.String
	KindStringName = vm.StringName
	KindArray      = vm.Array
	KindPacked     = vm.Packed
	KindDictionary = vm.Dictionary
	KindHandle     = vm.Handle
	KindVariant    = vm.Variant
)

// Bool returns a bool.
func Bool(b bool) Value { return vm.BoolOf(b) }

// Int returns an int, or the value of an enum.
func Int(n int64) Value { return vm.IntOf(n) }

// Float returns a float.
func Float(x float64) Value { return vm.FloatOf(x) }

// Vector2 returns a Vector2.
func Vector2(x, y float32) Value { return vm.VectorOf(vm.Vector2, x, y, 0) }

// Vector3 returns a Vector3.
func Vector3(v geom.Vec3) Value { return vm.VectorOf(vm.Vector3, v.X, v.Y, v.Z) }

// Vector2i returns a Vector2i.
func Vector2i(x, y int32) Value { return vm.IntVectorOf(vm.Vector2i, x, y, 0) }

// Vector3i returns a Vector3i.
func Vector3i(x, y, z int32) Value { return vm.IntVectorOf(vm.Vector3i, x, y, z) }

// Handle returns a handle of whichever class is declared where it is passed, or null for the id 0.
func Handle(id uint32) Value { return vm.HandleOf(id) }

// String returns a String. It allocates.
func String(s string) Value { return vm.TextOf(vm.String, s) }

// Name returns a StringName. It allocates, so make those that a mechanic gets once.
func Name(s string) Value { return vm.TextOf(vm.StringName, s) }

// List returns an array. It allocates, and a script gets a copy of the declared type.
func List(items ...Value) Value { return (&vm.List{Type: vm.Plain(vm.Array), Items: items}).Value() }
