// Package manifest owns the list of a game's resources and their hashes, which a server requires its clients to
// match: its file, the paths that it may name, and hashing a folder. It knows no network.
package manifest

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient-net/salient/core/common/textfile"
)

// Limits of a manifest.
const (
	MaxPaths     = 16384
	MaxPathBytes = 200
	MaxFileBytes = 8 << 20
)

const (
	magic   = "salient-manifest"
	version = "1"
)

// A Manifest gives the SHA-256 of each resource, by its path under the resource root.
type Manifest map[string][sha256.Size]byte

// CheckPath returns an error if a manifest may not name a path. An allowed path stays under the root on every
// platform, and is printable.
func CheckPath(path string) error {
	fault := func(problem string) error { return fmt.Errorf("the path %+.80q %s", path, problem) }
	switch {
	case len(path) > MaxPathBytes:
		return fault(fmt.Sprintf("is %d bytes long; the limit is %d", len(path), MaxPathBytes))
	case !utf8.ValidString(path) || strings.ContainsFunc(path, func(r rune) bool { return !unicode.IsGraphic(r) }):
		return fault("has a character that cannot be shown")
	case strings.ContainsAny(path, `\:`):
		return fault(`has a backslash or a colon: write it as "folder/file", with no "res://"`)
	}
	for part := range strings.SplitSeq(path, "/") {
		// Windows drops dots and spaces from the end of a name, so ".. " is as bad as "..".
		if part == "" || strings.HasSuffix(part, ".") || strings.TrimSpace(part) != part {
			return fault("has a part that is empty, ends in a dot, or starts or ends with a space")
		}
	}
	return nil
}

// Paths returns the paths in order.
func (m Manifest) Paths() []string { return slices.Sorted(maps.Keys(m)) }

// Validate says which limit the manifest breaks, if any.
func (m Manifest) Validate() error {
	if len(m) > MaxPaths {
		return fmt.Errorf("the manifest has %d paths; the limit is %d", len(m), MaxPaths)
	}
	for _, path := range m.Paths() {
		if err := CheckPath(path); err != nil {
			return err
		}
	}
	return nil
}

// Encode returns the file: a line with the version, then a line for each path as sha256sum writes it.
func (m Manifest) Encode() []byte {
	file := fmt.Appendln(nil, magic, version)
	for _, path := range m.Paths() {
		file = fmt.Appendf(file, "%x  %s\n", m[path], path)
	}
	return file
}

// Parse reads a manifest's file, and gives its name in errors.
func Parse(name string, file []byte) (Manifest, error) {
	text, err := textfile.Decode(name, file, MaxFileBytes)
	if err != nil {
		return nil, err
	}
	var m Manifest
	number := 0
	for line := range strings.Lines(string(text)) {
		number++
		line = strings.TrimSpace(line)
		switch {
		case line == "" || line[0] == '#':
		case m == nil:
			m, err = Manifest{}, checkHeader(line)
		default:
			err = m.add(line)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, number, err)
		}
	}
	if len(m) == 0 {
		return nil, fmt.Errorf("%s: the manifest names no file, and would let every client in", name)
	}
	return m, nil
}

func checkHeader(line string) error {
	switch words := strings.Fields(line[:min(len(line), 80)]); {
	case len(words) != 2 || words[0] != magic:
		return fmt.Errorf("a manifest starts with the line %q", magic+" "+version)
	case words[1] != version:
		return fmt.Errorf("the manifest has version %.16q, and this release reads %s: use a newer one", words[1], version)
	}
	return nil
}

func (m Manifest) add(line string) error {
	digits := line
	if end := strings.IndexFunc(line, unicode.IsSpace); end >= 0 {
		digits = line[:end]
	}
	hash, err := hex.DecodeString(digits)
	if err != nil || len(hash) != sha256.Size || digits == line {
		return errors.New("expected a SHA-256 of 64 hex digits, two spaces and a path")
	}
	// sha256sum marks binary mode with one space and a star, and keeps the "./" that find gives it.
	path, binary := strings.CutPrefix(line[len(digits):], " *")
	if !binary {
		path = strings.TrimLeft(path, " \t")
	}
	path = strings.TrimPrefix(path, "./")
	switch _, listed := m[path]; {
	case listed:
		return fmt.Errorf("the path %q is listed twice", path)
	case len(m) == MaxPaths:
		return fmt.Errorf("more than %d paths", MaxPaths)
	}
	m[path] = [sha256.Size]byte(hash)
	return CheckPath(path)
}
