package rules

import (
	"fmt"
	"reflect"
	"strconv"

	"github.com/salient-net/salient/core/common/textfile"
)

// MaxBytes limits what Rules.TOML gives, so that it fits one message.
const MaxBytes = 15 << 10

// TOML returns a compact document with every key, from which ParseWhole gives the same rules bit
// for bit.
func (r Rules) TOML() (out []byte) {
	for _, section := range textfile.FieldOf(&r).Children() {
		tables := []textfile.Field{section}
		if section.IsNamedList() {
			tables = section.Children()
		}
		for _, table := range tables {
			out = append(appendTable(fmt.Appendf(out, "[%s]\n", table.Key), table, '\n'), '\n')
		}
	}
	return r.Game.appendTOML(out)
}

func appendTable(out []byte, table textfile.Field, separator byte) []byte {
	for i, f := range table.Children() {
		if i > 0 {
			out = append(out, separator)
		}
		out = appendValue(append(append(out, quoteKey(f.Name)...), '='), f)
	}
	return out
}

func appendValue(out []byte, f textfile.Field) []byte {
	switch {
	case f.IsPoint() || f.Kind() == reflect.Slice:
		out = append(out, '[')
		for _, entry := range f.Children() {
			out = append(appendValue(out, entry), ',')
		}
		return append(out, ']')
	case f.Kind() == reflect.Struct:
		return append(appendTable(append(out, '{'), f, ','), '}')
	case f.Kind() == reflect.String:
		return append(out, quote(f.String())...)
	case f.Kind() == reflect.Float64:
		return strconv.AppendFloat(out, f.Float(), 'e', -1, 64)
	case f.CanFloat():
		// TOML numbers are read in 64 bits, and rounding twice can miss the shortest form's value.
		text := strconv.FormatFloat(f.Float(), 'g', -1, 32)
		if read, _ := strconv.ParseFloat(text, 64); float32(read) != float32(f.Float()) || text == "-0" {
			text = strconv.FormatFloat(f.Float(), 'e', -1, 64)
		}
		return append(out, text...)
	}
	return fmt.Append(out, f.Value)
}
