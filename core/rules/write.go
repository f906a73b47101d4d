package rules

import (
	"bytes"
	"fmt"
	"reflect"
	"strconv"

	"github.com/salient-net/salient/core/common/textfile"
)

// MaxBytes limits what Rules.ShortTOML gives, so that it fits one message.
const MaxBytes = 15 << 10

// TOML returns a compact document with every key, from which ParseWhole gives the same rules bit
// for bit.
func (r Rules) TOML() []byte { return r.write(false) }

// ShortTOML is TOML without the keys of a list's entry that are as in the first entry. It is what a server sends.
func (r Rules) ShortTOML() []byte { return r.write(true) }

func (r Rules) write(short bool) (out []byte) {
	for _, section := range textfile.FieldOf(&r).Children() {
		tables := []textfile.Field{section}
		if section.IsNamedList() {
			tables = section.Children()
		}
		// first has the line of each key of the first table.
		var first [][]byte
		for i, table := range tables {
			out = fmt.Appendf(out, "[%s]\n", table.Key)
			for j, key := range table.Children() {
				start := len(out)
				out = append(appendKey(out, key), '\n')
				if i == 0 {
					first = append(first, out[start:])
				} else if short && bytes.Equal(out[start:], first[j]) {
					out = out[:start]
				}
			}
		}
	}
	return r.Game.appendTOML(out)
}

func appendKeys(out []byte, keys []textfile.Field, separator byte) []byte {
	for i, f := range keys {
		if i > 0 {
			out = append(out, separator)
		}
		out = appendKey(out, f)
	}
	return out
}

func appendKey(out []byte, f textfile.Field) []byte {
	return appendValue(append(append(out, quoteKey(f.Name)...), '='), f)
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
		return append(appendKeys(append(out, '{'), f.Children(), ','), '}')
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
