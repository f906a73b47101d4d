package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// Limits of a TOML document.
const (
	maxDepth    = 16
	maxKeyBytes = 256
	// maxItems counts keys and the entries of lists. The decoder's time grows with its square.
	maxItems = 1 << 13
	// maxRepeats counts the keys that [[tables]] repeat, which maxItems leaves out.
	maxRepeats = 1 << 16
)

// ParseTOML reads a file as Decode does, and returns its top table. Errors quote no value, as one may be a secret.
func ParseTOML(name string, file []byte, limitBytes int) (*Node, error) {
	text, err := Decode(name, file, limitBytes)
	if err != nil {
		return nil, err
	}
	b := &treeBuilder{text: text, line: 1, paths: map[string]bool{}}
	root := &Node{Kind: Table, File: name}
	table := root
	var parser unstable.Parser
	parser.Reset(text)
	for b.err == nil && parser.NextExpression() {
		switch expression := parser.Expression(); expression.Kind {
		case unstable.KeyValue:
			b.fill(b.follow(table, expression), expression.Value())
		case unstable.ArrayTable:
			list := b.follow(root, expression)
			list.Kind = List
			table = b.add(list, &Node{Key: index(list.Key, len(list.Children)), Line: b.line, path: list.path, depth: list.depth})
		default:
			table = b.follow(root, expression)
		}
	}
	if b.err != nil {
		return nil, b.err
	}
	// The parser checks only the grammar. The decoder also refuses a key that is there twice, or an impossible date.
	if err := toml.Unmarshal(text, new(map[string]any)); err != nil {
		return nil, syntaxError(name, text, err)
	}
	return root, nil
}

// A treeBuilder turns the parser's expressions into nodes, and holds a document to the limits.
type treeBuilder struct {
	text []byte
	// offset and line are those of the last key.
	offset, line int
	paths        map[string]bool
	repeats      int
	err          error
}

// follow returns the node that an expression's key names under a table, and adds what is missing on the way.
func (b *treeBuilder) follow(at *Node, expression *unstable.Node) *Node {
	for parts := expression.Key(); b.err == nil && parts.Next(); {
		name := string(parts.Node().Data)
		offset := max(int(parts.Node().Raw.Offset), b.offset)
		b.line += bytes.Count(b.text[b.offset:offset], []byte("\n"))
		b.offset = offset
		if at.Kind == List && len(at.Children) > 0 {
			at = at.Children[len(at.Children)-1]
		}
		path := join(at.path, name)
		if b.paths[path] && at.Get(name) != nil {
			at = at.Get(name)
		} else {
			at = b.add(at, &Node{Name: name, Key: join(at.Key, name), Line: b.line, path: path, depth: at.depth + 1})
		}
	}
	return at
}

// fill gives a node the value that is written after its key.
func (b *treeBuilder) fill(n *Node, value *unstable.Node) {
	if value.Kind != unstable.InlineTable {
		n.Kind = value.Kind
		n.Text = string(value.Data)
	}
	for children := value.Children(); b.err == nil && children.Next(); {
		if value.Kind == unstable.InlineTable {
			b.fill(b.follow(n, children.Node()), children.Node().Value())
			continue
		}
		key := index(n.Key, len(n.Children))
		b.fill(b.add(n, &Node{Key: key, Line: n.Line, path: key, depth: n.depth + 1}), children.Node())
	}
}

// add makes n an empty table under a parent.
func (b *treeBuilder) add(parent, n *Node) *Node {
	n.Kind = Table
	n.File = parent.File
	parent.Children = append(parent.Children, n)
	if b.paths[n.path] {
		b.repeats++
	}
	b.paths[n.path] = true
	require := func(ok bool, format string, values ...any) {
		if !ok && b.err == nil {
			b.err = &Error{File: n.File, Line: n.Line, Problem: fmt.Sprintf(format, values...)}
		}
	}
	require(n.depth <= maxDepth, "tables and lists are nested past the limit of %d", maxDepth)
	require(len(b.paths) <= maxItems, "the file is past the limit of %d keys and entries of lists", maxItems)
	require(b.repeats <= maxRepeats, "the file is past the limit of %d repeated keys", maxRepeats)
	// Errors show keys, and the document may be a stranger's.
	require(n.Name == "" || len(n.path) <= maxKeyBytes, "a key, with those of its tables, is over the limit of %d bytes", maxKeyBytes)
	require(!strings.ContainsFunc(n.Name, func(r rune) bool { return !unicode.IsGraphic(r) }), "a key has a character that cannot be shown")
	return n
}

func join(table, name string) string {
	if table == "" {
		return name
	}
	return table + "." + name
}

func index(list string, i int) string { return list + "[" + strconv.Itoa(i) + "]" }

const syntaxSummary = `Write key = value, with text in straight quotes ('single' if it has a \), true or false in lower case, and numbers as 1500 or 0.5`

var (
	leadingKey = regexp.MustCompile(`^\s*([\w.-]{1,64})\s*[=:]`)
	// quotedValue matches where the decoder's messages repeat a character or a number, which may be a secret's.
	quotedValue = regexp.MustCompile(`( but got|:)? U\+\w+( '.')?| "[-+\d][^"]*"`)
)

// syntaxError adds the file, the line and the key to the decoder's error.
func syntaxError(name string, text []byte, err error) error {
	problem := quotedValue.ReplaceAllString(strings.TrimPrefix(err.Error(), "toml: "), "")
	decoding, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return &Error{File: name, Problem: problem}
	}
	number, column := decoding.Position()
	line := bytes.SplitN(text, []byte("\n"), number+1)[number-1]
	key := "this line"
	if match := leadingKey.FindSubmatch(line); match != nil {
		key = string(match[1])
	}
	// The code point gives away a curly quote or a no-break space.
	at := fmt.Sprint("column ", column)
	if r, size := utf8.DecodeRune(line[column-1:]); size > 0 && !unicode.In(r, unicode.Letter, unicode.Number) {
		at += fmt.Sprintf(" (%#U)", r)
	}
	return &Error{name, number, key, fmt.Sprintf("is not TOML at %s: %s. %s", at, problem, syntaxSummary)}
}
