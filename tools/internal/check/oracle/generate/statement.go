package generate

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// maxRepeats bounds the product of the rounds of nested loops.
	maxRepeats = 30
	// maxTextLength is the length to which a stored string is cut, so that none grows from round to round.
	maxTextLength = 40
)

func (g *generator) depth() int { return g.between(1, 3) }

// block writes a heading, and under it statements in a scope that has the given variables too.
func (g *generator) block(heading string, nesting int, variables ...variable) {
	g.under(heading, func() { g.body(nesting, variables...) })
}

func (g *generator) body(nesting int, variables ...variable) {
	g.variables = append(g.variables, variables...)
	for _, v := range variables {
		g.show(v.typ, g.read(v))
	}
	g.statements(g.between(1, 3), nesting)
}

// under writes a heading, and then a body that is indented and has its own scope.
func (g *generator) under(heading string, body func()) {
	defer g.enter()()
	g.write(heading + ":")
	g.indent++
	written := len(g.lines)
	body()
	if len(g.lines) == written {
		g.write("pass")
	}
	g.indent--
}

func (g *generator) statements(count, nesting int) {
	for range count {
		g.cost += g.repeats
		g.statement(nesting)
	}
}

// statement writes one statement, in which blocks go at most nesting deep.
func (g *generator) statement(nesting int) {
	switch roll := g.random.IntN(24); {
	case roll < 4:
		g.declareLocal(g.anyType())
	case roll < 10:
		g.assign()
	case roll < 13:
		g.act()
	case roll < 15 && nesting > 0:
		g.branch(nesting - 1)
	case roll < 17 && nesting > 0 && g.repeats*3 <= maxRepeats:
		g.loop(nesting - 1)
	case roll == 17 && nesting > 0:
		g.match(nesting - 1)
	case roll == 18:
		g.leaveEarly()
	case roll == 19:
		g.showNear()
	case roll == 20 && nesting > 0 && !g.mechanic && g.oneIn(2):
		g.declareLambda()
	default:
		t := g.availableType()
		g.show(t, g.expr(t, g.depth()))
	}
}

// show prints an expression so that any difference in its value shows.
func (g *generator) show(t typ, e expr) {
	_, element := t.parts()
	function := map[typ]string{float: "exact", vector2: "exact2", vector3: "exact3"}[t]
	switch {
	case function != "" && (g.mechanic || !g.oneIn(6)):
		g.write("Show." + function + "(" + lineNumber + ", " + e.text + ")")
	case t.isContainer() && (g.mechanic || element.isClass() || g.oneIn(2)):
		item := g.newName()
		if t.isDictionary() {
			e = atom(e.operand(ofAtom) + ".values()")
		}
		g.under("for "+item+" in "+e.text, func() { g.show(element, atom(item)) })
	case !t.isClass():
		g.write("print(" + lineNumber + `, " ", ` + e.text + ")")
	default:
		g.write(e.operand(ofAtom) + ".show()")
	}
}

func (g *generator) showNear() {
	rules := g.rules[ruleKey{nearGroup, pick(g, []typ{float, float, vector2, vector3})}]
	if r := *pick(g, rules); g.allows(r) {
		g.showResult(r, g.depth())
	}
}

// showResult writes a statement that uses a form, and prints its result if it has one.
func (g *generator) showResult(r rule, depth int) {
	e := g.apply(r, depth)
	switch {
	case r.result == void:
		g.write(e.text)
	case r.group != nearGroup:
		g.show(r.result, e)
	case r.result != float:
		g.write(fmt.Sprintf("Show.near%s(%s, %s)", r.result[len("Vector"):], lineNumber, e.text))
	case r.single:
		g.write(fmt.Sprintf("Show.near(%s, %s, 32)", lineNumber, e.text))
	default:
		g.write(fmt.Sprintf("Show.near(%s, %s, 64)", lineNumber, e.text))
	}
}

// declaration returns the text that follows "var" for a new variable: typed, inferred or untyped.
func (g *generator) declaration(t typ, depth int) (variable, string) {
	v := variable{name: g.newName(), typ: t}
	switch roll := g.random.IntN(10); {
	case roll == 0 && t != enumeration && !t.isClass() && !t.isFixed():
		return v, fmt.Sprintf("%s: %s", v.name, t)
	case roll < 6 && g.available(t) && t.isValue():
		e := g.expr(t, depth)
		if roll == 1 && t != enumeration {
			v.loose = true
			return v, v.name + " = " + e.text
		}
		if !e.loose {
			return v, v.name + g.oneOf(" := ", " := ", ":=", " : = ") + e.text
		}
		return v, fmt.Sprintf("%s: %s = %s", v.name, t, e.text)
	default:
		return v, fmt.Sprintf("%s: %s = %s", v.name, t, g.assignable(t, depth).text)
	}
}

func (g *generator) declareLocal(t typ) {
	if t.isValue() && g.oneIn(6) {
		g.declareConstant(t)
		return
	}
	v, text := g.declaration(t, g.depth())
	g.write("var " + text)
	g.variables = append(g.variables, v)
}

func (g *generator) declareConstant(t typ) {
	v := variable{name: strings.ToUpper(g.newName()), typ: t, readOnly: true, constant: true}
	leave := g.enter()
	g.constant = true
	if e := g.expr(t, g.depth()); e.loose || g.oneIn(2) {
		g.write(fmt.Sprintf("const %s: %s = %s", v.name, t, e.text))
	} else {
		g.write("const " + v.name + g.oneOf(" := ", " = ") + e.text)
	}
	leave()
	g.variables = append(g.variables, v)
}

// A place is something that can be assigned.
type place struct {
	text string
	typ  typ
	// root is the variable that it is part of.
	root variable
	// absent is set for a dictionary's entry, which may not exist yet.
	absent bool
}

// choosePlace returns a variable, or a part of one at any depth.
func (g *generator) choosePlace() (place, bool) {
	writable := slices.DeleteFunc(slices.Clone(g.variables), func(v variable) bool { return v.readOnly })
	if len(writable) == 0 {
		return place{}, false
	}
	root := pick(g, writable)
	p := place{text: g.read(root).text, typ: root.typ, root: root}
	for !p.absent && !g.oneIn(4) {
		key, element := p.typ.parts()
		components, component := p.typ.components()
		fields := g.fieldsOf(p.typ)
		switch {
		case p.typ.isFixed():
			p.text += "[" + g.domain("index", 2).text + "]"
			p.typ = element
		case p.typ.isDictionary():
			p.text += "[" + g.fill(rule{holes: []hole{{typ: key, key: true}}}, 0, nil, 2).text + "]"
			p.typ = element
			p.absent = true
		case components != nil && g.oneIn(5):
			p.text += "[" + g.domain("bit", 2).text + "]"
			p.typ = component
		case components != nil:
			p.text += "." + pick(g, components)
			p.typ = component
		case fields != nil:
			field := pick(g, fields)
			p.text += "." + field.name
			p.typ = field.typ
			p.root.loose = p.root.loose || field.loose
		default:
			return p, true
		}
	}
	return p, true
}

func (g *generator) assign() {
	p, ok := g.choosePlace()
	if !ok || g.mechanic && p.typ.isContainer() {
		g.declareLocal(g.anyType())
		return
	}
	switch r, compound := g.compoundRule(p.typ); {
	case p.typ == text && !p.absent && g.oneIn(3):
		g.write(p.text + " += " + g.literal(text).text)
	case p.typ == text:
		g.write(fmt.Sprintf("%s = %s.left(%d)", p.text, g.expr(text, g.depth()).operand(ofAtom), maxTextLength))
	case compound && !p.absent && g.oneIn(2):
		g.write(p.text + " " + r.operator + "= " + g.fill(r, 1, nil, g.depth()+1).text)
	case p.root.loose:
		g.write(p.text + " = " + g.expr(p.typ, g.depth()).text)
	default:
		g.write(p.text + " = " + g.assignable(p.typ, g.depth()).text)
	}
	if g.oneIn(2) {
		g.show(p.root.typ, g.read(p.root))
	}
}

// compoundRule returns an operator that gives the type of its left operand.
func (g *generator) compoundRule(t typ) (rule, bool) {
	rules := g.rules[ruleKey{operatorGroup, t}]
	if len(rules) == 0 || !t.isValue() || t == boolean {
		return rule{}, false
	}
	r := *pick(g, rules)
	return r, r.operator != "" && r.holes[0].typ == t && g.allows(r)
}

// act writes a call whose result, if it has one, is dropped.
func (g *generator) act() {
	for range 12 {
		if r, ok := g.chooseRule(void); ok && g.allows(r) {
			g.write(g.apply(r, g.depth()).text)
			return
		}
	}
	g.assign()
}
