package game

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// structFields describes the fields of a struct. audience is for those that have no tag.
func structFields(t reflect.Type, group string, audience decl.Audience) (list []decl.Field, err error) {
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("%v is no struct, so it cannot be state", t)
	}
	end := 0
	for member := range t.Fields() {
		f := decl.Field{Group: group, Name: textfile.SnakeCase(member.Name), Offset: int(member.Offset), Audience: audience}
		f.Type, f.Length, err = fieldType(member.Type)
		if err == nil && f.Offset != end {
			err = fmt.Errorf("has %d bytes of padding before it; put the larger fields first", f.Offset-end)
		}
		if err == nil {
			err = readTags(&f, member.Tag)
		}
		if err != nil {
			return nil, fmt.Errorf("the field %s.%s %w", t.Name(), member.Name, err)
		}
		end = f.Offset + f.Bytes()
		list = append(list, f)
	}
	return list, nil
}

var (
	namedTypes = map[reflect.Type]decl.Type{
		reflect.TypeFor[geom.Vec3]():  decl.Vec3,
		reflect.TypeFor[geom.Angle](): decl.Angle,
		reflect.TypeFor[sim.ID]():     decl.ID,
	}
	plainTypes = map[reflect.Kind]decl.Type{
		reflect.Bool: decl.Bool, reflect.Int8: decl.Int8, reflect.Uint8: decl.Uint8, reflect.Int16: decl.Int16, reflect.Uint16: decl.Uint16,
		reflect.Int32: decl.Int32, reflect.Uint32: decl.Uint32, reflect.Int64: decl.Int64, reflect.Float32: decl.Float32, reflect.Float64: decl.Float64,
	}
	audiences = map[string]decl.Audience{"server": decl.Server, "owner": decl.Owner, "team": decl.Team, "shown": decl.Shown}
)

func fieldType(t reflect.Type) (_ decl.Type, length int, _ error) {
	whole := t
	if t.Kind() == reflect.Array && t.Len() > 0 {
		length = t.Len()
		t = t.Elem()
	}
	if known, ok := namedTypes[t]; ok {
		return known, length, nil
	}
	if known, ok := plainTypes[t.Kind()]; ok {
		return known, length, nil
	}
	switch t.Kind() {
	case reflect.Int, reflect.Uint, reflect.Uint64, reflect.Uintptr:
		return 0, 0, fmt.Errorf("is of type %v; use int32, uint32 or int64", whole)
	case reflect.Struct, reflect.Array:
		return 0, 0, fmt.Errorf("is of type %v; give each of its parts a field of its own", whole)
	default:
		return 0, 0, fmt.Errorf("is of type %v, which holds a pointer and cannot be rolled back; use a number, a sim.ID or an array", whole)
	}
}

func readTags(f *decl.Field, tag reflect.StructTag) (err error) {
	for word := range strings.FieldsFuncSeq(tag.Get("net"), func(r rune) bool { return r == ',' || r == ' ' }) {
		audience, isAudience := audiences[word]
		switch {
		case isAudience:
			f.Audience = audience
		case word == "stepped":
			f.Stepped = true
		case word == "kept":
			f.Kept = true
		default:
			return fmt.Errorf("has %q in its tag net, which takes server, owner, team or shown, and stepped and kept", word)
		}
	}
	if text, ok := tag.Lookup("range"); ok {
		low, high, _ := strings.Cut(text, ",")
		var lowErr, highErr error
		f.Min, lowErr = strconv.ParseFloat(strings.TrimSpace(low), 64)
		f.Max, highErr = strconv.ParseFloat(strings.TrimSpace(high), 64)
		if errors.Join(lowErr, highErr) != nil || f.Min >= f.Max {
			return fmt.Errorf(`has the range %q; write the least and the greatest value, as in range:"0,100"`, text)
		}
	}
	if text, ok := tag.Lookup("precision"); ok {
		f.Precision, err = strconv.ParseFloat(text, 64)
		if err != nil || f.Precision <= 0 {
			return fmt.Errorf(`has the precision %q; write a positive step, as in precision:"0.01"`, text)
		}
	}
	return nil
}

func groupOf[T any]() string { return textfile.SnakeCase(reflect.TypeFor[T]().Name()) }
