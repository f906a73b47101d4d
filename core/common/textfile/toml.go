package textfile

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// A TOML is a document that has been parsed.
type TOML struct {
	// Tree holds tables as map[string]any, lists as []any, and numbers for Number and Whole to read.
	Tree map[string]any
	// Keys has each key and table that is in no list, as the file has them.
	Keys []Key

	name   string
	places map[string]place
	// unclearKeys are the dotted keys whose values are written as an unclear is.
	unclearKeys map[string]bool
}

// An unclear is a number written as 1.000, which is a thousand where people group digits with points.
type unclear float64

var unclearPattern = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}\.000$`)

// markUnclear returns the value at a dotted key, with each such number in it as an unclear.
func (d *TOML) markUnclear(key string, value any) any {
	switch v := value.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			v[name] = d.markUnclear(Join(key, name), v[name])
		}
	case []any:
		for i, inner := range v {
			v[i] = d.markUnclear(fmt.Sprintf("%s[%d]", key, i), inner)
		}
	case float64:
		if d.unclearKeys[key] {
			return unclear(v)
		}
	}
	return value
}

// A Key is where a file names a value or a table.
type Key struct {
	Path []string
	Line int
}

// ParseTOML reads a file as Decode does, and parses it. Its errors quote no value, as one may be a secret.
func ParseTOML(name string, file []byte, limitBytes int) (*TOML, error) {
	text, err := Decode(name, file, limitBytes)
	if err != nil {
		return nil, err
	}
	d := &TOML{name: name, places: map[string]place{}, unclearKeys: map[string]bool{}}
	if err := d.survey(text); err != nil {
		return nil, err
	}
	if err := toml.Unmarshal(text, &d.Tree); err != nil {
		return nil, syntaxError(name, text, err)
	}
	if len(d.unclearKeys) > 0 {
		d.markUnclear("", d.Tree)
	}
	return d, nil
}

// Version takes the key "version" out of the document. A file with none has version 1. Ask before
// looking at other keys, since a newer version explains those that are unknown.
func (d *TOML) Version(newest int) (int, error) {
	value, given := d.Tree["version"]
	if !given {
		return 1, nil
	}
	switch version, ok := Whole(value); {
	case !ok || version < 1:
		return 0, d.Fault("version", "is %s, and must be a whole number with no quotes, such as %d", Describe(value), newest)
	case version > newest:
		return 0, d.Fault("version", "is %d, and this release reads up to %d: use a newer one", version, newest)
	default:
		delete(d.Tree, "version")
		d.Keys = slices.DeleteFunc(d.Keys, func(k Key) bool { return k.Path[0] == "version" })
		return version, nil
	}
}

// Fault returns an *Error at the line of a dotted key, or else of the nearest table or list that holds it.
func (d *TOML) Fault(key, format string, values ...any) error {
	e := &Error{File: d.name, Key: key, Problem: fmt.Sprintf(format, values...)}
	for ; key != "" && e.Line == 0; key = key[:max(strings.LastIndexAny(key, ".["), 0)] {
		e.Line = d.places[key].line
	}
	return e
}

// InOrder returns the keys of the table at a dotted key, as the file has them.
func (d *TOML) InOrder(key string, table map[string]any) []string {
	names := slices.Sorted(maps.Keys(table))
	slices.SortStableFunc(names, func(a, b string) int { return d.places[Join(key, a)].offset - d.places[Join(key, b)].offset })
	return names
}

// Join returns the dotted key of something in a table, whose own is empty at the top.
func Join(table, name string) string {
	if table == "" {
		return name
	}
	return table + "." + name
}

// Number takes 60 as well as 60.0.
func Number(value any) (float64, bool) {
	switch v := value.(type) {
	case int64:
		return float64(v), true
	case unclear:
		return float64(v), true
	}
	number, ok := value.(float64)
	return number, ok
}

// Whole takes 60.0 as well as 60, within 32 bits. It refuses 60.000, which may mean 60000.
func Whole(value any) (int, bool) {
	if _, ok := value.(unclear); ok {
		return 0, false
	}
	if number, ok := Number(value); ok && number == math.Trunc(number) && math.Abs(number) <= math.MaxInt32 {
		return int(number), true
	}
	return 0, false
}

// Describe words a value of a Tree for an error.
func Describe(value any) string {
	switch v := value.(type) {
	case map[string]any:
		return "a table"
	case []any:
		return fmt.Sprintf("a list of %d", len(v))
	case unclear:
		return fmt.Sprintf("%.3f (write %.0[1]f or %.0[1]f000)", float64(v))
	case string:
		return fmt.Sprintf("the text %.64q", v)
	}
	return fmt.Sprint(value)
}
