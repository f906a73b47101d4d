package vm

import "slices"

// A Class is what a script's class, or a handle or struct of the host, is at run time.
type Class struct {
	Type *Type
	Base *Class
	// Path is its file and the classes around it, which name it from one version of a script to the next.
	Path string
	// These lists include what it inherits. An override has the slot of the method that it replaces.
	Fields     []*Type
	FieldNames []string
	Methods    []*Function
	Signals    []*SignalType
	// Members finds the class's own members for code that has no static type.
	Members map[string]*Member
	// SetFields runs the initializers of the class's own variables, if it has any.
	SetFields *Function
	// Init is its _init, or the nearest inherited one.
	Init *Function
}

// A Member is a variable if it has a Type. Otherwise one of its last four fields is set.
type Member struct {
	Type *Type
	// Field is a variable's place in its object, and Static its place among the static variables if it is one.
	Field          int
	Static         bool
	Getter, Setter *Function
	// Read and Write reach a property of the host.
	Read, Write *Builtin

	Method   *Function
	Native   *Builtin
	Constant *Value
	Signal   *SignalType
}

// A SignalType is the declaration of a signal.
type SignalType struct {
	Name string
	// Index is its place among the signals of its class, the inherited ones first.
	Index  int
	Params []*Type
}

// Inherits reports whether it is a class or extends it.
func (c *Class) Inherits(base *Class) bool {
	for ; c != nil; c = c.Base {
		if c == base {
			return true
		}
	}
	return false
}

// Find returns a member, which may be inherited, or nil.
func (c *Class) Find(name string) *Member {
	for ; c != nil; c = c.Base {
		if member := c.Members[name]; member != nil {
			return member
		}
	}
	return nil
}

// A Record is an object of a script's class.
type Record struct {
	Class       *Class
	Fields      []Value
	Connections []Connection
	// serial is its hash as a key, or 0 if it has not been one.
	serial uint64
}

// A Connection is a Callable that a signal of a Record calls.
type Connection struct {
	Signal   int
	Callable Value
}

// Value returns the record as a value.
func (r *Record) Value() Value { return Value{kind: Object, ref: r} }

// Signal returns one of its signals as a value, whose Int is the signal's index.
func (r *Record) Signal(index int) Value { return Value{kind: Signal, bits: uint64(index), ref: r} }

// Resolve returns the override of a method that an object has.
func (r *Record) Resolve(f *Function) *Function {
	if f.Slot < 0 {
		return f
	}
	return r.Class.Methods[f.Slot]
}

// A Closure is the content of a Callable.
type Closure struct {
	Function *Function
	Self     Value
	// Captures are copies of the variables that a lambda uses, and Bound the arguments given to bind().
	Captures, Bound []Value
	// Unbound is the closure on which bind() was first called, or nil.
	Unbound *Closure
}

// Value returns the closure as a value.
func (c *Closure) Value() Value { return Value{kind: Callable, ref: c} }

// NewClosure returns a Callable with copies of a closure's lists.
func (m *Machine) NewClosure(c Closure) Value {
	m.Allocate(c.bytes())
	c.Captures, c.Bound = slices.Clone(c.Captures), slices.Clone(c.Bound)
	return c.Value()
}

func (c *Closure) bytes() int64 {
	return 2*headerBytes + int64(len(c.Captures)+len(c.Bound))*valueBytes
}

// New makes an object, sets its variables and runs its _init.
func (m *Machine) New(class *Class, args []Value) Value {
	record := m.newRecord(class)
	m.Hold(record.Value())
	m.initialize(record, args)
	m.Release()
	return record.Value()
}

func (m *Machine) newRecord(class *Class) *Record {
	m.Allocate(headerBytes + int64(len(class.Fields))*valueBytes)
	r := &Record{Class: class, Fields: make([]Value, len(class.Fields))}
	for i, t := range class.Fields {
		r.Fields[i] = m.Zero(t)
	}
	return r
}

func (m *Machine) initialize(r *Record, args []Value) {
	m.setFields(r.Class, r.Value())
	if r.Class.Init != nil {
		m.Invoke(r.Class.Init, r.Value(), args...)
	}
}

func (m *Machine) setFields(class *Class, self Value) {
	if class.Base != nil {
		m.setFields(class.Base, self)
	}
	if class.SetFields != nil {
		m.Invoke(class.SetFields, self)
	}
}

// Variable returns where a variable of the main script is kept.
func (in *Instance) Variable(member *Member) *Value { return in.variable(in.Self.Record(), member) }

func (in *Instance) variable(r *Record, member *Member) *Value {
	if member.Static {
		return &in.statics[member.Field]
	}
	return &r.Fields[member.Field]
}

// Read returns a variable of an object, through its getter if it has one.
func (m *Machine) Read(r *Record, member *Member) Value {
	if member.Getter != nil {
		return m.Invoke(r.Resolve(member.Getter), r.Value())
	}
	return *m.instance.variable(r, member)
}

// Write sets a variable of an object, through its setter if it has one.
func (m *Machine) Write(r *Record, member *Member, v Value) {
	v = m.Convert(v, member.Type)
	if member.Setter != nil {
		m.Invoke(r.Resolve(member.Setter), r.Value(), v)
		return
	}
	*m.instance.variable(r, member) = v
}
