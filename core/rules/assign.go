package rules

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/geom"
)

var pointType = reflect.TypeFor[geom.Vec3]()

// named reports whether a type is a list whose entries are tables with names.
func named(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Struct && t.Elem().Field(0).Type == reflect.TypeFor[Named]()
}

func nameOf(entry reflect.Value) reflect.Value { return entry.Field(0).Field(0) }

func assignTable(to reflect.Value, path string, table map[string]any, d *textfile.TOML) *flaw {
	for _, key := range d.InOrder(path, table) {
		var target reflect.Value
		var known []string
		for field, value := range to.Fields() {
			if tag := field.Tag.Get("toml"); tag != "" {
				known = append(known, tag)
				if tag == key {
					target = value
				}
			}
		}
		if !target.IsValid() {
			return fault(textfile.Join(path, fmt.Sprintf("%.64s", key)), "is not a known key; those here are %s", strings.Join(known, ", "))
		}
		if err := assign(target, textfile.Join(path, key), table[key], d); err != nil {
			return err
		}
	}
	return nil
}

// assignNamed changes the entries that a table names, and adds the others as copies of the first.
func assignNamed(list reflect.Value, path string, table map[string]any, d *textfile.TOML) *flaw {
	for _, name := range d.InOrder(path, table) {
		at := 0
		for at < list.Len() && nameOf(list.Index(at)).String() != name {
			at++
		}
		if at == list.Len() {
			list.Set(reflect.Append(list, reflect.Zero(list.Type().Elem())))
			if at > 0 {
				list.Index(at).Set(list.Index(0))
			}
			nameOf(list.Index(at)).SetString(name)
		}
		if err := assign(list.Index(at), textfile.Join(path, name), table[name], d); err != nil {
			return err
		}
	}
	return nil
}

func assign(to reflect.Value, path string, value any, d *textfile.TOML) *flaw {
	table, isTable := value.(map[string]any)
	list, isList := value.([]any)
	number, isNumber := textfile.Number(value)
	whole, isWhole := textfile.Whole(value)
	switch kind := to.Kind(); {
	case to.Type() == pointType && len(list) == 3:
		return assignItems(to.Field, path, list, d)
	case to.Type() == pointType:
	case kind == reflect.Struct && isTable:
		return assignTable(to, path, table, d)
	case named(to.Type()) && isTable:
		return assignNamed(to, path, table, d)
	case kind == reflect.Slice && isList && !named(to.Type()):
		to.Set(reflect.MakeSlice(to.Type(), len(list), len(list)))
		return assignItems(to.Index, path, list, d)
	case kind == reflect.Float32 && isNumber:
		to.SetFloat(number)
		return nil
	case kind == reflect.Int && isWhole:
		to.SetInt(int64(whole))
		return nil
	case reflect.TypeOf(value) == to.Type(): // text, or true or false
		to.Set(reflect.ValueOf(value))
		return nil
	}
	return fault(path, "is %s, and must be %s", textfile.Describe(value), expected(to.Type()))
}

func assignItems(item func(int) reflect.Value, path string, list []any, d *textfile.TOML) *flaw {
	for i, value := range list {
		if err := assign(item(i), fmt.Sprintf("%s[%d]", path, i), value, d); err != nil {
			return err
		}
	}
	return nil
}

func expected(t reflect.Type) string {
	switch kind := t.Kind(); {
	case t == pointType:
		return "a point, as [x, y, z] with decimals such as 1.5"
	case kind == reflect.Struct || named(t):
		return "a table"
	case kind == reflect.Slice:
		return "a list"
	case kind == reflect.Float32:
		return "a number"
	case kind == reflect.Int:
		return "a whole number"
	case kind == reflect.Bool:
		return "true or false"
	}
	return "text in quotes"
}
