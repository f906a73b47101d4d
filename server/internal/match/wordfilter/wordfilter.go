// Package wordfilter finds a host's list of words in chat and in names, through changes of case, accents, look-alike
// letters, digits for letters, repeats and spelling out. It does no I/O.
//
// A list has one word or phrase to a line:
//
//	word     that word alone
//	word*    also with any ending; *word is with any beginning, and *word* is anywhere
//	!word    never this one, even if another line matches within it
//	# text   a comment
package wordfilter

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient-net/salient/core/common/textfile"
)

// Limits of a list.
const (
	MaxFileBytes = 1 << 20
	MaxWords     = 20_000
	MaxWordBytes = 128
)

// A Filter is a list of words, as a trie. It never changes, and a nil Filter finds nothing.
type Filter struct {
	// nodes starts with the two roots.
	nodes []node
	edges map[edge]int32
	words []string
}

// The roots of the trie: for the words that must start where a word of the text does, and for those with a * first.
const wholeRoot, anywhereRoot int32 = 0, 1

type edge struct {
	from   int32
	letter rune
}

type node struct {
	// letter is the one that leads to it.
	letter rune
	// blocks and allows say how the words that end here must end.
	blocks, allows ending
	// hasDigit is set if the way to it has a digit.
	hasDigit bool
}

// An ending says where a listed word must end to match. A later one matches all that an earlier one does.
type ending uint8

const (
	never ending = iota
	atBoundary
	anywhere
)

// Parse reads a list, however an editor has saved it. name is for errors.
func Parse(name string, file []byte) (*Filter, error) {
	text, err := textfile.Decode(name, file, MaxFileBytes)
	if err != nil {
		return nil, err
	}
	f := &Filter{nodes: make([]node, 2), edges: map[edge]int32{}}
	for i, line := range strings.Split(string(text), "\n") {
		if err := f.addLine(line); err != nil {
			return nil, &textfile.Error{File: name, Line: i + 1, Problem: err.Error()}
		}
	}
	return f, nil
}

func (f *Filter) addLine(line string) error {
	line, _, _ = strings.Cut(line, "#")
	// A spreadsheet puts quotes around a cell, and a separator after it if another row has two.
	line = strings.Trim(strings.TrimSpace(line), ",;\t")
	line = strings.Join(strings.Fields(strings.Trim(line, `"“”`)), " ")
	word, allows := strings.CutPrefix(line, "!")
	word, anyStart := strings.CutPrefix(strings.TrimSpace(word), "*")
	word, anyEnd := strings.CutSuffix(word, "*")
	characters := split(strings.TrimSpace(word))
	switch {
	case len(split(line)) == 0:
		return nil
	case len(line) > MaxWordBytes:
		return fmt.Errorf("the line is over the limit of %d bytes: write one word or phrase to a line", MaxWordBytes)
	case strings.ContainsAny(word, ",;"):
		return fmt.Errorf("%q has a comma or a semicolon: write one word or phrase to a line", line)
	case len(characters) == 0 || strings.Contains(word, "*"):
		return fmt.Errorf("%q needs a word, with a * only at its start or its end", line)
	case strings.ContainsFunc(line, unicode.IsControl):
		return fmt.Errorf("%q has a character that cannot be shown", line)
	case len(f.words) == MaxWords:
		return fmt.Errorf("the list is over the limit of %d words", MaxWords)
	}
	f.words = append(f.words, line)
	root, end := wholeRoot, atBoundary
	if anyStart {
		root = anywhereRoot
	}
	if anyEnd {
		end = anywhere
	}
	last := f.insert(root, characters)
	if allows {
		last.allows = max(last.allows, end)
		return nil
	}
	last.blocks = max(last.blocks, end)
	// A phrase is also blocked with no spaces.
	last = f.insert(root, slices.DeleteFunc(characters, func(c character) bool { return c.readings[0] == ' ' }))
	last.blocks = max(last.blocks, end)
	return nil
}

// insert adds a word under a root, and returns its last node, which is valid until the next call.
func (f *Filter) insert(at int32, word []character) *node {
	for _, c := range word {
		step := edge{at, c.readings[0]}
		if _, ok := f.edges[step]; !ok {
			f.edges[step] = int32(len(f.nodes))
			f.nodes = append(f.nodes, node{letter: step.letter, hasDigit: f.nodes[at].hasDigit || c.class == digit})
		}
		at = f.edges[step]
	}
	return &f.nodes[at]
}

// Words returns the list's lines, without comments. The caller must not change them.
func (f *Filter) Words() []string {
	if f == nil {
		return nil
	}
	return f.words
}

// Contains reports whether a text has a listed word.
func (f *Filter) Contains(text string) bool { return f != nil && len(f.find(split(text))) > 0 }

// Mask returns a text with an asterisk for each character of a listed word. The result is never longer.
func (f *Filter) Mask(text string) (masked string, found bool) {
	if f == nil {
		return text, false
	}
	characters := split(text)
	spans := f.find(characters)
	if len(spans) == 0 {
		return text, false
	}
	hidden := make([]bool, len(text))
	for _, s := range spans {
		for i := characters[s.first].start; i < characters[s.last].end; i++ {
			hidden[i] = true
		}
	}
	var out strings.Builder
	for i := 0; i < len(text); {
		_, size := utf8.DecodeRuneInString(text[i:])
		if hidden[i] {
			out.WriteByte('*')
		} else {
			out.WriteString(text[i : i+size])
		}
		i += size
	}
	return out.String(), true
}

// A span is where a listed word is in a text, by its first and last character.
type span struct{ first, last int }

// An attempt is a listed word that has matched so far: up to a node, from a first character on.
type attempt struct {
	node  int32
	first int
	// digits counts those among the length characters that it has taken as letters.
	digits, length int
}

// find runs through a text once, with every attempt that is still possible. It keeps one attempt for each node, so no
// text takes more than its length times the size of the list.
func (f *Filter) find(text []character) []span {
	var blocked, allowed []span
	var attempts, next []attempt
	for i := range text {
		c := &text[i]
		attempts = append(attempts, attempt{node: anywhereRoot, first: i})
		if isBoundary(text, i) {
			attempts = append(attempts, attempt{node: wholeRoot, first: i})
		}
		next = next[:0]
		for _, a := range attempts {
			next = f.advance(next, a, c)
		}
		for _, a := range next {
			n := &f.nodes[a.node]
			// A number is not a word, even if 455 could be read as one.
			if n.blocks.fits(text, i) && (n.hasDigit || 2*a.digits <= a.length) {
				blocked = append(blocked, span{a.first, i})
			}
			if n.allows.fits(text, i) {
				allowed = append(allowed, span{a.first, i})
			}
		}
		// Only now are those added that skip the character, so that no word ends with what it has skipped.
		for _, a := range attempts {
			if c.skippable && a.length > 0 {
				next = keep(next, a)
			}
		}
		attempts, next = next, attempts
	}
	return slices.DeleteFunc(blocked, func(b span) bool {
		return slices.ContainsFunc(allowed, func(a span) bool { return a.first <= b.first && b.last <= a.last })
	})
}

// advance appends what becomes of an attempt that takes one more character.
func (f *Filter) advance(next []attempt, a attempt, c *character) []attempt {
	at := a.node
	for _, reading := range c.readings {
		if reading == 0 {
			break
		}
		if (c.stretched || reading == ' ') && reading == f.nodes[at].letter {
			next = keep(next, a)
		}
		if to, ok := f.edges[edge{at, reading}]; ok {
			longer := attempt{to, a.first, a.digits, a.length + 1}
			if c.class == digit {
				longer.digits++
			}
			next = keep(next, longer)
		}
	}
	return next
}

// keep adds an attempt, unless another has reached its node.
func keep(attempts []attempt, a attempt) []attempt {
	if slices.ContainsFunc(attempts, func(other attempt) bool { return other.node == a.node }) {
		return attempts
	}
	return append(attempts, a)
}

// fits reports whether a word with this ending may end with the character at i.
func (e ending) fits(text []character, i int) bool {
	return e == anywhere || e == atBoundary && isBoundary(text, i+1)
}
