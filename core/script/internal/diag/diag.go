// Package diag owns the errors that a script's author reads: their places, their order and their suggestions.
package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// MaxErrors is how many errors one compilation reports.
const MaxErrors = 20

// A Position is a place in a script. Lines and columns count from 1, and a column counts characters.
type Position struct {
	File         string
	Line, Column int
}

// An Error is the reason why a script was refused or stopped.
type Error struct {
	Position
	Message string
	// Runtime is set if the script was running.
	Runtime bool
}

// Errorf returns an error at a position.
func Errorf(at Position, format string, values ...any) *Error {
	return &Error{Position: at, Message: fmt.Sprintf(format, values...)}
}

// Error returns FILE:LINE:COLUMN: why.
func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

// Errors are the reasons why a script was refused.
type Errors []*Error

// Add keeps an error, unless the list is full or already has one for that line, which is its likely cause.
func (list *Errors) Add(e *Error) {
	sameLine := func(other *Error) bool { return other.File == e.File && other.Line == e.Line }
	if len(*list) < MaxErrors && !slices.ContainsFunc(*list, sameLine) {
		*list = append(*list, e)
	}
}

// Sort orders the list by file and line.
func (list Errors) Sort() {
	slices.SortStableFunc(list, func(a, b *Error) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
}

// Error returns one line for each error.
func (list Errors) Error() string {
	lines := make([]string, len(list))
	for i, e := range list {
		lines[i] = e.Error()
	}
	return strings.Join(lines, "\n")
}

// Suggest returns `; did you mean "x"?` for the candidate nearest to a misspelt name, or nothing if none is near.
func Suggest(name string, candidates []string) string {
	const longest = 64
	if len(name) > longest {
		return ""
	}
	best, least := "", min(len(name)/3+1, 4)
	for _, candidate := range candidates {
		if candidate == name || len(candidate) > longest {
			continue
		}
		d := distance([]rune(strings.ToLower(name)), []rune(strings.ToLower(candidate)))
		if d < least || d == least && candidate < best {
			best, least = candidate, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

// distance counts the insertions, deletions, replacements and swaps of neighbours that turn a into b.
func distance(a, b []rune) int {
	width := len(b) + 1
	d := make([]int, (len(a)+1)*width)
	for i := range len(a) + 1 {
		for j := range width {
			at := i*width + j
			if i == 0 || j == 0 {
				d[at] = i + j
				continue
			}
			replace := d[at-width-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			d[at] = min(replace, d[at-1]+1, d[at-width]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				d[at] = min(d[at], d[at-2*width-2]+1)
			}
		}
	}
	return d[len(d)-1]
}
