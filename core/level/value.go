package level

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/salient-net/salient/core/geom"
)

// Limits of a trigger's values.
const (
	MaxValues         = 32
	MaxValueTextBytes = 256
	maxVectorPart     = 1e6
)

// A ValueKind says which field of a Value is in use.
type ValueKind uint8

// The kinds of value. Their numbers are stored in maps.
const (
	// NumberValue is a finite Number.
	NumberValue ValueKind = iota
	// BoolValue has a Number of 0 or 1.
	BoolValue
	// TextValue is Text.
	TextValue
	// PointValue has a place in the map as its Vector.
	PointValue
	// VectorValue has any other Vector, such as a velocity. It is the same wherever the map's origin is.
	VectorValue
)

// A Value is a named setting of a trigger. The engine gives it no meaning: the game's code reads it.
type Value struct {
	Name   string
	Kind   ValueKind
	Number float64
	Text   string
	Vector geom.Vec3
}

// Value returns the trigger's value of that name, and whether it has one.
func (t *Trigger) Value(name string) (Value, bool) {
	for i := range t.Values {
		if t.Values[i].Name == name {
			return t.Values[i], true
		}
	}
	return Value{}, false
}

func sortedValues(values []Value) []Value {
	return slices.SortedFunc(slices.Values(values), func(a, b Value) int { return strings.Compare(a.Name, b.Name) })
}

func checkValues(values []Value) error {
	if len(values) > MaxValues {
		return fmt.Errorf("it has over %d values", MaxValues)
	}
	for i, v := range values {
		if slices.ContainsFunc(values[:i], func(earlier Value) bool { return earlier.Name == v.Name }) {
			return fmt.Errorf("it has two values called %.80q", v.Name)
		}
		if err := v.check(); err != nil {
			return fmt.Errorf("its value %.80q: %w", v.Name, err)
		}
	}
	return nil
}

func (v Value) check() error {
	switch {
	case v.Name == "":
		return errors.New("it has no name")
	case v.Kind > VectorValue:
		return fmt.Errorf("it is of the unknown kind %d", v.Kind)
	case !(math.Abs(v.Number) <= math.MaxFloat64):
		return errors.New("it is not a finite number")
	case v.Kind == BoolValue && v.Number != 0 && v.Number != 1:
		return fmt.Errorf("it is a boolean, but has the number %g", v.Number)
	case len(v.Text) > MaxValueTextBytes || !utf8.ValidString(v.Text):
		return fmt.Errorf("its text is not UTF-8 of at most %d bytes", MaxValueTextBytes)
	case v.Kind == PointValue && !v.Vector.Within(MaxCoordinateM):
		return checkVector("place", v.Vector, -MaxCoordinateM)
	case !v.Vector.Within(maxVectorPart):
		return fmt.Errorf("its vector must be within %.0f on each axis", maxVectorPart)
	}
	return checkName("its", v.Name)
}
