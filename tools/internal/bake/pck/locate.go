package pck

import (
	"debug/elf"
	"debug/pe"
	"io"
)

const (
	// sectionName is the section of an exported program that holds the embedded pack.
	sectionName = "pck"
	// packAlignment bounds the padding between the start of that section and the pack.
	packAlignment = 8
	// trailerBytes follow an embedded pack: its size, and the magic number.
	trailerBytes = 12
)

// locate returns where the pack starts. It looks where Godot does, in the same order: at the start
// of the file, at the program's section, and before a trailer at the end of the file. Only the
// section leads to the pack of a signed program, as the signature comes after the trailer.
func locate(source io.ReaderAt, size int64) (start uint64, found bool) {
	starts := []uint64{0}
	if section, ok := sectionOffset(source); ok {
		for padding := range uint64(packAlignment) {
			starts = append(starts, section+padding)
		}
	}
	var trailer struct {
		Size  uint64
		Magic uint32
	}
	end := size - trailerBytes
	if end >= 0 && read(io.NewSectionReader(source, end, trailerBytes), &trailer) && trailer.Magic == magic {
		starts = append(starts, uint64(end)-trailer.Size)
	}
	for _, start := range starts {
		var first uint32
		if start < uint64(size) && read(io.NewSectionReader(source, int64(start), 4), &first) && first == magic {
			return start, true
		}
	}
	return 0, false
}

// sectionOffset returns where the pack's section is in a Windows or a Linux program.
func sectionOffset(source io.ReaderAt) (offset uint64, ok bool) {
	if program, err := pe.NewFile(source); err == nil {
		if section := program.Section(sectionName); section != nil {
			return uint64(section.Offset), true
		}
	}
	if program, err := elf.NewFile(source); err == nil {
		if section := program.Section(sectionName); section != nil {
			return section.Offset, true
		}
	}
	return 0, false
}
