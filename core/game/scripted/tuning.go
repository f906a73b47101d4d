package scripted

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/script"
)

// A Tuning is a script's exports as a Go struct, which a TOML table can set.
type Tuning struct {
	// Defaults is a struct with a field for each export. Its tags are those that textfile.Field describes.
	Defaults any
	script   *script.Script
}

// NewTuning returns the tuning of a script. An export that TOML cannot set is an error of type script.Errors.
func NewTuning(s *script.Script) (*Tuning, error) {
	var fields []reflect.StructField
	var values []reflect.Value
	var problems script.Errors
	for i, export := range s.Exports() {
		t := goType(export.Type)
		switch {
		case t == nil:
			problems.Add(s.Errorf(export.Name, "a rules file cannot set %s; export a bool, a number, an enum, a string or a vector, "+
				"or an array of bools, numbers, strings or Vector3s", export.Type))
		case export.Initial.Kind() == script.KindNull:
			problems.Add(s.Errorf(export.Name, "the default of an export must be a constant; give %s one", export.Name))
		default:
			fields = append(fields, reflect.StructField{Name: fmt.Sprint("Export", i), Type: t, Tag: tagOf(export)})
			values = append(values, goValue(t, export.Initial))
		}
	}
	if problems != nil {
		return nil, problems
	}
	defaults := reflect.New(reflect.StructOf(fields)).Elem()
	for i, v := range values {
		defaults.Field(i).Set(v)
	}
	return &Tuning{defaults.Interface(), s}, nil
}

// Apply sets the exports of an instance from a struct of the type of Defaults, or from a pointer to one. An error is
// script.Errors, at the export's line.
func (t *Tuning) Apply(m *script.Machine, in *script.Instance, values any) error {
	fields := reflect.Indirect(reflect.ValueOf(values))
	for i, export := range t.script.Exports() {
		if err := in.Set(m, export.Name, fields.Field(i).Interface()); err != nil {
			return script.Errors{t.script.Errorf(export.Name, "%v", err)}
		}
	}
	return nil
}

// goType returns the type of an export's field, or nil. Vectors other than Vector3 are lists of their parts.
func goType(t *script.Type) reflect.Type {
	switch t.Kind {
	case script.KindBool:
		return reflect.TypeFor[bool]()
	case script.KindInt:
		return reflect.TypeFor[int]()
	case script.KindFloat:
		return reflect.TypeFor[float64]()
	case script.KindString, script.KindStringName:
		return reflect.TypeFor[string]()
	case script.KindVector3:
		return reflect.TypeFor[geom.Vec3]()
	case script.KindVector2:
		return reflect.TypeFor[[]float64]()
	case script.KindVector2i, script.KindVector3i:
		return reflect.TypeFor[[]int]()
	case script.KindArray, script.KindPacked:
		if elem := goType(t.Elem); elem != nil && elem.Kind() != reflect.Slice {
			return reflect.SliceOf(elem)
		}
	default:
	}
	return nil
}

func goValue(t reflect.Type, v script.Value) reflect.Value {
	switch t.Kind() {
	case reflect.Bool:
		return reflect.ValueOf(v.Bool())
	case reflect.Int:
		return reflect.ValueOf(int(v.Int()))
	case reflect.Float64:
		return reflect.ValueOf(v.Float())
	case reflect.String:
		return reflect.ValueOf(v.Text())
	case reflect.Struct:
		return reflect.ValueOf(v.Vec3())
	default:
	}
	list := reflect.MakeSlice(t, 0, 0)
	for i := range v.Kind().Parts() {
		list = reflect.Append(list, goValue(t.Elem(), v.Part(i)))
	}
	if v.Kind().IsList() {
		for _, item := range v.Items() {
			list = reflect.Append(list, goValue(t.Elem(), item))
		}
	}
	return list
}

func tagOf(export script.Variable) reflect.StructTag {
	tag := fmt.Sprintf("toml:%q", export.Name)
	if parts := export.Type.Kind.Parts(); parts > 0 && export.Type.Kind != script.KindVector3 {
		tag += fmt.Sprintf(` count:"%d,%d"`, parts, parts)
	}
	if export.Annotation == "export_range" {
		bound := func(i int, hint string, open float64) float64 {
			if slices.ContainsFunc(export.Arguments, func(v script.Value) bool { return v.Kind().IsText() && v.Text() == hint }) {
				return open
			}
			return numberOf(export.Arguments[i])
		}
		tag += fmt.Sprintf(` range:"%v,%v"`, bound(0, "or_less", math.Inf(-1)), bound(1, "or_greater", math.Inf(1)))
	}
	return reflect.StructTag(tag)
}
