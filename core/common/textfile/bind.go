package textfile

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/salient-net/salient/core/geom"
)

// A Field is a Go value that TOML can set. These tags of a struct's field describe it:
//
//	toml:"name"     its key; a field without one is left alone
//	range:"1,255"   the least and the greatest value of each number in it
//	count:"0,16"    the least and the most entries of a list
type Field struct {
	reflect.Value
	// Name and Key are as in a Node.
	Name, Key string
	Tag       reflect.StructTag
}

// FieldOf returns the value that a pointer leads to, as the top of a document.
func FieldOf(pointer any) Field { return Field{Value: reflect.ValueOf(pointer).Elem()} }

// IsPoint reports whether it is a geom.Vec3, which is written as [x, y, z].
func (f Field) IsPoint() bool { return f.Type() == reflect.TypeFor[geom.Vec3]() }

// IsNamedList reports whether it is a slice of structs that start by embedding one that holds only a name. Such a
// list is written as one table for each entry, as [weapons.rifle].
func (f Field) IsNamedList() bool {
	return f.Kind() == reflect.Slice && f.Type().Elem().Kind() == reflect.Struct && f.Type().Elem().Field(0).Anonymous
}

func entryName(entry reflect.Value) reflect.Value { return entry.Field(0).Field(0) }

// Children returns the fields of a struct, the entries of a list or the coordinates of a point.
func (f Field) Children() (children []Field) {
	switch {
	case f.IsNamedList():
		children = make([]Field, 0, f.Len())
		for i := range f.Len() {
			name := entryName(f.Index(i)).String()
			children = append(children, Field{f.Index(i), name, join(f.Key, name), ""})
		}
	case f.Kind() == reflect.Slice:
		children = make([]Field, 0, f.Len())
		for i := range f.Len() {
			children = append(children, Field{f.Index(i), "", index(f.Key, i), f.Tag})
		}
	case f.IsPoint():
		children = make([]Field, 0, f.NumField())
		for i := range f.NumField() {
			children = append(children, Field{f.Field(i), "", index(f.Key, i), f.Tag})
		}
	case f.Kind() == reflect.Struct:
		children = make([]Field, 0, f.NumField())
		for i := range f.NumField() {
			field := f.Type().Field(i)
			if name, _, _ := strings.Cut(field.Tag.Get("toml"), ","); name != "" {
				children = append(children, Field{f.Field(i), name, join(f.Key, name), field.Tag})
			}
		}
	}
	return children
}

// holdsTables reports whether the entries of a list are tables.
func (f Field) holdsTables() bool {
	entry := FieldOf(reflect.New(f.Type().Elem()).Interface())
	return entry.Kind() == reflect.Struct && !entry.IsPoint()
}

// Bind sets the field from a node. What a table leaves out keeps its value, and a list is replaced whole.
func (f Field) Bind(n *Node) error {
	isList := f.Kind() == reflect.Slice && !f.IsNamedList()
	isTable := f.Kind() == reflect.Struct && !f.IsPoint() && f.Type() != reflect.TypeFor[time.Time]() || f.Kind() == reflect.Map || f.IsNamedList()
	switch {
	case isTable && n.Kind == Table:
		return f.bindTable(n)
	case isList && n.Kind == List:
		f.Set(reflect.MakeSlice(f.Type(), len(n.Children), len(n.Children)))
		return f.bindEntries(n)
	case f.IsPoint() && n.Kind == List && len(n.Children) == f.NumField():
		return f.bindEntries(n)
	case isTable:
		return n.Errorf("is %s, and must be a table", n)
	case isList && n.Kind == Table && f.holdsTables():
		return n.Errorf("is a table, and must be a list of them, each headed [[%s]]", n.path)
	case isList:
		return n.Errorf("is %s, and must be a list, as [..., ...]", n)
	case f.IsPoint():
		return n.Errorf("is %s, and must be a point, as [x, y, z] with decimals such as 1.5", n)
	}
	value, ok, wanted := n.scalar(f.Interface())
	if !ok {
		return n.Errorf("is %s, and must be %s", n, wanted)
	}
	f.Set(reflect.ValueOf(value).Convert(f.Type()))
	return nil
}

// scalar reads a node as the type of like, and also says in words what that type takes.
func (n *Node) scalar(like any) (value any, ok bool, wanted string) {
	switch like.(type) {
	case int:
		value, ok = n.whole()
		return value, ok, "a whole number"
	case float32, float64:
		value, ok = n.number()
		return value, ok, "a number"
	case bool:
		truth, err := strconv.ParseBool(n.Text)
		return truth, err == nil && (n.Kind == unstable.Bool || n.Kind == Untyped), "true or false"
	case time.Duration:
		length, err := ParseDuration(n.Text)
		number, isNumber := n.number()
		return length, err == nil && length >= 0 || isNumber && number == 0, `a time with its unit, such as "90s", "15m" or "30d"`
	case time.Time:
		value, ok = n.time()
		return value, ok, "a date or a time with no quotes, as 2030-01-31 or 2030-01-31T18:00:00Z"
	}
	return n.Text, n.Kind == unstable.String || n.Kind == Untyped, "text in quotes"
}

// ParseDuration is time.ParseDuration that also takes whole days, as 30d.
func ParseDuration(text string) (time.Duration, error) {
	count, inDays := strings.CutSuffix(text, "d")
	if !inDays {
		return time.ParseDuration(text)
	}
	days, err := strconv.ParseUint(count, 10, 16)
	return time.Duration(days) * 24 * time.Hour, err
}

func (f Field) bindEntries(list *Node) (err error) {
	for i, entry := range f.Children() {
		err = cmp.Or(err, entry.Bind(list.Children[i]))
	}
	return err
}

func (f Field) bindTable(table *Node) error {
	children := f.Children()
	for _, n := range table.Children {
		var target reflect.Value
		at := slices.IndexFunc(children, func(child Field) bool { return child.Name == n.Name })
		switch {
		case f.Kind() == reflect.Map:
			target = reflect.New(f.Type().Elem()).Elem()
		case f.IsNamedList() && at < 0:
			target = f.appendNamed(n.Name)
		case f.IsNamedList():
			target = f.Index(at)
		case at < 0:
			return n.Errorf("is not a known key; those here are %s", strings.Join(f.Names(), ", "))
		default:
			target = children[at].Value
		}
		if err := (Field{Value: target}).Bind(n); err != nil {
			return err
		}
		if f.Kind() == reflect.Map {
			f.SetMapIndex(reflect.ValueOf(n.Name), target)
		}
	}
	return nil
}

// appendNamed adds an entry to a named list, as a copy of the first.
func (f Field) appendNamed(name string) reflect.Value {
	f.Set(reflect.Append(f.Value, reflect.Zero(f.Type().Elem())))
	entry := f.Index(f.Len() - 1)
	entry.Set(f.Index(0))
	entryName(entry).SetString(name)
	return entry
}

// Names returns those of its Children.
func (f Field) Names() (names []string) {
	for _, child := range f.Children() {
		names = append(names, child.Name)
	}
	return names
}

// Check holds the field, and all that is in it, to the tags range and count.
func (f Field) Check() (err error) {
	if f.Kind() == reflect.Map {
		return f.checkEntries()
	}
	if f.CanInt() || f.CanFloat() {
		err = f.checkBounds("range", f.Convert(reflect.TypeFor[float64]()).Float(), "is %v, and must be from %s to %s", f.Value)
	} else if f.Kind() == reflect.Slice {
		err = f.checkBounds("count", float64(f.Len()), "has %d entries, and must have from %s to %s", f.Len())
	}
	for _, child := range f.Children() {
		if err == nil {
			err = child.Check()
		}
	}
	return err
}

// checkEntries checks a table of numbers, in the order of its names.
func (f Field) checkEntries() (err error) {
	entries, _ := f.Interface().(map[string]int) // no other kind of table has a range
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		err = cmp.Or(err, Field{reflect.ValueOf(entries[name]), name, join(f.Key, name), f.Tag}.Check())
	}
	return err
}

func (f Field) checkBounds(tag string, value float64, format string, shown any) error {
	lowText, highText, bounded := strings.Cut(f.Tag.Get(tag), ",")
	if !bounded {
		return nil
	}
	// The bounds are rounded as the value is, so that a value that is written as a bound is within it.
	bits := 64
	if f.Kind() == reflect.Float32 {
		bits = 32
	}
	low, lowErr := strconv.ParseFloat(lowText, bits)
	high, highErr := strconv.ParseFloat(highText, bits)
	if lowErr == nil && highErr == nil && value >= low && value <= high {
		return nil
	}
	return Errorf(f.Key, format, shown, lowText, highText)
}
