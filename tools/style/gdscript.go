package main

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	stringOrComment = regexp.MustCompile(`(?s)""".*?"""|'''.*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#[^\n]*`)
	// blockHeader matches the start of a line that opens a block, up to where its colon may come. A lambda is
	// not one: it is an expression, and may hold one statement on its own line.
	blockHeader = regexp.MustCompile(`^(?:(?:if|elif|else|while|match|class)\b|for\b.*?\bin\b|(?:static )?func \w|[gs]et\b)`)
)

// checkGDScript returns a line for each line of a script that holds several statements.
func checkGDScript(path, source string) (findings []string) {
	code := stringOrComment.ReplaceAllStringFunc(source, func(text string) string {
		blank := strings.Repeat("\n", strings.Count(text, "\n"))
		if text[0] == '#' {
			return blank
		}
		return `""` + blank
	})
	var enclosing []string // the last line at each smaller indentation
	for i, line := range strings.Split(code, "\n") {
		text := strings.TrimSpace(line)
		if text == "" {
			continue
		}
		for len(enclosing) > 0 && indentOf(enclosing[len(enclosing)-1]) >= indentOf(line) {
			enclosing = enclosing[:len(enclosing)-1]
		}
		isMatchArm := len(enclosing) > 0 && strings.HasPrefix(strings.TrimSpace(enclosing[len(enclosing)-1]), "match ")
		enclosing = append(enclosing, line)

		header := blockHeader.FindString(text)
		switch {
		case strings.Contains(text, ";"):
			findings = append(findings, fmt.Sprintf("%s:%d: several statements share this line", path, i+1))
		case (header != "" || isMatchArm) && continuesAfterColon(text[len(header):]):
			findings = append(findings, fmt.Sprintf("%s:%d: a block's body is on its header's line; put it on the next", path, i+1))
		}
	}
	return findings
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// continuesAfterColon reports whether there is code after a colon that is outside all brackets.
func continuesAfterColon(text string) bool {
	depth := 0
	for i, c := range text {
		switch {
		case strings.ContainsRune("([{", c):
			depth++
		case strings.ContainsRune(")]}", c):
			depth--
		case c == ':' && depth == 0:
			return i < len(text)-1
		}
	}
	return false
}
