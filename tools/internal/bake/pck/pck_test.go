package pck

import (
	"bytes"
	"debug/elf"
	"debug/pe"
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
	head.Base = headBytes
	head.Directory = headBytes + 5
	return join(head, []byte("stone"), directory)
}

func list(file []byte) ([]File, error) { return List(bytes.NewReader(file), int64(len(file))) }

func TestEachFormatIsReadAloneOrEmbeddedButNotCutShort(t *testing.T) {
	for _, format := range []uint32{2, 3, 4} {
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
		"format 5": pack(5, 0, 0), "pack is encrypted": pack(3, packEncrypted, 0), `"a.png" is encrypted`: pack(3, 0, 1), "neither": []byte("text"),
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

// embed appends a pack to a program as an export does. The section starts before the padding that aligns the pack.
func embed(program func(sectionOffset uint32) []byte, pack []byte) []byte {
	size := len(program(0))
	return join(program(uint32(size)), make([]byte, -size&7), pack, uint64(len(pack)), uint32(magic))
}

func windowsProgram(sectionOffset uint32) []byte {
	const dosHeaderBytes = 128
	dos := make([]byte, dosHeaderBytes)
	copy(dos, "MZ")
	dos[0x3c] = dosHeaderBytes
	return join(dos, []byte("PE\x00\x00"), pe.FileHeader{Machine: pe.IMAGE_FILE_MACHINE_AMD64, NumberOfSections: 2},
		pe.SectionHeader32{Name: [8]byte{'.', 't', 'e', 'x', 't'}},
		pe.SectionHeader32{Name: [8]byte{'p', 'c', 'k'}, VirtualSize: 8, PointerToRawData: sectionOffset}, []byte("GDPC."))
}

func linuxProgram(sectionOffset uint32) []byte {
	const headerBytes, sectionBytes = 64, 64
	names := []byte("\x00pck\x00")
	head := elf.Header64{
		Ident:   [elf.EI_NIDENT]byte{0x7f, 'E', 'L', 'F', byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)},
		Version: uint32(elf.EV_CURRENT), Shoff: headerBytes, Shentsize: sectionBytes, Shnum: 3, Shstrndx: 1,
	}
	return join(head, elf.Section64{},
		elf.Section64{Type: uint32(elf.SHT_STRTAB), Off: headerBytes + 3*sectionBytes, Size: uint64(len(names))},
		elf.Section64{Name: 1, Type: uint32(elf.SHT_PROGBITS), Off: uint64(sectionOffset)}, names)
}

func TestAPackIsFoundInAProgramThatHasASignatureAfterIt(t *testing.T) {
	signature := bytes.Repeat([]byte("signed"), 2000)
	for system, program := range map[string]func(uint32) []byte{"Windows": windowsProgram, "Linux": linuxProgram} {
		for _, format := range []uint32{2, 3, 4} {
			files, err := list(join(embed(program, pack(format, 0, 0)), signature))
			if err != nil || len(files) != 1 {
				t.Fatal(system, format, files, err)
			}
			if content, _ := io.ReadAll(files[0].Content); string(content) != "stone" {
				t.Errorf("%s, format %d: the file holds %q", system, format, content)
			}
		}
		// A program whose pack is a separate file has the section too.
		if _, err := list(join(program(1), signature)); err == nil || !strings.Contains(err.Error(), "name the .pck file") {
			t.Errorf("%s: with no pack, the error is %v", system, err)
		}
	}
}
