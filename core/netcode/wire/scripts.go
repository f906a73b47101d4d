package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/salient-net/salient/core/script"
)

// The limits of the scripts that a server sends. Their number and their text have those of package script.
const (
	MaxScriptPathBytes = 512
	// MaxScriptsFileBytes is for the file that holds them all.
	MaxScriptsFileBytes = script.MaxSourceBytes + script.MaxFiles*(MaxScriptPathBytes+2*lengthBytes)

	lengthBytes = 4
)

// Scripts describes the file that holds the source of a match's mechanics. It is zero if there are none.
type Scripts struct {
	Hash                   Hash
	StreamBytes, FileBytes int
}

func (s Scripts) check() error {
	if s.FileBytes <= 0 || s.StreamBytes <= 0 {
		return errors.New("the scripts have no size")
	}
	if err := checkLimit("bytes of scripts", s.FileBytes, MaxScriptsFileBytes); err != nil {
		return err
	}
	return checkLimit("bytes of packed scripts", s.StreamBytes, s.FileBytes+maxGrowthBytes)
}

// PackScripts returns the description and the stream of some scripts, or the limit that they break.
func PackScripts(files []script.File) (Scripts, []byte, error) {
	if len(files) == 0 {
		return Scripts{}, nil, nil
	}
	if err := checkScripts(files); err != nil {
		return Scripts{}, nil, fmt.Errorf("the scripts that clients need: %w", err)
	}
	file := EncodeScripts(files)
	hash, stream, err := Pack(file)
	return Scripts{hash, len(stream), len(file)}, stream, err
}

// EncodeScripts returns the file that holds some scripts: each path and each text, after its length. It checks nothing.
func EncodeScripts(files []script.File) (file []byte) {
	for _, f := range files {
		for _, text := range [][]byte{[]byte(f.Path), f.Source} {
			file = binary.LittleEndian.AppendUint32(file, uint32(len(text)))
			file = append(file, text...)
		}
	}
	return file
}

// DecodeScripts undoes EncodeScripts, within the limits. The texts are parts of file.
func DecodeScripts(file []byte) (files []script.File, err error) {
	for len(file) > 0 && len(files) <= script.MaxFiles {
		var texts [2][]byte
		for i := range texts {
			if len(file) < lengthBytes || uint64(binary.LittleEndian.Uint32(file)) > uint64(len(file)-lengthBytes) {
				return nil, errors.New("the file of scripts is cut short")
			}
			end := lengthBytes + int(binary.LittleEndian.Uint32(file))
			texts[i] = file[lengthBytes:end:end]
			file = file[end:]
		}
		files = append(files, script.File{Path: string(texts[0]), Source: texts[1]})
	}
	return files, checkScripts(files)
}

func checkScripts(files []script.File) error {
	if len(files) > script.MaxFiles {
		return fmt.Errorf("there are over %d files", script.MaxFiles)
	}
	bytes := 0
	for i, f := range files {
		bytes += len(f.Source)
		switch {
		case len(f.Path) > MaxScriptPathBytes || !fs.ValidPath(f.Path) || Printable(f.Path) != f.Path:
			return fmt.Errorf("%.80q needs a printable path within the game's folder, of at most %d bytes", f.Path, MaxScriptPathBytes)
		case slices.ContainsFunc(files[:i], func(other script.File) bool { return other.Path == f.Path }):
			return fmt.Errorf("%q is there twice", f.Path)
		}
	}
	return checkLimit("bytes of source", bytes, script.MaxSourceBytes)
}
