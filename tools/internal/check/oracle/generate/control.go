package generate

import (
	"fmt"
	"strings"
)

func (g *generator) branch(nesting int) {
	g.block("if "+g.condition(g.depth()).text, nesting)
	for g.oneIn(4) {
		g.block("elif "+g.condition(g.depth()).text, nesting)
	}
	if g.oneIn(2) {
		g.block("else", nesting)
	}
}

// leaveEarly writes a break, a continue or a return, under a condition.
func (g *generator) leaveEarly() {
	statement := "pass"
	switch {
	case g.inLoop && !g.oneIn(4):
		statement = g.oneOf("break", "continue")
	case g.mayReturn:
		statement = g.returnStatement()
	}
	heading := "if " + g.condition(g.depth()).text
	if g.oneIn(3) {
		g.write(heading + ": " + statement)
		return
	}
	g.under(heading, func() { g.write(statement) })
}

func (g *generator) returnStatement() string {
	if g.result == void {
		return "return"
	}
	return "return " + g.assignable(g.result, g.depth()).text
}

func (g *generator) loop(nesting int) {
	if g.oneIn(4) {
		g.whileLoop(nesting)
		return
	}
	over, item, mayGrow := g.sequence()
	rounds := g.newName()
	if mayGrow {
		g.write("var " + rounds + " := 0")
	}
	defer g.enter()()
	g.inLoop = true
	g.repeats *= 4
	heading := "for " + item.name
	// Godot takes the variable of a loop over constants of an enum for a constant.
	item.readOnly = item.typ == enumeration
	if g.oneIn(3) {
		heading += ": " + item.typ.String()
		item.loose = false
	}
	g.under(heading+" in "+over, func() {
		if mayGrow {
			g.write(rounds + " += 1")
			g.write("if " + rounds + " > 8: break")
		}
		g.body(nesting, item)
	})
}

// sequence returns something short to loop over, and the loop's variable. The body may add to some.
func (g *generator) sequence() (over string, item variable, mayGrow bool) {
	item = variable{name: g.newName(), typ: integer}
	small := func() string { return g.domain("small", 2).text }
	switch t := g.availableType(); {
	case t.isContainer():
		key, element := t.parts()
		e := g.expr(t, 1)
		item.typ = element
		item.loose = e.loose
		if t.isDictionary() {
			// A body that removes and adds keys could keep a loop over the dictionary itself going for ever.
			item.typ = key
			item.loose = true
			return e.operand(ofAtom) + g.oneOf(".keys()", ".duplicate()"), item, false
		}
		return e.text, item, !t.isFixed()
	case t == text:
		item.typ = text
		item.loose = true
		return g.expr(text, 1).operand(ofAtom) + ".left(4)", item, false
	case t == integer:
		e := g.domain("count", 2)
		item.loose = e.loose
		return e.text, item, false
	case t == float:
		return "range(" + commas([]string{small(), small(), g.oneOf("2", "3", "-2", "-3", g.domain("divisor", 2).text)}) + ")", item, false
	case t == boolean:
		return "range(" + commas([]string{g.domain("index", 2).text, g.domain("count", 2).text}) + ")", item, false
	case t == vector3 && !g.mechanic:
		item.typ = g.valueType()
		item.loose = true
		return "[" + commas([]string{g.expr(item.typ, 1).text, g.expr(item.typ, 1).text}) + "]", item, false
	default:
		return "range(" + g.domain("count", 2).text + ")", item, false
	}
}

// whileLoop counts first in its body, so that no continue skips the count.
func (g *generator) whileLoop(nesting int) {
	counter := variable{name: g.newName(), typ: integer, readOnly: true}
	g.write("var " + counter.name + " := 0")
	g.variables = append(g.variables, counter)
	defer g.enter()()
	g.inLoop = true
	g.repeats *= 4
	bound := binary(atom(counter.name), "<", number(fmt.Sprint(g.between(1, 4))))
	endless := g.oneIn(4)
	condition := bound
	if endless {
		condition = atom("true")
	} else if g.oneIn(2) {
		condition = binary(bound, "and", g.logicOperand(2))
	}
	g.under("while "+condition.text, func() {
		if endless {
			g.write("if not " + bound.text + ": break")
		}
		g.write(counter.name + " += 1")
		g.statements(g.between(1, 3), nesting)
	})
}

func (g *generator) match(nesting int) {
	if !g.mechanic && g.oneIn(5) {
		g.matchShape(nesting)
		return
	}
	t := pick(g, []typ{integer, integer, enumeration, name, boolean, float, vector2, text, variant})
	if !g.available(t) {
		t = integer
	}
	subject := g.expr(t, g.depth())
	if t == integer {
		subject = g.domain("index", g.depth())
	}
	g.under("match "+subject.text, func() {
		for range g.between(1, 4) {
			g.matchArm(t, nesting)
		}
		if g.oneIn(2) {
			g.block("_", nesting)
		}
	})
}

func (g *generator) matchArm(t typ, nesting int) {
	defer g.enter()()
	var patterns []string
	for range g.between(1, 2) {
		// A String matches a StringName, and an int does not match a float.
		of := t
		if sources := conversions[t]; len(sources) > 0 && g.oneIn(8) && g.available(sources[0]) {
			of = sources[0]
		}
		patterns = append(patterns, pick(g, g.usualKeys(of)))
	}
	heading := strings.Join(patterns, ", ")
	if g.oneIn(6) {
		bound := variable{name: g.newName(), typ: t, readOnly: true, loose: true}
		g.variables = append(g.variables, bound)
		heading = "var " + bound.name + " when " + g.condition(2).text
	} else if g.oneIn(6) {
		heading += " when " + g.condition(2).text
	}
	g.block(heading, nesting)
}

// matchShape matches an array or a dictionary against patterns of its shape.
func (g *generator) matchShape(nesting int) {
	t := g.valueType()
	first, second := g.domain("bit", 2).text, g.expr(t, 1).text
	subject := "[" + commas([]string{first, second}) + "]"
	patterns := []string{"[]", "[0, var NAME]", "[_, var NAME, _]", "[1, var NAME, ..]", "[var NAME]"}
	if g.oneIn(2) {
		subject = `{"a": ` + first + `, 2: ` + second + "}"
		patterns = []string{"{}", `{"a": 0, 2: var NAME}`, `{2: var NAME}`, `{2: var NAME, ..}`, `{&"a": 1, 2}`, `{"a"}`}
	}
	g.under("match "+subject, func() {
		for range g.between(1, 4) {
			bound := variable{name: g.newName(), typ: t, readOnly: true, loose: true}
			if pattern := pick(g, patterns); strings.Contains(pattern, "NAME") {
				g.block(strings.Replace(pattern, "NAME", bound.name, 1), nesting, bound)
			} else {
				g.block(pattern, nesting)
			}
		}
	})
}
