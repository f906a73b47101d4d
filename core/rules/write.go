package rules

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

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
			out = fmt.Appendf(out, "[%s]\n%s\n", table.Key, keyValues(table, "\n"))
		}
	}
	return out
}

func keyValues(table textfile.Field, separator string) string {
	var pairs []string
	for _, f := range table.Children() {
		pairs = append(pairs, f.Name+"="+literal(f))
	}
	return strings.Join(pairs, separator)
}

func literal(f textfile.Field) string {
	switch {
	case f.IsPoint() || f.Kind() == reflect.Slice:
		var entries strings.Builder
		for _, entry := range f.Children() {
			entries.WriteString(literal(entry) + ",")
		}
		return "[" + entries.String() + "]"
	case f.Kind() == reflect.Struct:
		return "{" + keyValues(f, ",") + "}"
	case f.Kind() == reflect.String:
		return strconv.Quote(f.String())
	case f.CanFloat():
		// TOML numbers are read in 64 bits, and rounding twice can miss the shortest form's value.
		text := strconv.FormatFloat(f.Float(), 'g', -1, 32)
		if read, _ := strconv.ParseFloat(text, 64); float32(read) != float32(f.Float()) || text == "-0" {
			return strconv.FormatFloat(f.Float(), 'e', -1, 64)
		}
		return text
	}
	return fmt.Sprint(f.Value)
}
