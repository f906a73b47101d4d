// Package pck lists the files of an exported Godot game, in the pack formats of Godot 4.4 to 4.7. It
// knows nothing of what they hold.
package pck

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
)

const (
	magic        = 0x43504447 // "GDPC"
	maxFiles     = 1 << 20
	maxPathBytes = 4096
	// maxSharing limits the files' total size, as a multiple of the pack's size, since several entries may point
	// at the same bytes.
	maxSharing = 8

	packEncrypted    = 1
	packRelativeBase = 2
	packSparse       = 4
	fileRemoved      = 2
)

var errDamaged = errors.New("the pack is cut short or damaged: export it again")

// A File is what the game finds at "res://" + Path.
type File struct {
	Path    string
	Content *io.SectionReader
}

type header struct {
	Magic, Format uint32
	_             [3]uint32 // the engine's version
	Flags         uint32
	Base          uint64
	Directory     uint64 // from format 3 on
	_             [14]uint32
}

type entry struct {
	Offset, Size uint64
	_            [16]byte // MD5
	Flags        uint32
}

// List reads a .pck file, or a program that has its pack embedded.
func List(source io.ReaderAt, size int64) ([]File, error) {
	from := func(offset uint64) io.Reader {
		start := int64(min(offset, uint64(size)))
		return bufio.NewReader(io.NewSectionReader(source, start, size-start))
	}
	start, found := locate(source, size)
	if !found {
		return nil, errors.New("it is neither a Godot pack nor a game with one embedded: name the .pck file")
	}
	var head header
	if !read(from(start), &head) {
		return nil, errDamaged
	}
	// Format 4 is format 3 with a salt in the header of a pack that is both encrypted and sparse.
	switch {
	case head.Format < 2 || head.Format > 4:
		return nil, fmt.Errorf("the pack has format %d; only 2 to 4, from Godot 4.4 to 4.7, can be read", head.Format)
	case head.Flags&(packEncrypted|packSparse) != 0:
		return nil, errors.New("the pack is encrypted or sparse, which cannot be read")
	case head.Format == 2:
		head.Directory = uint64(binary.Size(head))
	}
	if head.Format >= 3 || head.Flags&packRelativeBase != 0 {
		head.Base += start
	}

	directory := from(start + head.Directory)
	var count uint32
	if !read(directory, &count) {
		return nil, errDamaged
	}
	if count > maxFiles {
		return nil, fmt.Errorf("the pack lists %d files; the limit is %d", count, maxFiles)
	}
	var files []File
	var total uint64
	for range count {
		path, e, ok := readEntry(directory)
		offset := head.Base + e.Offset
		total += e.Size
		switch {
		case !ok || offset > uint64(size) || e.Size > uint64(size)-offset || total/maxSharing >= uint64(size):
			return nil, errDamaged
		case e.Flags == 0:
			files = append(files, File{path, io.NewSectionReader(source, int64(offset), int64(e.Size))})
		case e.Flags != fileRemoved:
			return nil, fmt.Errorf("%q is encrypted or a patch, which cannot be read", path)
		}
	}
	return files, nil
}

func readEntry(directory io.Reader) (path string, e entry, ok bool) {
	var length uint32
	if !read(directory, &length) || length > maxPathBytes {
		return "", e, false
	}
	padded := make([]byte, length)
	ok = read(directory, padded) && read(directory, &e)
	return strings.TrimPrefix(strings.TrimRight(string(padded), "\x00"), "res://"), e, ok
}

func read(r io.Reader, value any) bool { return binary.Read(r, binary.LittleEndian, value) == nil }
