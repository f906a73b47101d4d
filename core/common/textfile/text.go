// Package textfile owns reading what people write in editors: the encoding, the line ends, TOML within
// limits, and errors that name the place and the fix. It opens no file, and knows no format's keys.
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

// Read is Decode for a file that is open. It takes little more than limitBytes from it.
func Read(name string, file io.Reader, limitBytes int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(file, int64(limitBytes)+1))
	if err != nil {
		return nil, err
	}
	return Decode(name, data, limitBytes)
}

// Decode returns a file as UTF-8 with no byte order mark, and with \n between its lines. It also takes
// UTF-16 that has its mark, as Windows writes it. Errors call the file by a name, and quote none of it.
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
