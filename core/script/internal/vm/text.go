package vm

import (
	"encoding/binary"
	"unicode/utf8"
	"unsafe"

	"github.com/cespare/xxhash/v2"
)

// A Text is the content of a String or a StringName. Its UTF-8 follows it in one block of memory, which holds no
// pointer. So a string is one allocation, that the garbage collector does not scan. A Text must not be copied.
//
// A value may be only a part of its Text. Its bits have the part's size in bytes, and above that its first byte. Its z
// counts the characters.
type Text struct {
	size uint32
	// hash is that of the whole text, and 0 until it is needed. A text that goroutines share has it from the start.
	hash uint32
	// page is the number of the page that it lies in, or 0 if it has a block of its own.
	page uint32
}

const (
	textHeaderWords = int(unsafe.Sizeof(Text{}) / 4)
	// Short texts are laid one after another in a page, which saves most allocations. Any of them keeps the whole page
	// alive, so it is pages that count against the quota.
	pageBytes      = 256
	shortTextBytes = 64
)

var emptyText = TextOf(String, "").ref

// textWords returns the size of the block for a text. It leaves a byte over, so that the start of an empty text is
// inside its block.
func textWords(size int) int { return textHeaderWords + size/4 + 1 }

// placeText lays a text over a block of textWords(size).
func placeText(block []uint32, size int, page uint32) *Text {
	t := (*Text)(unsafe.Pointer(&block[0]))
	*t = Text{size: uint32(size), page: page}
	return t
}

func (t *Text) byteAt(offset uint32) *byte {
	return (*byte)(unsafe.Add(unsafe.Pointer(t), unsafe.Sizeof(*t)+uintptr(offset)))
}

// bytes returns the room for a new text's UTF-8.
func (t *Text) bytes() []byte { return unsafe.Slice(t.byteAt(0), t.size) }

// whole returns all of a text, which has a number of characters.
func (t *Text) whole(kind Kind, length int) Value {
	return Value{bits: uint64(t.size), z: uint32(length), kind: kind, ref: t}
}

// knownHash returns the hash of a String or a StringName if it has been kept, and otherwise 0.
func (v *Value) knownHash() uint32 {
	if t := v.ref.(*Text); v.bits == uint64(t.size) {
		return t.hash
	}
	return 0
}

// hashed returns the hash of a String or a StringName, and keeps it if that is all of its Text.
func (v *Value) hashed() uint32 {
	if hash := v.knownHash(); hash != 0 {
		return hash
	}
	hash := uint32(xxhash.Sum64String(v.Text())) | 1
	if t := v.ref.(*Text); v.bits == uint64(t.size) {
		t.hash = hash
	}
	return hash
}

// CountCharacters returns the number of characters in some UTF-8. It is fast for ASCII.
func CountCharacters(s string) int {
	var all uint64
	rest := unsafe.Slice(unsafe.StringData(s), len(s))
	for ; len(rest) >= 8; rest = rest[8:] {
		all |= binary.LittleEndian.Uint64(rest)
	}
	for _, b := range rest {
		all |= uint64(b)
	}
	if all&0x8080808080808080 == 0 {
		return len(s)
	}
	return utf8.RuneCountInString(s)
}

func textIn(block []uint32, kind Kind, s string, length int) Value {
	t := placeText(block, len(s), 0)
	copy(t.bytes(), s)
	return t.whole(kind, length)
}

// TextOf returns a String or a StringName that counts against no quota, and that goroutines may share.
func TextOf(kind Kind, s string) Value {
	v := textIn(make([]uint32, textWords(len(s))), kind, s, CountCharacters(s))
	v.hashed()
	return v
}

// Text returns a String or a StringName.
func (v Value) Text() string {
	return unsafe.String(v.ref.(*Text).byteAt(uint32(v.bits>>32)), uint32(v.bits))
}

// Length returns the number of characters of a String or a StringName.
func (v Value) Length() int { return int(v.z) }

// IsASCII reports whether each character of a String or a StringName is one byte.
func (v Value) IsASCII() bool { return uint32(v.bits) == v.z }

// newText returns a text that counts against the quota, whose bytes the caller fills.
func (m *Machine) newText(size int) *Text {
	in, words := m.instance, textWords(size)
	if size > shortTextBytes || m.mechanic {
		m.Allocate(valueBytes + int64(size))
		return placeText(make([]uint32, words), size, 0)
	}
	if len(in.page)-in.pageUsed < words {
		m.Allocate(pageBytes)
		in.page, in.pageUsed = make([]uint32, pageBytes/4), 0
		in.pages++
	}
	t := placeText(in.page[in.pageUsed:], size, in.pages)
	in.pageUsed += words
	return t
}

// NewText returns a String or a StringName with a copy of s.
func (m *Machine) NewText(kind Kind, s string) Value {
	t := m.newText(len(s))
	copy(t.bytes(), s)
	return t.whole(kind, CountCharacters(s))
}

// NewPart returns the String of the bytes of another from start to before end. It shares the memory of a text that is
// no larger than a page, and copies from any other, so that a short part never keeps a long text alive.
func (m *Machine) NewPart(whole *Value, start, end int) Value {
	t, part := whole.ref.(*Text), whole.Text()[start:end]
	if t.size > pageBytes || m.mechanic {
		return m.NewText(String, part)
	}
	length := len(part)
	if !whole.IsASCII() {
		length = utf8.RuneCountInString(part)
	}
	return Value{bits: (whole.bits>>32+uint64(start))<<32 | uint64(len(part)), z: uint32(length), kind: String, ref: t}
}

// NewTextOfBytes returns a String with a copy of some UTF-8.
func (m *Machine) NewTextOfBytes(text []byte) Value {
	return m.NewText(String, unsafe.String(unsafe.SliceData(text), len(text)))
}

// NewASCII returns a String of ASCII, and its bytes, which the caller fills.
func (m *Machine) NewASCII(size int) (Value, []byte) {
	t := m.newText(size)
	return t.whole(String, size), t.bytes()
}

// Concatenate returns the String of two texts.
func (m *Machine) Concatenate(a, b *Value) Value {
	first, second := a.Text(), b.Text()
	t := m.newText(len(first) + len(second))
	bytes := t.bytes()
	copy(bytes[copy(bytes, first):], second)
	return t.whole(String, a.Length()+b.Length())
}
