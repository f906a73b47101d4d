package syntax

import (
	"slices"
	"strconv"
	"strings"

	"github.com/salient-net/salient/core/script/internal/diag"
)

// MaxNesting limits the depth of the tree. Each block, bracket, elif and operator of a chain is one level.
const MaxNesting = 400

// Parse reads a file of UTF-8 with \n between its lines. With errors, the tree lacks the statements that have them.
func Parse(path, source string) (*Class, diag.Errors) {
	start := At{File: path, Line: 1, Column: 1}
	l := lexer{rest: source, at: start, docs: map[int]docLine{}}
	l.run()
	file := &Class{At: start}
	if len(l.errors) > 0 {
		return file, l.errors
	}
	p := parser{tokens: l.tokens, docs: l.docs, ignored: map[int]bool{}}
	p.file(file)
	return file, p.errors
}

// A layout is what the parser knows of the lines around it.
type layout struct {
	// indent is that of the current block.
	indent string
	// inBrackets is set where the ends of lines do not count.
	inBrackets bool
	// inLambda is set where a closing bracket or a comma can end a statement.
	inLambda bool
	depth    int
}

type parser struct {
	layout
	tokens []token
	next   int
	// lineStart is the index of the token that starts the current statement, before which no line end is reported.
	lineStart int
	// indentByte is the tab or the space with which the file indents.
	indentByte byte
	docs       map[int]docLine
	// ignored has the warnings that are between a @warning_ignore_start and its end.
	ignored map[int]bool
	errors  diag.Errors
}

// abandon is the panic that gives up on one statement.
type abandon struct{}

func (p *parser) fail(at At, format string, values ...any) {
	p.errors.Add(diag.Errorf(at.Pos(), format, values...))
	panic(abandon{})
}

// expected fails at the next token.
func (p *parser) expected(what string) {
	t := p.peek()
	found := strconv.Quote(t.text)
	switch t.kind {
	case endOfFile:
		found = "the end of the file"
	case endOfLine:
		found = "the end of the line"
	case literal:
		found = t.text
	default:
	}
	p.fail(t.At, "expected %s, but found %.60s", what, found)
}

func (p *parser) peek() token {
	t := p.tokens[p.next]
	if t.startsLine && !p.inBrackets && p.next != p.lineStart {
		return token{At: p.tokens[p.next-1].At, kind: endOfLine}
	}
	return t
}

func (p *parser) advance() token {
	t := p.peek()
	if t.kind != endOfFile && t.kind != endOfLine {
		p.next++
	}
	return t
}

// is reports whether a symbol or a word comes next.
func (p *parser) is(text string) bool {
	t := p.peek()
	return t.text == text && (t.kind == symbol || t.kind == identifier)
}

// second returns the token after the next.
func (p *parser) second() token { return p.tokens[min(p.next+1, len(p.tokens)-1)] }

func (p *parser) accept(text string) bool {
	found := p.is(text)
	if found {
		p.next++
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected(strconv.Quote(text))
	}
}

var reservedNames = []string{"self", "super", "assert", "preload", "PI", "TAU", "INF", "NAN", "_"}

func (p *parser) name() token {
	if t := p.peek(); t.kind != identifier || slices.Contains(reservedNames, t.text) {
		p.expected("a name")
	}
	return p.advance()
}

// deepen counts one level of nesting. The caller restores the depth.
func (p *parser) deepen() {
	p.depth++
	if p.depth > MaxNesting {
		p.fail(p.peek().At, "this is nested more than %d deep; split it into variables or functions", MaxNesting)
	}
}

// bracketed parses what follows an opening bracket, and the closing one.
func (p *parser) bracketed(closing string, inside func()) {
	outer := p.inBrackets
	p.inBrackets = true
	inside()
	p.expect(closing)
	p.inBrackets = outer
}

// list parses items with commas between them, up to a closing bracket.
func (p *parser) list(closing string, item func()) {
	p.bracketed(closing, func() {
		for !p.is(closing) {
			item()
			if !p.accept(",") && !p.is(closing) {
				p.expected(`"," or "` + closing + `"`)
			}
		}
	})
}

func (p *parser) atLineEnd() bool {
	kind := p.peek().kind
	return kind == endOfLine || kind == endOfFile
}

func (p *parser) atLambdaEnd() bool {
	return p.inLambda && (p.is(")") || p.is("]") || p.is("}") || p.is(","))
}

func (p *parser) atStatementEnd() bool { return p.atLineEnd() || p.is(";") || p.atLambdaEnd() }

// block parses a colon and the items after it: on the same line, or indented on the following ones.
func (p *parser) block(item func()) {
	p.expect(":")
	outer := p.layout
	p.deepen()
	p.inBrackets = false
	if first := p.tokens[p.next]; !p.atLineEnd() {
		p.line(item)
	} else {
		if len(first.indent) <= len(p.indent) {
			p.fail(p.tokens[p.next-1].At, `expected an indented block after ":"; write "pass" for an empty one`)
		}
		p.indent = first.indent
		p.lines(item)
	}
	p.layout = outer
}

// lines parses items until the indentation falls.
func (p *parser) lines(item func()) {
	for len(p.errors) < diag.MaxErrors {
		t := p.tokens[p.next]
		closes := p.inLambda && t.kind == symbol && strings.ContainsAny(t.text, ")]},")
		if !t.startsLine || len(t.indent) < len(p.indent) || closes {
			return
		}
		p.recovering(func() {
			p.lineStart = p.next
			p.checkIndent(t)
			p.line(item)
		})
	}
}

func (p *parser) checkIndent(t token) {
	if t.indent != "" && p.indentByte == 0 {
		p.indentByte = t.indent[0]
	}
	if strings.Trim(t.indent, string(rune(p.indentByte))) != "" {
		p.fail(t.At, "this file is indented with both tabs and spaces; use one of them")
	}
	if t.indent != p.indent {
		p.fail(t.At, "the indentation of this line matches no block; align it with the lines that it belongs with")
	}
}

// line parses items with semicolons between them.
func (p *parser) line(item func()) {
	for {
		item()
		if !p.atStatementEnd() {
			p.expected("the end of the statement")
		}
		for p.is(";") {
			p.next++
		}
		if p.atStatementEnd() {
			return
		}
	}
}

// recovering runs parse, and after an error skips to the next statement of the block.
func (p *parser) recovering(parse func()) {
	outer, start := p.layout, p.next
	defer func() {
		failure := recover()
		if failure == nil {
			return
		}
		if _, ok := failure.(abandon); !ok {
			panic(failure)
		}
		p.layout = outer
		p.next = max(p.next, start+1)
		for ; p.tokens[p.next].kind != endOfFile; p.next++ {
			t := p.tokens[p.next]
			continues := t.kind == symbol && slices.Contains([]string{")", "]", "}", "elif", "else"}, t.text)
			if t.startsLine && len(t.indent) <= len(p.indent) && !continues {
				return
			}
		}
	}()
	parse()
}

// doc returns the ## comment at the end of a line, or else those on the lines just above another.
func (p *parser) doc(line, above int) string {
	if d, ok := p.docs[line]; ok {
		return d.text
	}
	first := above
	for p.docs[first-1].alone {
		first--
	}
	return p.docFrom(first)
}

// docFrom returns the run of ## lines that starts at one.
func (p *parser) docFrom(line int) string {
	var lines []string
	for ; p.docs[line].alone; line++ {
		lines = append(lines, p.docs[line].text)
		delete(p.docs, line)
	}
	return strings.Join(lines, "\n")
}
