package script

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/salient-net/salient/core/script/internal/host"
	"github.com/salient-net/salient/core/script/internal/library"
	"github.com/salient-net/salient/core/script/internal/vm"
)

// MaxExportItems limits an array that the host gives an export.
const MaxExportItems = 4096

// An Instance holds all the variables of a mode, and only one machine may run it at a time. For a mechanic it holds
// only the exports, and once they are set any number of machines may.
type Instance struct {
	script *Script
	vm     *vm.Instance
}

// NewInstance returns an instance whose variables have their first values. For a mode, it runs their initializers and
// _init as one call.
func (s *Script) NewInstance(m *Machine) (*Instance, error) {
	in, err := m.vm.NewInstance(s.checked.Program)
	if err != nil {
		return nil, err
	}
	return &Instance{s, in}, nil
}

// Get returns a variable of a mode or an export of a mechanic. It runs no getter, and copies no collection.
func (in *Instance) Get(name string) (Value, bool) {
	member := in.script.member(name)
	isState := func(v Variable) bool { return v.Name == name && v.Words > 0 }
	if member.Type == nil || slices.ContainsFunc(in.script.checked.Variables, isState) {
		return Value{}, false
	}
	return *in.vm.Variable(&member), true
}

// Set gives an export a value as TOML has them: a bool, an integer, a float, a string, or a slice of those. A vector is
// a slice of its parts or a geom.Vec3, and an enum is a number or a name. A Value is taken too. A mode's setter runs.
//
// An error starts with the export's name, and leaves it as it was.
func (in *Instance) Set(m *Machine, name string, value any) error {
	exports := in.script.Exports()
	i := slices.IndexFunc(exports, func(v Variable) bool { return v.Name == name })
	if i < 0 {
		var names []string
		for _, export := range exports {
			names = append(names, export.Name)
		}
		return fmt.Errorf("%s is not an export of %s%s", name, in.script.checked.Declared[""].File, Suggest(name, names))
	}
	v, err := host.ValueOf(value)
	if err == nil {
		v, err = fitExport(exports[i], exports[i].Type, v)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	member := in.script.member(name)
	if in.script.Dialect() == Mechanic {
		vm.Freeze(v)
		*in.vm.Variable(&member) = v
		return nil
	}
	return m.vm.Do(in.vm, func() { m.vm.Write(in.vm.Self.Record(), &member, library.Copy(m.vm, v)) })
}

// fitExport converts a value to the type of an export or of its elements. It loses nothing, unlike a script's own
// conversions.
func fitExport(export Variable, t *Type, v Value) (Value, error) {
	choices := choicesOf(export, t)
	switch kind := v.Kind(); {
	case t.Kind.IsList() && kind.IsList():
		return fitList(export, t, v.Items())
	case t.Kind.Parts() > 0 && kind.IsList():
		return fitVector(t, v.Items())
	case t.Kind.Parts() > 0 && kind.Parts() > 0:
		return fitVector(t, []Value{v.Part(0), v.Part(1), v.Part(2)}[:kind.Parts()])
	case len(choices) > 0:
		return fitChoice(t, choices, v)
	case t.Kind.IsNumber() && kind.IsNumber():
		return fitNumber(export, t, v)
	case t.Kind.IsText() && kind.IsText():
		return vm.TextOf(t.Kind, v.Text()), nil
	case t.Kind == vm.Bool && kind == vm.Bool, t.Kind == vm.Variant && kind <= vm.StringName:
		return v, nil
	case t.Kind > vm.Packed:
		return v, fmt.Errorf("only the script can set %s", t)
	}
	return v, fmt.Errorf("expected %s, but this is %s", t, v.Type())
}

func fitList(export Variable, t *Type, items []Value) (Value, error) {
	if len(items) > MaxExportItems {
		return Value{}, fmt.Errorf("the list has %d entries, and the most is %d", len(items), MaxExportItems)
	}
	list := &vm.List{Type: t, Items: make([]Value, len(items))}
	for i, item := range items {
		v, err := fitExport(export, t.Elem, item)
		if err == nil && t.Narrow != nil {
			if t.Elem.Kind == vm.Int && t.Narrow(v) != v {
				err = fmt.Errorf("%d does not fit in %s", v.Int(), t)
			}
			v = t.Narrow(v)
		}
		if err != nil {
			return v, fmt.Errorf("entry %d: %w", i+1, err)
		}
		list.Items[i] = v
	}
	return list.Value(), nil
}

func fitVector(t *Type, parts []Value) (Value, error) {
	if len(parts) != t.Kind.Parts() {
		return Value{}, fmt.Errorf("%s needs %d numbers, but there are %d", t, t.Kind.Parts(), len(parts))
	}
	v := vm.IntVectorOf(t.Kind, 0, 0, 0)
	for i, part := range parts {
		part, err := fitExport(Variable{}, library.PartType(t.Kind), part)
		if err != nil {
			return v, err
		}
		v = v.WithPart(i, part)
		if stored := v.Part(i); math.IsInf(asFloat(stored), 0) || part.Kind() == vm.Int && stored != part {
			return v, fmt.Errorf("%g does not fit in %s", asFloat(part), t)
		}
	}
	return v, nil
}

func asFloat(number Value) float64 {
	if number.Kind() == vm.Int {
		return float64(number.Int())
	}
	return number.Float()
}

func fitNumber(export Variable, t *Type, v Value) (Value, error) {
	x := asFloat(v)
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return v, errors.New("the number must be finite")
	}
	if export.Annotation == "export_range" {
		hint := func(text string) bool {
			return slices.ContainsFunc(export.Arguments, func(v Value) bool { return v.Kind().IsText() && v.Text() == text })
		}
		low, high := asFloat(export.Arguments[0]), asFloat(export.Arguments[1])
		if x < low && !hint("or_less") || x > high && !hint("or_greater") {
			return v, fmt.Errorf("%g is out of its range, which is from %g to %g", x, low, high)
		}
	}
	switch {
	case t.Kind == vm.Float:
		return Float(x), nil
	case v.Kind() == vm.Int:
		return v, nil
	case x != math.Trunc(x) || math.Abs(x) > 1<<53:
		return v, fmt.Errorf("%g is not a whole number", x)
	}
	return Int(int64(x)), nil
}

// choicesOf returns the names that an enum or @export_enum allows.
func choicesOf(export Variable, t *Type) []vm.EnumValue {
	if export.Annotation != "export_enum" || t.Kind.IsList() {
		return t.Enum
	}
	var choices []vm.EnumValue
	var next int64
	for _, argument := range export.Arguments {
		name, number, _ := strings.Cut(argument.Text(), ":")
		if n, err := strconv.ParseInt(number, 10, 64); err == nil {
			next = n
		}
		choices = append(choices, vm.EnumValue{Name: name, Value: next})
		next++
	}
	return choices
}

func fitChoice(t *Type, choices []vm.EnumValue, v Value) (Value, error) {
	var names []string
	for _, choice := range choices {
		switch named := v.Kind().IsText() && strings.EqualFold(v.Text(), choice.Name); {
		case named && t.Kind.IsText():
			return vm.TextOf(t.Kind, choice.Name), nil
		case t.Kind == vm.Int && (named || v.Kind().IsNumber() && asFloat(v) == float64(choice.Value)):
			return Int(choice.Value), nil
		}
		names = append(names, choice.Name)
	}
	return v, fmt.Errorf("it must be one of %s", strings.Join(names, ", "))
}

// CarryFrom gives a mode that has been compiled again the variables of its old instance that have the same name and
// type, and returns the names of those that start anew instead. Objects carry over to the class of the same name, by
// the same rule. A variable that holds a Callable or a Signal starts anew, as do all exports. No setter runs.
func (in *Instance) CarryFrom(m *Machine, old *Instance) (reset []string, err error) {
	if in.script.Dialect() != Mode || old.script.Dialect() != Mode {
		return nil, errors.New("only a mode's variables are carried over; a mechanic's are in its state")
	}
	err = m.vm.Do(in.vm, func() {
		carrier := m.vm.NewCarrier(old.vm)
		for _, v := range in.script.State() {
			if !carrier.Carry(v.Name) {
				reset = append(reset, v.Name)
			}
		}
	})
	return reset, err
}
