// Package texttable lays out rows of users' text in columns, so that no cell can pass for another line or steer a
// terminal.
//
// Its API is not stable: only other parts of Salient should import it.
package texttable

import (
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
	"unicode/utf8"
)

// Lines returns one line for each row, with its cells escaped and aligned.
func Lines(rows [][]any) (lines []string) {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = Escape(fmt.Sprint(cell))
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	table.Flush()
	for line := range strings.Lines(text.String()) {
		lines = append(lines, strings.TrimRight(line, " \n"))
	}
	return lines
}

// Escape quotes text that has line breaks or control characters, or is not UTF-8.
func Escape(text string) string {
	isControl := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) }
	if strings.ContainsFunc(text, isControl) || !utf8.ValidString(text) {
		return strconv.Quote(text)
	}
	return text
}
