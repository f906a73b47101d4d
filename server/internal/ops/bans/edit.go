package bans

import (
	"bytes"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A statement is a header, a key with its value, or a comment on a line of its own.
type statement struct {
	// start is the offset of its first line. It reaches to the next statement's.
	start int
	// ban is the index of the [[ban]] that it is part of, or else notABan or wholeList.
	ban      int
	comments [][]byte
}

const (
	notABan = -1
	// wholeList is for ban = [{...}], after which TOML allows no [[ban]].
	wholeList = -2
)

// rewrite edits the text of a valid file that holds the bans has, so that it holds those wanted. It keeps every
// comment, and the exact lines of each ban that stays.
func rewrite(text []byte, has, wanted []Ban) ([]byte, error) {
	statements, err := parseStatements(text)
	if err != nil {
		return nil, err
	}
	missing := map[Ban]bool{}
	for _, ban := range wanted {
		missing[ban] = true
	}
	stays := make([]bool, len(has))
	if !slices.ContainsFunc(statements, func(s statement) bool { return s.ban == wholeList }) {
		for i, ban := range has {
			stays[i] = missing[ban]
			delete(missing, ban)
		}
	}
	var out []byte
	for i, s := range statements {
		end := len(text)
		if i+1 < len(statements) {
			end = statements[i+1].start
		}
		lines := text[s.start:end]
		if s.ban == notABan || s.ban != wholeList && stays[s.ban] {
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
	for _, ban := range wanted {
		if !missing[ban] {
			continue
		}
		table, err := encode(ban)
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
	table := notABan
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.ArrayTable {
			table++
		}
		s, first := statement{ban: notABan}, node
		if node.Kind != unstable.Comment {
			keys := node.Key()
			keys.Next()
			s.ban, first = table, keys.Node()
			if table == notABan && string(first.Data) == "ban" {
				s.ban = wholeList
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
