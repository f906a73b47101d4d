package bans

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A statement is a header, a key with its value, or a comment on a line of its own.
type statement struct {
	// start is the offset of its first line. It reaches to the next statement's.
	start int
	// entry is the index of the [[table]] that it is part of, or else notAnEntry, versionLine or wholeList.
	entry    int
	comments [][]byte
}

const (
	notAnEntry = -1
	// wholeList is for ban = [{...}], after which TOML allows no [[ban]].
	wholeList   = -2
	versionLine = -3
)

// versionValue matches a version's line up to the end of its number.
var versionValue = regexp.MustCompile(`^([^=]*=\s*)[^\s#]+`)

// splitTables cuts a file at the header of each [[table]]. If the file is not TOML, the last part holds the fault.
func splitTables(text []byte) (head []byte, tables [][]byte) {
	var parser unstable.Parser
	parser.Reset(text)
	start := 0
	for parser.NextExpression() {
		if node := parser.Expression(); node.Kind == unstable.ArrayTable {
			keys := node.Key()
			keys.Next()
			end := bytes.LastIndexByte(text[:keys.Node().Raw.Offset], '\n') + 1
			tables = append(tables, text[start:end])
			start = end
		}
	}
	tables = append(tables, text[start:])
	return tables[0], tables[1:]
}

// rewrite edits the text of a valid file that holds the entries has, so that it holds those wanted. It keeps every
// comment, and the exact lines of each entry that stays.
func rewrite(text []byte, has, wanted []Entry, raiseVersion bool) ([]byte, error) {
	statements, err := parseStatements(text)
	if err != nil {
		return nil, err
	}
	missing := make(map[Entry]bool, len(wanted))
	for _, e := range wanted {
		missing[e] = true
	}
	stays := make([]bool, len(has))
	if !slices.ContainsFunc(statements, func(s statement) bool { return s.entry == wholeList }) {
		for i, e := range has {
			stays[i] = missing[e]
			delete(missing, e)
		}
	}
	out := make([]byte, 0, len(text))
	for i, s := range statements {
		end := len(text)
		if i+1 < len(statements) {
			end = statements[i+1].start
		}
		lines := text[s.start:end]
		if s.entry == versionLine && raiseVersion {
			lines = versionValue.ReplaceAll(lines, fmt.Appendf(nil, "${1}%d", fileVersion))
		}
		if s.entry == notAnEntry || s.entry == versionLine || s.entry >= 0 && stays[s.entry] {
			out = append(out, lines...)
			continue
		}
		for _, comment := range s.comments {
			out = append(append(out, comment...), '\n')
		}
		if bytes.HasSuffix(lines, []byte("\n\n")) {
			out = endParagraph(out)
		}
	}
	for _, e := range wanted {
		if !missing[e] {
			continue
		}
		table, err := encode(e)
		if err != nil {
			return nil, err
		}
		out = append(endParagraph(out), table...)
	}
	return append(bytes.TrimRight(out, "\n"), '\n'), nil
}

// endParagraph makes text end with one blank line.
func endParagraph(text []byte) []byte { return append(bytes.TrimRight(text, "\n"), "\n\n"...) }

func parseStatements(text []byte) (statements []statement, err error) {
	parser := unstable.Parser{KeepComments: true}
	parser.Reset(text)
	table := notAnEntry
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.ArrayTable {
			table++
		}
		s, first := statement{entry: notAnEntry}, node
		if node.Kind != unstable.Comment {
			keys := node.Key()
			keys.Next()
			s.entry, first = table, keys.Node()
			if table == notAnEntry {
				s.entry = wholeList
				if string(first.Data) == "version" {
					s.entry = versionLine
				}
			}
		}
		s.start = bytes.LastIndexByte(text[:first.Raw.Offset], '\n') + 1
		// The parser gives a comment at the end of the line as the node's next sibling.
		for ; node != nil; node = node.Next() {
			s.comments = appendComments(s.comments, node)
		}
		statements = append(statements, s)
	}
	return statements, parser.Error()
}

func appendComments(comments [][]byte, node *unstable.Node) [][]byte {
	if node.Kind == unstable.Comment {
		comments = append(comments, node.Data)
	}
	for children := node.Children(); children.Next(); {
		comments = appendComments(comments, children.Node())
	}
	return comments
}
