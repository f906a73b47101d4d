package syntax

import "slices"

// The levels of precedence, from the loosest.
const (
	levelCast = iota + 1
	levelTernary
	levelOr
	levelAnd
	levelNot
	levelIn
	levelComparison
	levelBitOr
	levelBitXor
	levelBitAnd
	levelShift
	levelSum
	levelProduct
	levelSign
	levelBitNot
	levelPower
	levelIs
	levelPostfix
)

var infixLevels = map[string]int{
	"as": levelCast, "if": levelTernary, "or": levelOr, "||": levelOr, "and": levelAnd, "&&": levelAnd,
	"in": levelIn, "not": levelIn,
	"==": levelComparison, "!=": levelComparison, "<": levelComparison, "<=": levelComparison,
	">": levelComparison, ">=": levelComparison,
	"|": levelBitOr, "^": levelBitXor, "&": levelBitAnd, "<<": levelShift, ">>": levelShift,
	"+": levelSum, "-": levelSum, "*": levelProduct, "/": levelProduct, "%": levelProduct,
	"**": levelPower, "is": levelIs, "(": levelPostfix, "[": levelPostfix, ".": levelPostfix,
}

func (p *parser) expression() Expr { return p.operand(levelCast) }

// operand parses an expression whose operators bind at least as tightly as a level.
func (p *parser) operand(level int) Expr {
	depth := p.depth
	p.deepen()
	left := p.prefix()
	for t := p.peek(); t.kind == symbol && infixLevels[t.text] >= level; t = p.peek() {
		p.deepen()
		left = p.infix(left, p.advance())
	}
	p.depth = depth
	return left
}

func (p *parser) infix(left Expr, t token) Expr {
	switch t.text {
	case "(":
		return &Call{At(left.Pos()), left, p.arguments()}
	case "[":
		index := &Index{At: t.At, Base: left}
		p.bracketed("]", func() { index.Key = p.expression() })
		return index
	case ".":
		if name := p.peek(); name.kind != identifier && !slices.Contains(keywords, name.text) {
			p.expected(`a name after "."`)
		}
		name := p.advance()
		return &Attribute{name.At, left, name.text}
	case "as":
		return &TypeTest{t.At, "as", left, p.typeName()}
	case "is":
		if p.accept("not") {
			return &Unary{t.At, "not", &TypeTest{t.At, "is", left, p.typeName()}}
		}
		return &TypeTest{t.At, "is", left, p.typeName()}
	case "not":
		p.expect("in")
		return &Unary{t.At, "not", &Binary{t.At, "in", left, p.operand(levelIn + 1)}}
	case "if":
		condition := p.operand(levelTernary)
		p.expect("else")
		return &Ternary{t.At, condition, left, p.operand(levelTernary)}
	case "&&":
		t.text = "and"
	case "||":
		t.text = "or"
	}
	return &Binary{t.At, t.text, left, p.operand(infixLevels[t.text] + 1)}
}

func (p *parser) arguments() (args []Expr) {
	p.list(")", func() { args = append(args, p.expression()) })
	return args
}

func (p *parser) prefix() (e Expr) {
	t := p.peek()
	switch {
	case t.kind == literal:
		return &Literal{t.At, p.advance().value}
	case t.kind == identifier:
		return &Identifier{t.At, p.advance().text}
	case p.accept("-") || p.accept("+"):
		return &Unary{t.At, t.text, p.operand(levelSign)}
	case p.accept("~"):
		return &Unary{t.At, t.text, p.operand(levelBitNot)}
	case p.accept("not") || p.accept("!"):
		return &Unary{t.At, "not", p.operand(levelNot)}
	case p.accept("("):
		p.bracketed(")", func() { e = p.expression() })
	case p.accept("["):
		a := &Array{At: t.At}
		p.list("]", func() { a.Items = append(a.Items, p.expression()) })
		return a
	case p.accept("{"):
		return p.dictionary(t.At)
	case p.accept("func"):
		return p.lambda(t.At)
	case p.is("await") || p.is("yield"):
		p.fail(t.At, "%s cannot be used, since a call must end in its tick; count the time down in a variable", t.text)
	case p.is("$") || p.is("%"):
		p.fail(t.At, "nodes cannot be used, since the server has none; emit a signal, and connect the node to it")
	default:
		p.expected("a value")
	}
	return e
}

// dictionary parses {key: value} or {name = value}, whose keys are StringNames.
func (p *parser) dictionary(at At) *Dictionary {
	d := &Dictionary{At: at}
	separator := ":"
	p.list("}", func() {
		key := p.expression()
		if len(d.Keys) == 0 && p.is("=") {
			separator = "="
		}
		if separator == "=" {
			key = p.nameKey(key)
		}
		p.expect(separator)
		d.Keys = append(d.Keys, key)
		d.Values = append(d.Values, p.expression())
	})
	return d
}

func (p *parser) nameKey(key Expr) Expr {
	switch key := key.(type) {
	case *Identifier:
		return &Literal{key.At, StringName(key.Name)}
	case *Literal:
		if text, ok := key.Value.(string); ok {
			return &Literal{key.At, StringName(text)}
		}
	}
	p.fail(At(key.Pos()), `a key before "=" must be a name; write {key: value} for other keys`)
	return nil
}

func (p *parser) lambda(at At) *Function {
	f := &Function{At: at}
	if p.peek().kind == identifier {
		f.Name = p.name().text
	}
	p.signature(f)
	outer := p.inLambda
	p.inLambda = true
	f.Body = p.body()
	p.inLambda = outer
	return f
}
