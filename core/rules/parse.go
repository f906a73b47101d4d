package rules

import (
	"bytes"
	_ "embed" // for defaults.toml
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
)

// MaxFileBytes limits a rules document, comments and all.
const MaxFileBytes = 256 << 10

//go:embed defaults.toml
var defaults []byte

// An Error is a fault in rules.
type Error struct {
	// File and Line are set where they are known. Key is dotted, as in weapons.rifle.damage.
	File string
	Line int
	Key  string
	// Problem completes a sentence that starts with the key.
	Problem string
}

func (e *Error) Error() string {
	place := e.File
	if e.Line > 0 {
		place = fmt.Sprintf("%s:%d", place, e.Line)
	}
	text := strings.TrimSpace(e.Key + " " + e.Problem)
	if place == "" {
		return text
	}
	return place + ": " + text
}

func fault(key, format string, values ...any) *Error {
	return &Error{Key: key, Problem: fmt.Sprintf(format, values...)}
}

// DefaultTOML returns defaults.toml, which documents every key.
func DefaultTOML() []byte { return bytes.Clone(defaults) }

// Default returns the rules of defaults.toml.
func Default() Rules {
	var r Rules
	if err := r.apply("defaults.toml", defaults); err != nil {
		panic(err)
	}
	return r
}

// Parse reads a TOML document, which errors call by a name. What it leaves out keeps its default.
func Parse(name string, document []byte) (Rules, error) {
	r := Default()
	if err := r.apply(name, document); err != nil {
		return Rules{}, err
	}
	return r, nil
}

func (r *Rules) apply(name string, document []byte) *Error {
	document = bytes.TrimPrefix(document, []byte("\ufeff"))
	switch {
	case len(document) > MaxFileBytes:
		return &Error{File: name, Problem: fmt.Sprintf("the file is over the limit of %d bytes", MaxFileBytes)}
	case !utf8.Valid(document) || bytes.IndexByte(document, 0) >= 0:
		return &Error{File: name, Problem: "the file is not UTF-8 text: save it as UTF-8"}
	}
	var tree map[string]any
	if err := toml.Unmarshal(document, &tree); err != nil {
		return syntaxError(name, document, err)
	}
	lines := locate(document)
	err := assignTable(reflect.ValueOf(r).Elem(), "", tree, lines)
	if err == nil {
		err = r.check()
	}
	if err != nil {
		err.File, err.Line = name, lines.of(err.Key)
	}
	return err
}

func syntaxError(name string, document []byte, err error) *Error {
	e := &Error{File: name, Problem: strings.TrimPrefix(err.Error(), "toml: ")}
	if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
		e.Line, _ = decode.Position()
		if lines := bytes.Split(document, []byte("\n")); e.Line > 0 && e.Line <= len(lines) {
			e.Problem = fmt.Sprintf("%.80q is not TOML: %s", bytes.TrimSpace(lines[e.Line-1]), e.Problem)
		}
	}
	return e
}
