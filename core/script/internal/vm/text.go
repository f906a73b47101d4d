package vm

import (
	"encoding/binary"
	"unicode/utf8"
	"unsafe"

	"github.com/cespare/xxhash/v2"
)

// A Text is the content of a String or a StringName. Its UTF-8 follows it in one block of memory, which holds no
// pointer. So a string is one allocation, that the garbage collector does not scan. A Text must not be copied.
type Text struct {
	// size counts bytes, and length characters.
	size, length uint32
	// hash is 0 until it is needed. A text that goroutines share has it from the start.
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

// placeText lays a text over a block of textWords(size), and returns it with its bytes, which the caller fills.
func placeText(block []uint32, size, length int) (*Text, []byte) {
	t := (*Text)(unsafe.Pointer(&block[0]))
	*t = Text{size: uint32(size), length: uint32(length)}
	return t, unsafe.Slice((*byte)(unsafe.Pointer(&block[textHeaderWords])), size)
}

func (t *Text) utf8() string {
	return unsafe.String((*byte)(unsafe.Add(unsafe.Pointer(t), 4*textHeaderWords)), t.size)
}

func (t *Text) hashed() uint32 {
	if t.hash == 0 {
		t.hash = uint32(xxhash.Sum64String(t.utf8())) | 1
	}
	return t.hash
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
	t, bytes := placeText(block, len(s), length)
	copy(bytes, s)
	return Value{kind: kind, ref: t}
}

// TextOf returns a String or a StringName that counts against no quota, and that goroutines may share.
func TextOf(kind Kind, s string) Value {
	v := textIn(make([]uint32, textWords(len(s))), kind, s, CountCharacters(s))
	v.ref.(*Text).hashed()
	return v
}

// Text returns a String or a StringName.
func (v Value) Text() string { return v.ref.(*Text).utf8() }

// Length returns the number of characters of a String or a StringName.
func (v Value) Length() int { return int(v.ref.(*Text).length) }

// IsASCII reports whether each character of a String or a StringName is one byte.
func (v Value) IsASCII() bool {
	t := v.ref.(*Text)
	return t.size == t.length
}

// newText returns a text that counts against the quota, and its bytes, which the caller fills.
func (m *Machine) newText(size, length int) (*Text, []byte) {
	in, words := m.instance, textWords(size)
	if size > shortTextBytes || m.mechanic {
		m.Allocate(valueBytes + int64(size))
		return placeText(make([]uint32, words), size, length)
	}
	if len(in.page)-in.pageUsed < words {
		m.Allocate(pageBytes)
		in.page, in.pageUsed = make([]uint32, pageBytes/4), 0
		in.pages++
	}
	t, bytes := placeText(in.page[in.pageUsed:], size, length)
	t.page = in.pages
	in.pageUsed += words
	return t, bytes
}

// NewText returns a String or a StringName with a copy of s.
func (m *Machine) NewText(kind Kind, s string) Value {
	t, bytes := m.newText(len(s), CountCharacters(s))
	copy(bytes, s)
	return Value{kind: kind, ref: t}
}

// NewPart returns a String with a copy of a part of another.
func (m *Machine) NewPart(whole *Value, part string) Value {
	length := len(part)
	if !whole.IsASCII() {
		length = utf8.RuneCountInString(part)
	}
	t, bytes := m.newText(len(part), length)
	copy(bytes, part)
	return Value{kind: String, ref: t}
}

// NewTextOfBytes returns a String with a copy of some UTF-8.
func (m *Machine) NewTextOfBytes(text []byte) Value {
	return m.NewText(String, unsafe.String(unsafe.SliceData(text), len(text)))
}

// Concatenate returns the String of two texts.
func (m *Machine) Concatenate(a, b Value) Value {
	first, second := a.Text(), b.Text()
	t, bytes := m.newText(len(first)+len(second), a.Length()+b.Length())
	copy(bytes[copy(bytes, first):], second)
	return Value{kind: String, ref: t}
}
