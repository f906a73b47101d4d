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
		for i, table := range tables {
			keys := table.Children()
			if short && i > 0 {
				keys = differing(keys, tables[0].Children())
			}
			out = append(appendKeys(fmt.Appendf(out, "[%s]\n", table.Key), keys, '\n'), '\n')
		}
	}
	return r.Game.appendTOML(out)
}

// differing returns the keys that are written otherwise than those of another entry.
func differing(keys, others []textfile.Field) (changed []textfile.Field) {
	for i, key := range keys {
		if !bytes.Equal(appendValue(nil, key), appendValue(nil, others[i])) {
			changed = append(changed, key)
		}
	}
	return changed
}

func appendKeys(out []byte, keys []textfile.Field, separator byte) []byte {
	for i, f := range keys {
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
