package generate

import (
	"fmt"
	"slices"
)

// declareLambda writes a variable that holds a lambda, which captures copies of the variables that it uses.
func (g *generator) declareLambda() {
	f := function{name: g.newName(), result: g.valueType()}
	for range g.between(0, 2) {
		f.parameters = append(f.parameters, variable{name: g.newName(), typ: g.valueType()})
	}
	f.required = len(f.parameters)
	outerCost := g.cost
	g.cost = 1
	leave := g.enter()
	g.variables = slices.Clone(g.variables)
	for i, v := range g.variables {
		g.variables[i].readOnly = v.readOnly || !v.member && !g.oneIn(4)
	}
	g.result = f.result
	g.mayReturn, g.inLoop = true, false
	g.repeats = 1
	g.under(fmt.Sprintf("var %s := func(%s) -> %s", f.name, g.declareParameters(f), f.result), func() {
		g.statements(g.between(0, 3), 1)
		g.write(g.returnStatement())
	})
	leave()
	call := ownRule(f.result, g.call(f, f.name+".call", ""), g.cost)
	call.loose = true
	g.calls = append(g.calls, call)
	g.cost = outerCost
	if g.allows(call) {
		g.showResult(call, 1)
	}
}

// connect has a lambda print what the script's signal carries.
func (g *generator) connect(carried typ) {
	g.under(fmt.Sprintf("var listener := func(value: %s) -> void", carried), func() { g.show(carried, atom("value")) })
	g.write("changed.connect(listener)")
	g.write("changed.emit(" + g.expr(carried, 1).text + ")")
	if g.oneIn(4) {
		g.write("changed.disconnect(listener)")
	}
	g.show(boolean, atom("changed.is_connected(listener)"))
}
