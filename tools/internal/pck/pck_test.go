package pck

import (
	"bytes"
	"encoding/binary"
	"io"
	"strings"
	"testing"
)

func join(parts ...any) (out []byte) {
	for _, part := range parts {
		out, _ = binary.Append(out, binary.LittleEndian, part)
	}
	return out
}

// pack holds "stone" as a.png. The tutorial's test, in package addon, reads a real export.
func pack(format, packFlags, fileFlags uint32) []byte {
	directory := join(uint32(1), uint32(12), []byte("res://a.png\x00"), entry{Size: 5, Flags: fileFlags})
	head := header{Magic: magic, Format: format, Flags: packFlags | packRelativeBase}
	headBytes := uint64(binary.Size(head))
	if format == 2 {
		head.Base = headBytes + uint64(len(directory))
		return join(head, directory, []byte("stone"))
	}
	head.Base, head.Directory = headBytes, headBytes+5
	return join(head, []byte("stone"), directory)
}

func list(file []byte) ([]File, error) { return List(bytes.NewReader(file), int64(len(file))) }

func TestBothFormatsAreReadAloneOrEmbeddedButNotCutShort(t *testing.T) {
	for _, format := range []uint32{2, 3} {
		alone := pack(format, 0, 0)
		for _, file := range [][]byte{alone, join([]byte("a program"), alone, uint64(len(alone)), uint32(magic))} {
			files, err := list(file)
			if err != nil || len(files) != 1 {
				t.Fatal(format, files, err)
			}
			if content, _ := io.ReadAll(files[0].Content); files[0].Path != "a.png" || string(content) != "stone" {
				t.Errorf("format %d has %q at %q", format, content, files[0].Path)
			}
			for length := range file {
				if _, err := list(file[:length]); err == nil {
					t.Errorf("format %d is read from %d of %d bytes", format, length, len(file))
				}
			}
		}
	}
}

func TestWhatCannotBeReadSaysWhy(t *testing.T) {
	for want, file := range map[string][]byte{
		"format 4": pack(4, 0, 0), "pack is encrypted": pack(3, packEncrypted, 0), `"a.png" is encrypted`: pack(3, 0, 1), "neither": []byte("text"),
	} {
		if _, err := list(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v does not say %q", err, want)
		}
	}
}

func TestAPackCannotClaimMoreThanItHolds(t *testing.T) {
	head := header{Magic: magic, Format: 2}
	whole := join(uint32(1), []byte("a"), entry{Size: 1000})
	for want, file := range map[string][]byte{
		"the limit is 1048576": join(head, uint32(maxFiles+1)),
		"cut short":            join(head, uint32(1), uint32(maxPathBytes+1), make([]byte, 2*maxPathBytes)),
		"damaged":              join(head, uint32(100), bytes.Repeat(whole, 100)),
	} {
		if _, err := list(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v does not say %q", err, want)
		}
	}
}
