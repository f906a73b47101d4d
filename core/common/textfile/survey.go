package textfile

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2/unstable"
)

// Limits of a TOML document.
const (
	maxDepth    = 16
	maxKeyBytes = 256
	// maxItems counts keys and the entries of lists. The decoder's time grows with its square.
	maxItems = 1 << 13
	// maxRepeats counts the keys that [[tables]] repeat, which are not among those.
	maxRepeats = 1 << 16
)

var tooDeep = fmt.Sprintf("tables and lists are nested past the limit of %d", maxDepth)

type place struct{ offset, line int }

// A surveyor finds where each key is, and holds a document to the limits before it is decoded.
type surveyor struct {
	*TOML
	text []byte
	at   place
	err  error
	// lengths counts the entries of each [[table]], and paths has the keys seen, with no indices.
	lengths        map[string]int
	paths          map[string]bool
	items, repeats int
}

// A spot is a key, a table or an entry of a list.
type spot struct {
	path   []string
	dotted string
	depth  int
	// inList is for an entry of a [list], or what is in one; inTables for what is under a [[table]].
	inList, inTables bool
}

// survey stops at a fault of syntax, which it leaves to the decoder.
func (d *TOML) survey(text []byte) error {
	s := &surveyor{TOML: d, text: text, at: place{line: 1}, lengths: map[string]int{}, paths: map[string]bool{}}
	var parser unstable.Parser
	var table spot
	for parser.Reset(text); s.err == nil && parser.NextExpression(); {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			s.value(s.key(table, node), node.Value())
			continue
		}
		table = s.key(spot{}, node)
		if node.Kind == unstable.ArrayTable {
			s.lengths[table.dotted]++
			table.dotted = fmt.Sprintf("%s[%d]", table.dotted, s.lengths[table.dotted]-1)
			table.inTables = true
			s.places[table.dotted] = s.at
		}
	}
	return s.err
}

func (s *surveyor) require(ok bool, format string, values ...any) bool {
	if !ok && s.err == nil {
		s.err = &Error{File: s.name, Line: s.at.line, Problem: fmt.Sprintf(format, values...)}
	}
	return s.err == nil
}

func (s *surveyor) count(at spot, repeat bool) bool {
	if repeat {
		s.repeats++
	} else {
		s.items++
	}
	return s.require(at.depth <= maxDepth, "%s", tooDeep) &&
		s.require(s.items <= maxItems, "the file is past the limit of %d keys and entries of lists", maxItems) &&
		s.require(s.repeats <= maxRepeats, "the file is past the limit of %d repeated keys", maxRepeats)
}

func (s *surveyor) key(at spot, node *unstable.Node) spot {
	at.path = slices.Clone(at.path)
	for parts := node.Key(); parts.Next(); {
		name := string(parts.Node().Data)
		offset := max(int(parts.Node().Raw.Offset), s.at.offset)
		s.at = place{offset, s.at.line + bytes.Count(s.text[s.at.offset:offset], []byte("\n"))}
		at.path = append(at.path, name)
		at.dotted = Join(at.dotted, name)
		at.depth++
		path := strings.Join(at.path, "\x00")
		// Errors show keys, and the document may be a stranger's.
		if !s.require(len(path) <= maxKeyBytes, "a key, with those of its tables, is over the limit of %d bytes", maxKeyBytes) ||
			!s.require(!strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) }), "a key has a character that cannot be shown") ||
			!s.count(at, s.paths[path] && !at.inList) {
			return at
		}
		s.paths[path] = true
		if s.places[at.dotted].line == 0 {
			s.places[at.dotted] = s.at
		}
	}
	if !at.inList && !at.inTables {
		s.Keys = append(s.Keys, Key{at.path, s.at.line})
	}
	return at
}

func (s *surveyor) value(at spot, node *unstable.Node) {
	if node.Kind == unstable.Float && unclearPattern.Match(node.Data) {
		s.unclearKeys[at.dotted] = true
	}
	for i, children := 0, node.Children(); s.err == nil && children.Next(); i++ {
		child := children.Node()
		if node.Kind == unstable.InlineTable {
			s.value(s.key(at, child), child.Value())
			continue
		}
		entry := spot{path: at.path, dotted: fmt.Sprintf("%s[%d]", at.dotted, i), depth: at.depth + 1, inList: true}
		if s.count(entry, false) {
			s.value(entry, child)
		}
	}
}
