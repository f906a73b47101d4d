package decl

import (
	"math"
	"slices"
)

// A Layout says how the words of a player, an entity, the match or an event are divided into fields.
type Layout struct {
	// Fields is in the order of the offsets.
	Fields []Field `json:"fields,omitempty"`
	// Initial has the value of each word in use, for a new player, life, entity or match.
	Initial []uint32 `json:"initial,omitempty"`
}

// Words returns how many words are in use. The rest stay zero.
func (l *Layout) Words() int { return len(l.Initial) }

// Field returns the field with a Path, or nil.
func (l *Layout) Field(path string) *Field {
	if at := slices.IndexFunc(l.Fields, func(f Field) bool { return f.Path() == path }); at >= 0 {
		return &l.Fields[at]
	}
	return nil
}

// Mask returns, for each word in use, the bits of the fields that include accepts. A bool has one bit.
func (l *Layout) Mask(include func(*Field) bool) []uint32 {
	mask := make([]uint32, l.Words())
	for i := range l.Fields {
		if f := &l.Fields[i]; include(f) {
			for part := range f.Parts() {
				f.SetBits(mask, part, math.MaxUint64)
			}
		}
	}
	return mask
}

// KnownTo returns the Mask of the fields that an audience may know.
func (l *Layout) KnownTo(audience Audience) []uint32 {
	return l.Mask(func(f *Field) bool { return f.Audience >= audience })
}

// A Type is what a field holds. The numbers are stored in replays.
type Type uint8

// The types.
const (
	Bool Type = iota + 1
	Int8
	Uint8
	Int16
	Uint16
	Int32
	Uint32
	Int64
	Float32
	Float64
	// Angle is a geom.Angle, and ID a sim.ID.
	Angle
	ID
	// Name is an index into the field's Names. One that is out of range means the empty name.
	Name
	// The vectors have parts of 32 bits: floats, or integers for the last two.
	Vec2
	Vec3
	Vec2i
	Vec3i

	typeCount
)

type typeInfo struct {
	// bytes is the size of each of its parts.
	bytes, parts  int
	float, signed bool
}

var types = [typeCount]typeInfo{
	Bool:    {bytes: 1, parts: 1},
	Int8:    {bytes: 1, parts: 1, signed: true},
	Uint8:   {bytes: 1, parts: 1},
	Int16:   {bytes: 2, parts: 1, signed: true},
	Uint16:  {bytes: 2, parts: 1},
	Int32:   {bytes: 4, parts: 1, signed: true},
	Uint32:  {bytes: 4, parts: 1},
	Int64:   {bytes: 8, parts: 1, signed: true},
	Float32: {bytes: 4, parts: 1, float: true},
	Float64: {bytes: 8, parts: 1, float: true},
	Angle:   {bytes: 2, parts: 1},
	ID:      {bytes: 4, parts: 1},
	Name:    {bytes: 4, parts: 1},
	Vec2:    {bytes: 4, parts: 2, float: true},
	Vec3:    {bytes: 4, parts: 3, float: true},
	Vec2i:   {bytes: 4, parts: 2, signed: true},
	Vec3i:   {bytes: 4, parts: 3, signed: true},
}

// Parts returns how many numbers a value of the type has.
func (t Type) Parts() int { return types[t].parts }

// PartBytes returns the size of each of those numbers.
func (t Type) PartBytes() int { return types[t].bytes }

// IsFloat reports whether the numbers are floats.
func (t Type) IsFloat() bool { return types[t].float }

// IsSigned reports whether the numbers are integers with a sign.
func (t Type) IsSigned() bool { return types[t].signed }

// A Field is one named value, or an array of them.
type Field struct {
	// Group is the mechanic that it belongs to. It is empty for the state of an entity and the arguments of an event.
	Group string `json:"group,omitempty"`
	Name  string `json:"name"`
	Type  Type   `json:"type"`
	// Length is that of an array, or zero for a single value.
	Length int `json:"length,omitempty"`
	// Offset is in bytes from the first word.
	Offset   int      `json:"offset"`
	Audience Audience `json:"audience"`
	// Min and Max, unless they are equal, bound what other players are told. Precision, unless it is zero, is the step
	// to which a float is rounded for them. Both save bandwidth; the server and the owner keep the exact value.
	Min       float64 `json:"min,omitempty"`
	Max       float64 `json:"max,omitempty"`
	Precision float64 `json:"precision,omitempty"`
	// Stepped floats and angles jump from one snapshot to the next, as all other types do.
	Stepped bool `json:"stepped,omitempty"`
	// Kept fields of a player last from one life to the next.
	Kept  bool     `json:"kept,omitempty"`
	Names []string `json:"names,omitempty"`
}

// Path returns the field's name after that of its group, as in "dash.active".
func (f *Field) Path() string { return path(f.Group, f.Name) }

// Parts returns how many numbers the field has in all.
func (f *Field) Parts() int { return f.Type.Parts() * max(f.Length, 1) }

// Bytes returns the field's size.
func (f *Field) Bytes() int { return f.Parts() * f.Type.PartBytes() }

// HasRange reports whether Min and Max count.
func (f *Field) HasRange() bool { return f.Min != f.Max }

// Interpolated reports whether clients blend the field between two snapshots.
func (f *Field) Interpolated() bool { return !f.Stepped && (f.Type.IsFloat() || f.Type == Angle) }

// Locate returns the word that one of the field's numbers starts in, its lowest bit there, and its width in bits. A
// number of 64 bits has its high half in the next word.
func (f *Field) Locate(part int) (word, shift, width int) {
	at := f.Offset + part*f.Type.PartBytes()
	width = 8 * f.Type.PartBytes()
	if f.Type == Bool {
		width = 1
	}
	return at / 4, at % 4 * 8, width
}

// Bits returns one of the field's numbers as it is stored.
func (f *Field) Bits(words []uint32, part int) uint64 {
	word, shift, width := f.Locate(part)
	if width == 64 {
		return uint64(words[word]) | uint64(words[word+1])<<32
	}
	return uint64(words[word]>>shift) & (1<<width - 1)
}

// SetBits stores as many of the low bits as the number has.
func (f *Field) SetBits(words []uint32, part int, bits uint64) {
	word, shift, width := f.Locate(part)
	if width == 64 {
		words[word] = uint32(bits)
		words[word+1] = uint32(bits >> 32)
		return
	}
	mask := uint32(uint64(1)<<width-1) << shift
	words[word] = words[word]&^mask | uint32(bits)<<shift&mask
}

// Int returns one of the numbers of a field that has no floats.
func (f *Field) Int(words []uint32, part int) int64 {
	value := int64(f.Bits(words, part))
	if unused := 64 - 8*f.Type.PartBytes(); f.Type.IsSigned() {
		return value << unused >> unused
	}
	return value
}

// Float returns one of the numbers of a field of floats.
func (f *Field) Float(words []uint32, part int) float64 {
	if f.Type == Float64 {
		return math.Float64frombits(f.Bits(words, part))
	}
	return float64(math.Float32frombits(uint32(f.Bits(words, part))))
}

// SetFloat undoes Float. It stores every NaN with the same bits, as processors differ in the ones that they make.
func (f *Field) SetFloat(words []uint32, part int, value float64) {
	const nan32, nan64 = 0x7fc00000, 0x7ff8000000000000
	switch wide := f.Type == Float64; {
	case math.IsNaN(value) && wide:
		f.SetBits(words, part, nan64)
	case math.IsNaN(value):
		f.SetBits(words, part, nan32)
	case wide:
		f.SetBits(words, part, math.Float64bits(value))
	default:
		f.SetBits(words, part, uint64(math.Float32bits(float32(value))))
	}
}
