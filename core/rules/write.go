package rules

import (
	"fmt"
	"reflect"
	"strconv"
)

// MaxBytes limits what Rules.TOML gives, so that it fits one message.
const MaxBytes = 15 << 10

// TOML returns a compact document with every key, from which ParseWhole gives the same rules bit
// for bit.
func (r Rules) TOML() []byte {
	var out []byte
	for field, value := range reflect.ValueOf(r).Fields() {
		table := field.Tag.Get("toml")
		if !named(field.Type) {
			out = append(appendKeys(fmt.Appendf(out, "[%s]\n", table), value, "\n"), '\n')
			continue
		}
		for i := range value.Len() {
			out = fmt.Appendf(out, "[%s.%s]\n", table, nameOf(value.Index(i)))
			out = append(appendKeys(out, value.Index(i), "\n"), '\n')
		}
	}
	return out
}

func appendKeys(out []byte, table reflect.Value, separator string) []byte {
	before := ""
	for field, value := range table.Fields() {
		if key := field.Tag.Get("toml"); key != "" {
			out = appendValue(fmt.Appendf(out, "%s%s=", before, key), value)
			before = separator
		}
	}
	return out
}

func appendValue(out []byte, v reflect.Value) []byte {
	items := func(count int, item func(int) reflect.Value) []byte {
		out = append(out, '[')
		for i := range count {
			out = append(appendValue(out, item(i)), ',')
		}
		return append(out, ']')
	}
	switch {
	case v.Type() == pointType:
		return items(3, v.Field)
	case v.Kind() == reflect.Slice:
		return items(v.Len(), v.Index)
	case v.Kind() == reflect.Struct:
		return append(appendKeys(append(out, '{'), v, ","), '}')
	case v.Kind() == reflect.String:
		return strconv.AppendQuote(out, v.String())
	case v.CanFloat():
		// TOML numbers are read in 64 bits, and rounding twice can miss the shortest form's value.
		text := strconv.FormatFloat(v.Float(), 'g', -1, 32)
		if read, _ := strconv.ParseFloat(text, 64); float32(read) != float32(v.Float()) || text == "-0" {
			text = strconv.FormatFloat(v.Float(), 'e', -1, 64)
		}
		return append(out, text...)
	}
	return fmt.Append(out, v)
}
