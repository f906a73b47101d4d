package rules

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/salient-net/salient/core/common/textfile"
)

// gameKey is the table that has a game's own rules, as in [game.dash].
const gameKey = "game"

// GameRules is what a document says under [game]. It stays unread until a game binds it, so that any build can pass
// it on, as for a replay of another game.
type GameRules struct {
	node *textfile.Node
}

// Equal reports whether both say the same, in the same order.
func (g GameRules) Equal(other GameRules) bool {
	return bytes.Equal(g.appendTOML(nil), other.appendTOML(nil))
}

// TOML returns the tables as a person would write them in a rules file. No value loses a bit.
func (g GameRules) TOML() []byte {
	if g.node == nil {
		return nil
	}
	var tables []string
	for _, table := range g.node.Children {
		text := fmt.Sprintf("[%s.%s]\n", gameKey, quoteKey(table.Name))
		for _, n := range table.Children {
			text += fmt.Sprintf("%s = %s\n", quoteKey(n.Name), readable(n))
		}
		tables = append(tables, text)
	}
	return []byte(strings.Join(tables, "\n"))
}

// readable returns a value with spaces in its lists, and with 16.0 for 1.6e+01.
func readable(n *textfile.Node) string {
	switch n.Kind {
	case textfile.List:
		var entries []string
		for _, entry := range n.Children {
			entries = append(entries, readable(entry))
		}
		return "[" + strings.Join(entries, ", ") + "]"
	case unstable.Float:
		number, err := strconv.ParseFloat(n.Text, 64)
		if err != nil || !strings.Contains(n.Text, "e") {
			return n.Text
		}
		text := strconv.FormatFloat(number, 'g', -1, 64)
		if !strings.ContainsAny(text, ".e") {
			text += ".0"
		}
		return text
	default:
		return string(appendNode(nil, n))
	}
}

// ParseGame reads only the game's own rules from what Rules.TOML wrote, so it works on the document of any release.
func ParseGame(document []byte) (GameRules, error) {
	root, err := textfile.ParseTOML("rules", document, MaxFileBytes)
	if err != nil {
		return GameRules{}, err
	}
	return readGameRules(root)
}

// A Table is one group of a game's own rules.
type Table struct {
	Name string
	// Value points to a struct with the tags that textfile.Field describes.
	Value any
}

// Bind sets each table from the document, over the values that it has, and checks their ranges. It returns the rules
// with every key of the tables, so that a client or a replay gets the same values whatever its defaults are.
func (r Rules) Bind(tables []Table) (Rules, error) {
	if err := r.Game.checkNames(tables); err != nil {
		return Rules{}, err
	}
	var document []byte
	for _, table := range tables {
		field := textfile.FieldOf(table.Value)
		field.Key = gameKey + "." + table.Name
		if err := r.Game.bind(field, table.Name); err != nil {
			return Rules{}, err
		}
		document = fmt.Appendf(document, "[%s.%s]\n", gameKey, quoteKey(table.Name))
		document = append(appendKeys(document, field.Children(), '\n'), '\n')
	}
	root, err := textfile.ParseTOML("the game's rules", document, MaxFileBytes)
	if err != nil {
		return Rules{}, err
	}
	r.Game = GameRules{root.Get(gameKey)}
	return r, nil
}

func (g GameRules) checkNames(tables []Table) error {
	if g.node == nil {
		return nil
	}
	var names []string
	for _, table := range tables {
		names = append(names, table.Name)
	}
	for _, n := range g.node.Children {
		switch {
		case len(names) == 0:
			return n.Errorf("is for a game with rules of its own, and this one has none")
		case !slices.Contains(names, n.Name):
			return n.Errorf("is not among the game's rules, which are %s", strings.Join(names, ", "))
		}
	}
	return nil
}

func (g GameRules) bind(field textfile.Field, name string) error {
	if g.node == nil || g.node.Get(name) == nil {
		return field.Check()
	}
	if err := field.Bind(g.node.Get(name)); err != nil {
		return err
	}
	return (&textfile.Node{Kind: textfile.Table, File: g.node.File, Children: []*textfile.Node{g.node}}).Locate(field.Check())
}

func readGameRules(root *textfile.Node) (GameRules, error) {
	node := root.Get(gameKey)
	if node == nil {
		return GameRules{}, nil
	}
	for _, n := range append([]*textfile.Node{node}, node.Children...) {
		if n.Kind != textfile.Table {
			return GameRules{}, n.Errorf("is %s, and must be a table, as [game.dash]", n)
		}
	}
	return GameRules{node}, nil
}

func (g GameRules) appendTOML(out []byte) []byte {
	if g.node == nil {
		return out
	}
	for _, table := range g.node.Children {
		out = fmt.Appendf(out, "[%s.%s]\n", gameKey, quoteKey(table.Name))
		for _, n := range table.Children {
			out = append(appendNode(fmt.Appendf(out, "%s=", quoteKey(n.Name)), n), '\n')
		}
	}
	return out
}

func appendNode(out []byte, n *textfile.Node) []byte {
	switch n.Kind {
	case textfile.List:
		out = append(out, '[')
		for _, entry := range n.Children {
			out = append(appendNode(out, entry), ',')
		}
		return append(out, ']')
	case textfile.Table:
		out = append(out, '{')
		for _, entry := range n.Children {
			out = append(appendNode(fmt.Appendf(out, "%s=", quoteKey(entry.Name)), entry), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), '}')
	case unstable.String:
		return append(out, quote(n.Text)...)
	default:
		return append(out, n.Text...)
	}
}

var bareKey = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

func quoteKey(key string) string {
	if bareKey.MatchString(key) {
		return key
	}
	return quote(key)
}

// quote returns a TOML string. Go's own quoting has escapes that TOML lacks.
func quote(text string) string {
	out := []byte{'"'}
	for _, r := range text {
		if r == '"' || r == '\\' || !strconv.IsPrint(r) {
			out = fmt.Appendf(out, `\U%08x`, r)
		} else {
			out = append(out, string(r)...)
		}
	}
	return string(append(out, '"'))
}
