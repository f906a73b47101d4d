package syntax

import (
	"slices"
	"strings"
)

var assignments = strings.Fields(`= += -= *= /= %= **= <<= >>= &= |= ^=`)

// body parses a colon and a block of statements.
func (p *parser) body() (body []Stmt) {
	p.block(func() {
		p.skipWarningAnnotations()
		if !p.atLineEnd() {
			body = append(body, p.statement())
		}
	})
	return body
}

func (p *parser) skipWarningAnnotations() {
	for p.peek().kind == annotation {
		if a := p.annotation(); !strings.HasPrefix(a.Name, "warning_ignore") {
			p.fail(a.At, "@%s cannot be used inside a function; move the declaration out of it", a.Name)
		}
	}
}

func (p *parser) statement() Stmt {
	at := p.peek().At
	switch {
	case p.accept("var"):
		return p.variable(false)
	case p.accept("const"):
		return p.constant()
	case p.accept("if"):
		return p.ifStatement(at)
	case p.accept("while"):
		return &While{At: at, Condition: p.expression(), Body: p.body()}
	case p.accept("for"):
		return p.forStatement(at)
	case p.accept("match"):
		return p.matchStatement(at)
	case p.accept("return"):
		if p.atStatementEnd() {
			return &Return{At: at}
		}
		return &Return{at, p.expression()}
	case p.is("break") || p.is("continue") || p.is("pass"):
		return &Keyword{at, p.advance().text}
	case p.is("breakpoint"):
		p.fail(at, "breakpoint cannot be used, since Godot's debugger does not run this script; use print()")
	}
	target := p.expression()
	if t := p.peek(); t.kind == symbol && slices.Contains(assignments, t.text) {
		p.advance()
		return &Assign{At: t.At, Operator: strings.TrimSuffix(t.text, "="), Target: target, Value: p.expression()}
	}
	return target
}

// continuesWith consumes elif or else if it starts the next line of the same block.
func (p *parser) continuesWith(word string) bool {
	t := p.tokens[p.next]
	if t.kind != symbol || t.text != word || !t.startsLine || t.indent != p.indent {
		return false
	}
	p.next++
	return true
}

func (p *parser) ifStatement(at At) *If {
	s := &If{At: at, Condition: p.expression()}
	if p.is("=") {
		p.fail(p.peek().At, `"=" assigns; write "==" to compare`)
	}
	s.Then = p.body()
	next := p.tokens[p.next].At
	if p.continuesWith("elif") {
		p.deepen()
		s.Else = []Stmt{p.ifStatement(next)}
		p.depth--
	} else if p.continuesWith("else") {
		if p.is("if") {
			p.fail(next, `write "elif" for "else if"`)
		}
		s.Else = p.body()
	}
	return s
}

func (p *parser) forStatement(at At) *For {
	name := p.name()
	v := &Variable{At: name.At, Name: name.text}
	if p.accept(":") {
		v.Type = p.typeName()
	}
	p.expect("in")
	return &For{At: at, Variable: v, Over: p.expression(), Body: p.body()}
}

func (p *parser) matchStatement(at At) *Match {
	m := &Match{At: at, Subject: p.expression()}
	p.block(func() {
		p.skipWarningAnnotations()
		if p.atLineEnd() || p.accept("pass") {
			return
		}
		b := &Branch{At: p.peek().At, Patterns: []Node{p.pattern()}}
		for p.accept(",") {
			b.Patterns = append(b.Patterns, p.pattern())
		}
		if p.accept("when") {
			b.Guard = p.expression()
		}
		b.Body = p.body()
		m.Branches = append(m.Branches, b)
	})
	return m
}

func (p *parser) pattern() Node {
	p.deepen()
	defer func() { p.depth-- }()
	at := p.peek().At
	switch {
	case p.accept("var"):
		return &Variable{At: at, Name: p.name().text}
	case p.accept(".."):
		return &Rest{at}
	case p.accept("["):
		a := &Array{At: at}
		p.list("]", func() { a.Items = append(a.Items, p.pattern()) })
		return a
	case p.accept("{"):
		d := &Dictionary{At: at}
		p.list("}", func() {
			d.Keys = append(d.Keys, p.pattern())
			var value Node
			if p.accept(":") {
				value = p.pattern()
			}
			d.Values = append(d.Values, value)
		})
		return d
	}
	return p.expression()
}
