package textfile

import (
	"fmt"
	"reflect"
	"strings"
	"unicode"
)

// WithKeys returns a struct type like t, in which every field has a tag toml.
func WithKeys(t reflect.Type) reflect.Type {
	var fields []reflect.StructField
	for field := range t.Fields() {
		if field.Tag.Get("toml") == "" {
			field.Tag = reflect.StructTag(strings.TrimSpace(fmt.Sprintf("toml:%q %s", SnakeCase(field.Name), field.Tag)))
		}
		fields = append(fields, field)
	}
	return reflect.StructOf(fields)
}

// SnakeCase turns CooldownTicks into cooldown_ticks, and TargetID into target_id.
func SnakeCase(name string) string {
	var out []rune
	letters := []rune(name)
	for i, r := range letters {
		endsAcronym := i+1 < len(letters) && unicode.IsLower(letters[i+1])
		if i > 0 && unicode.IsUpper(r) && letters[i-1] != '_' && (!unicode.IsUpper(letters[i-1]) || endsAcronym) {
			out = append(out, '_')
		}
		out = append(out, unicode.ToLower(r))
	}
	return string(out)
}

// KeyedField returns an addressable struct as the top of a document, with the keys that WithKeys gives its fields.
func KeyedField(value reflect.Value) Field {
	return Field{Value: value.Addr().Convert(reflect.PointerTo(WithKeys(value.Type()))).Elem()}
}

// CopyStruct returns an addressable copy of a struct of exported fields, with its own copy of each slice and map.
func CopyStruct(value any) reflect.Value {
	copied := reflect.New(reflect.TypeOf(value)).Elem()
	for i := range copied.NumField() {
		from, to := reflect.ValueOf(value).Field(i), copied.Field(i)
		switch from.Kind() {
		case reflect.Slice:
			to.Set(reflect.AppendSlice(to, from))
		case reflect.Map:
			to.Set(reflect.MakeMap(from.Type()))
			for key, entry := range from.Seq2() {
				to.SetMapIndex(key, entry)
			}
		default:
			to.Set(from)
		}
	}
	return copied
}
