// Package textfile owns reading the files that people write in editors: their encoding and line ends, TOML
// within limits, and binding TOML to structs, with errors that name the file, the line and the key. It
// opens no file, and knows no format's keys.
//
// Its API is not stable: only other parts of Salient should import it.
package textfile

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// An Error is a fault in a file. File, Line and Key are set where they are known.
type Error struct {
	File string
	Line int
	// Key is dotted, as in stand.hitboxes[2].zone, and starts the sentence that Problem completes.
	Key, Problem string
}

// Errorf returns an *Error about a key. Node.Locate adds the file and the line.
func Errorf(key, format string, values ...any) error {
	return &Error{Key: key, Problem: fmt.Sprintf(format, values...)}
}

func (e *Error) Error() string {
	text := strings.TrimSpace(e.Key + " " + e.Problem)
	switch {
	case e.Line > 0:
		return fmt.Sprintf("%s:%d: %s", e.File, e.Line, text)
	case e.File != "":
		return e.File + ": " + text
	}
	return text
}

// Read is Decode for an open file. It reads at most one byte more than limitBytes.
func Read(name string, file io.Reader, limitBytes int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(file, int64(limitBytes)+1))
	if err != nil {
		return nil, err
	}
	return Decode(name, data, limitBytes)
}

// Decode returns a file as UTF-8 with no byte order mark, and with \n between its lines. It also takes
// UTF-16 that has its mark, as Windows writes it. Errors give the name, and quote none of the content.
func Decode(name string, file []byte, limitBytes int) ([]byte, error) {
	if len(file) > limitBytes {
		return nil, &Error{File: name, Problem: fmt.Sprintf("the file is over the limit of %d bytes", limitBytes)}
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, &Error{File: name, Line: number, Problem: "the file is not UTF-8 text: save it as UTF-8"}
		}
	}
	return text, nil
}
