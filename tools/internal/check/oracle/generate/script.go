package generate

import (
	"fmt"
	"slices"
	"strings"
)

// probesPerProgram is how many forms of the library a program of probes tries.
const probesPerProgram = 24

func (g *generator) writeHeader() {
	if g.mechanic {
		g.write("extends " + MechanicBase)
	} else if g.oneIn(2) {
		g.write("extends RefCounted")
	}
	g.write(`const Show := preload("res://` + HelperPath + `")`)
	g.write("enum Kind { " + commas([]string{"IDLE", "WALK", g.oneOf("RUN", "RUN = 5", "RUN = 1 << 4"), g.oneOf("FALL", "FALL = -1")}) + " }")
}

// writeScript writes constants, classes, members, functions that use all before them, and a test() that calls each.
func (g *generator) writeScript() {
	for range g.between(0, 3) {
		g.declareConstant(g.valueType())
	}
	if !g.mechanic && g.oneIn(2) {
		g.writeClasses()
	}
	members := g.declareMembers(g.between(2, 6))
	carried := g.valueType()
	g.write(fmt.Sprintf("signal changed(value: %s)", carried))
	g.calls = append(g.calls, ownRule(void, "changed.emit({"+string(carried)+"})", 1))
	var calls []rule
	for range g.between(1, 4) {
		f := g.newFunction()
		call := g.writeFunction(f, nil)
		calls = append(calls, call)
		g.calls = append(g.calls, call)
	}
	g.under(g.oneOf("func test() -> void", "func test()"), func() {
		if !g.mechanic && g.oneIn(2) {
			g.connect(carried)
		}
		g.statements(g.between(4, 10), 2)
		for _, call := range calls {
			g.showResult(call, 2)
		}
		for _, v := range slices.Concat(members, g.variables[len(g.variables)-min(4, len(g.variables)):]) {
			g.show(v.typ, g.read(v))
		}
	})
	if g.mechanic {
		g.under("func test_again() -> void", func() { g.write("test()") })
	}
}

// writeProbes writes a test() that tries the next few forms of the library, each three times.
func (g *generator) writeProbes(batch int) {
	g.under("func test() -> void", func() {
		for i := range probesPerProgram {
			g.probe(forms()[(batch*probesPerProgram+i)%len(forms())])
		}
	})
}

func (g *generator) probe(f form) {
	var container typ
	for f.isGeneric() && !f.suits(container) {
		container = g.anyType()
	}
	r := f.rule(container)
	defer g.enter()()
	for _, h := range r.holes {
		if h.typ != "" {
			v := variable{name: g.newName(), typ: h.typ}
			g.write(fmt.Sprintf("var %s: %s = %s", v.name, v.typ, g.assignable(h.typ, 0).text))
			g.variables = append(g.variables, v)
		}
	}
	for range 3 {
		g.showResult(r, 1)
	}
	for _, v := range g.variables {
		if r.impure && v.typ.isContainer() {
			g.show(v.typ, g.read(v))
		}
	}
}

func (g *generator) declareMembers(count int) (members []variable) {
	for range count {
		leave := g.enter()
		// The first value of a mechanic's variable must be a constant.
		g.constant = g.mechanic
		v, text := g.declaration(g.anyType(), 1)
		leave()
		v.member = true
		switch {
		case v.typ.isValue() && !v.loose && !g.mechanic && g.oneIn(6):
			g.writeProperty(v, text)
		case v.typ.isValue() && !v.loose && !g.mechanic && g.oneIn(8):
			g.write("@export var " + text)
		default:
			g.write("var " + text)
		}
		g.variables = append(g.variables, v)
		members = append(members, v)
	}
	return members
}

// writeProperty writes a member whose accessors print, so that each use of them shows.
func (g *generator) writeProperty(v variable, declaration string) {
	g.under("var "+declaration, func() {
		g.under("set(value)", func() {
			g.show(v.typ, atom("value"))
			g.write(v.name + " = value")
		})
		if g.oneIn(2) {
			g.under("get", func() {
				g.write("print(" + lineNumber + ")")
				g.write("return " + v.name)
			})
		}
	})
}

// A function is a signature.
type function struct {
	name       string
	parameters []variable
	// required is how many of the parameters have no default.
	required          int
	result            typ
	static, recursive bool
}

func (g *generator) newFunction() function {
	f := function{name: "do_" + g.newName(), result: void, static: g.oneIn(6), recursive: g.oneIn(6)}
	parameterType := g.anyType
	if g.mechanic {
		parameterType = g.valueType
	}
	if !g.oneIn(5) {
		f.result = parameterType()
	}
	for range g.between(0, 3) {
		f.parameters = append(f.parameters, variable{name: g.newName(), typ: parameterType()})
	}
	f.required = len(f.parameters)
	for f.required > 0 && f.parameters[f.required-1].typ.isValue() && g.oneIn(3) {
		f.required--
	}
	return f
}

// call returns the form of a call, with some of the optional arguments. A recursive function's first is its depth.
func (g *generator) call(f function, callee, depth string) string {
	var arguments []string
	if f.recursive {
		arguments = append(arguments, depth)
	}
	for _, p := range f.parameters[:g.between(f.required, len(f.parameters))] {
		arguments = append(arguments, "{="+string(p.typ)+"}")
	}
	return callee + "(" + strings.Join(arguments, ", ") + ")"
}

func ownRule(result typ, text string, cost int) rule {
	r := parseRule(ownGroup, result, text)
	r.cost = cost
	r.impure = true
	return r
}

// writeFunction writes a function, and returns the rule that calls it. first, if set, writes its first statements.
func (g *generator) writeFunction(f function, first func()) rule {
	defer g.enter()()
	keyword := "func "
	if f.static {
		keyword = "static func "
		g.calls = nil
		g.variables = slices.DeleteFunc(slices.Clone(g.variables), func(v variable) bool { return v.member })
	}
	g.cost = 1
	g.result = f.result
	g.mayReturn = true
	g.under(fmt.Sprintf("%s%s(%s) -> %s", keyword, f.name, g.declareParameters(f), f.result), func() {
		if first != nil {
			first()
		}
		if f.recursive {
			g.under("if depth > 0", func() { g.showResult(ownRule(f.result, g.call(f, f.name, "depth - 1"), 0), 1) })
		}
		g.statements(g.between(1, 5), 2)
		if f.result != void {
			g.write(g.returnStatement())
		}
	})
	if f.recursive {
		g.cost *= 4
	}
	return ownRule(f.result, g.call(f, f.name, "{count}"), g.cost)
}

// declareParameters adds them to the scope, and returns their list.
func (g *generator) declareParameters(f function) string {
	var list []string
	if f.recursive {
		list = append(list, "depth: int")
	}
	for i, p := range f.parameters {
		text := fmt.Sprintf("%s: %s", p.name, p.typ)
		if i >= f.required {
			text += " = " + g.assignable(p.typ, 1).text
		}
		list = append(list, text)
		g.variables = append(g.variables, p)
	}
	return commas(list)
}
