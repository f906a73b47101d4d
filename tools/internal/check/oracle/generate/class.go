package generate

import (
	"fmt"
	"slices"
)

const classPrefix = "Thing"

// A class is an inner class. Its _init takes one argument, and its show() prints every field.
type class struct {
	name   typ
	parent *class
	// argument is the type that _init takes.
	argument typ
	// fields, methods and calls include the inherited ones. calls has a rule for each method.
	fields  []variable
	methods []function
	calls   []rule
}

// writeClasses writes families of classes. A family's code uses only the families before it, so no call through an
// overridden method can come back to where it began.
func (g *generator) writeClasses() {
	for range g.between(1, 2) {
		family := []*class{g.writeClass(nil)}
		for len(family) < 3 && !g.oneIn(3) {
			family = append(family, g.writeClass(pick(g, family)))
		}
		for _, c := range family {
			g.register(c, family[0])
		}
		container := pick(g, []typ{fixedOf(family[0].name), listOf(family[0].name), dictionaryOf(integer, family[0].name)})
		g.types = append(g.types, family[0].name, container)
		g.rules.addContainer(container)
	}
}

func (g *generator) writeClass(parent *class) *class {
	g.names++
	c := &class{name: typ(fmt.Sprint(classPrefix, g.names)), parent: parent, argument: g.valueType()}
	heading := "class " + string(c.name)
	if parent != nil {
		heading += " extends " + string(parent.name)
		c.fields = slices.Clone(parent.fields)
		c.methods = slices.Clone(parent.methods)
		c.calls = slices.Clone(parent.calls)
	}
	g.under(heading, func() {
		g.variables = append(g.variables, c.fields...)
		c.fields = append(c.fields, g.declareMembers(g.between(1, 3))...)
		g.writeInit(c)
		g.under("func show() -> void", func() {
			for _, field := range c.fields {
				g.show(field.typ, g.read(field))
			}
		})
		g.write(`func _to_string() -> String: return "a ` + string(c.name) + `"`)
		g.writeMethods(c)
	})
	return c
}

func (g *generator) writeInit(c *class) {
	g.under(fmt.Sprintf("func _init(start: %s) -> void", c.argument), func() {
		g.variables = append(g.variables, variable{name: "start", typ: c.argument})
		if c.parent != nil {
			g.write("super(" + g.assignable(c.parent.argument, 1).text + ")")
		}
		g.assign()
	})
}

// writeMethods overrides some methods and adds others. Each calls only those before it.
func (g *generator) writeMethods(c *class) {
	for i, f := range c.methods {
		if !f.static && g.oneIn(2) {
			inherited := ownRule(f.result, g.call(f, g.oneOf("super", "super."+f.name), "depth"), c.calls[i].cost)
			f.recursive = false
			c.calls[i] = g.writeFunction(f, func() { g.showResult(inherited, 1) })
		}
		g.calls = append(g.calls, c.calls[i])
	}
	for range g.between(1, 2) {
		f := g.newFunction()
		f.recursive = false
		c.methods = append(c.methods, f)
		c.calls = append(c.calls, g.writeFunction(f, nil))
		g.calls = append(g.calls, c.calls[len(c.calls)-1])
	}
}

// register makes a finished class's fields and methods usable.
func (g *generator) register(c, root *class) {
	g.classes = append(g.classes, c)
	g.types = append(g.types, c.name)
	receiver := "{" + string(c.name) + "}"
	for _, field := range c.fields {
		r := ownRule(field.typ, receiver+"."+field.name, 0)
		r.loose = field.loose
		g.rules.add(r)
	}
	for i, f := range c.methods {
		callee := receiver
		if f.static {
			callee = string(c.name)
		}
		g.rules.add(ownRule(f.result, g.call(f, callee+"."+f.name, ""), c.calls[i].cost))
	}
	base := "{" + string(root.name) + "}"
	for _, test := range []string{
		base + " is " + string(c.name), base + " is not " + string(c.name), base + " == " + receiver, receiver + " != null",
		"(" + base + " as " + string(c.name) + ") == null",
	} {
		g.rules.add(ownRule(boolean, "("+test+")", 0))
	}
}

func (g *generator) fieldsOf(t typ) []variable {
	for _, c := range g.classes {
		if c.name == t {
			return c.fields
		}
	}
	return nil
}

// construct returns a new object of a class, or of one that extends it.
func (g *generator) construct(t typ, depth int) expr {
	var choices []*class
	for _, c := range g.classes {
		for ancestor := c; ancestor != nil; ancestor = ancestor.parent {
			if ancestor.name == t {
				choices = append(choices, c)
			}
		}
	}
	c := pick(g, choices)
	g.cost += g.repeats * len(c.fields)
	return atom(string(c.name) + ".new(" + g.assignable(c.argument, depth-1).text + ")")
}
