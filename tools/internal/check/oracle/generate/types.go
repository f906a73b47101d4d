package generate

import (
	"maps"
	"slices"
	"strings"
)

// A typ is a type as GDScript writes it, but for Fixed[T]. That is an Array[T] which always has fixedSize elements, so
// that it can be indexed without a guard.
type typ string

const (
	void        typ = "void"
	boolean     typ = "bool"
	integer     typ = "int"
	float       typ = "float"
	text        typ = "String"
	name        typ = "StringName"
	vector2     typ = "Vector2"
	vector3     typ = "Vector3"
	vector2i    typ = "Vector2i"
	vector3i    typ = "Vector3i"
	enumeration typ = "Kind"
	packedText  typ = "PackedStringArray"
	variant     typ = "Variant"

	fixedSize = 4
)

var (
	mechanicTypes = []typ{boolean, integer, float, name, vector2, vector3, enumeration}
	modeTypes     = append([]typ{text, vector2i, vector3i}, mechanicTypes...)
	keyTypes      = []typ{integer, integer, text, text, name, enumeration, vector2i, vector2, float, boolean}

	packedElements = map[typ]typ{
		"PackedByteArray": integer, "PackedInt32Array": integer, "PackedInt64Array": integer, "PackedFloat32Array": float,
		"PackedFloat64Array": float, packedText: text, "PackedVector2Array": vector2, "PackedVector3Array": vector3,
	}
)

// conversions lists the types that Godot converts to each type without being asked.
var conversions = map[typ][]typ{
	float:    {integer},
	integer:  {float, enumeration},
	text:     {name},
	name:     {text},
	vector2:  {vector2i},
	vector2i: {vector2},
	vector3:  {vector3i},
	vector3i: {vector3},
}

func listOf(element typ) typ { return "Array[" + element + "]" }

func fixedOf(element typ) typ { return "Fixed[" + element + "]" }

func dictionaryOf(key, value typ) typ { return "Dictionary[" + key + ", " + value + "]" }

func (t typ) isList() bool { return strings.HasPrefix(string(t), "Array[") }

func (t typ) isFixed() bool { return strings.HasPrefix(string(t), "Fixed[") }

func (t typ) isDictionary() bool { return strings.HasPrefix(string(t), "Dictionary[") }

func (t typ) isPacked() bool { return packedElements[t] != "" }

func (t typ) isContainer() bool { return strings.HasSuffix(string(t), "]") || t.isPacked() }

func (t typ) isClass() bool { return strings.HasPrefix(string(t), classPrefix) }

// isValue reports whether assignment copies values of the type.
func (t typ) isValue() bool { return slices.Contains(modeTypes, t) }

// parts returns the types of a container's keys and of its elements. An array's keys are ints.
func (t typ) parts() (key, element typ) {
	if t.isPacked() {
		return integer, packedElements[t]
	}
	_, inside, _ := strings.Cut(strings.TrimSuffix(string(t), "]"), "[")
	if before, after, found := strings.Cut(inside, ", "); found {
		return typ(before), typ(after)
	}
	return integer, typ(inside)
}

// components returns the names and the type of a vector's parts, and none for another type.
func (t typ) components() ([]string, typ) {
	switch t {
	case vector2:
		return []string{"x", "y"}, float
	case vector3:
		return []string{"x", "y", "z"}, float
	case vector2i:
		return []string{"x", "y"}, integer
	case vector3i:
		return []string{"x", "y", "z"}, integer
	default:
		return nil, void
	}
}

// String returns the type's name in GDScript.
func (t typ) String() string {
	return strings.NewReplacer("Fixed[", "Array[", "Array[Variant]", "Array", "[Variant, Variant]", "").Replace(string(t))
}

func (g *generator) chooseTypes() {
	values := modeTypes
	if g.mechanic {
		values = mechanicTypes
	}
	// Numbers are listed again, as most variables should be numbers.
	values = append(slices.Clone(values), integer, integer, integer, float, float, float, vector3)
	g.types = append(slices.Clone(values), fixedOf(pick(g, values)), fixedOf(pick(g, values)))
	if !g.mechanic {
		values = append(values, variant, variant, variant)
		g.types = append(g.types, text, variant, listOf(pick(g, values)), listOf(pick(g, []typ{integer, text})))
		dictionary := dictionaryOf(pick(g, keyTypes), pick(g, values))
		if g.oneIn(5) {
			dictionary = dictionaryOf(variant, variant)
		}
		g.types = append(g.types, dictionary)
		g.types = append(g.types, pick(g, slices.Sorted(maps.Keys(packedElements))))
	}
	g.rules = libraryFor(g.types)
}

// anyType returns a type for a new variable.
func (g *generator) anyType() typ { return pick(g, g.types) }

// availableType returns a type of which an expression can be written here.
func (g *generator) availableType() typ {
	for {
		if t := g.anyType(); g.available(t) {
			return t
		}
	}
}

func (g *generator) valueType() typ {
	for {
		if t := g.anyType(); t.isValue() {
			return t
		}
	}
}

// available reports whether an expression of a type can be written here. A container needs a variable, as its literal
// has no type unless it is assigned or passed.
func (g *generator) available(t typ) bool {
	switch {
	case t == packedText || t == variant:
		return !g.mechanic && !g.constant
	case t.isValue():
		return !g.mechanic || slices.Contains(mechanicTypes, t)
	default:
		return len(g.variablesOf(t)) > 0
	}
}

func (g *generator) variablesOf(t typ) (found []variable) {
	for _, v := range g.variables {
		if v.typ == t && (v.constant || !g.constant) {
			found = append(found, v)
		}
	}
	return found
}
