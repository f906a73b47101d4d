package generate

import (
	"fmt"
	"slices"
	"strings"
)

// A precedence says how tightly an expression's outermost operator binds.
type precedence int

const (
	ofCast precedence = iota
	ofTernary
	ofOr
	ofAnd
	ofNot
	ofIn
	ofComparison
	ofBitOr
	ofBitXor
	ofBitAnd
	ofShift
	ofSum
	ofProduct
	ofSign
	ofBitNot
	ofPower
	ofIs
	ofAtom
)

var binaryPrecedence = map[string]precedence{
	"or": ofOr, "||": ofOr, "and": ofAnd, "&&": ofAnd, "in": ofIn, "not in": ofIn,
	"==": ofComparison, "!=": ofComparison, "<": ofComparison, "<=": ofComparison, ">": ofComparison, ">=": ofComparison,
	"|": ofBitOr, "^": ofBitXor, "&": ofBitAnd, "<<": ofShift, ">>": ofShift, "+": ofSum, "-": ofSum,
	"*": ofProduct, "/": ofProduct, "%": ofProduct, "**": ofPower,
}

// maxCallCost bounds the statements that one call runs, over all rounds of the loops around it.
const maxCallCost = 150

type expr struct {
	text       string
	precedence precedence
	// loose is set if Godot may not know its type when it compiles, so that := may not infer from it.
	loose bool
}

func atom(text string) expr { return expr{text: text, precedence: ofAtom} }

// operand returns the expression's text, in brackets only if it binds less tightly than its place needs.
func (e expr) operand(least precedence) string {
	if e.precedence < least {
		return "(" + e.text + ")"
	}
	return e.text
}

func binary(left expr, operator string, right expr) expr {
	p := binaryPrecedence[operator]
	return expr{left.operand(p) + " " + operator + " " + hardBreak + right.operand(p+1), p, left.loose || right.loose}
}

func commas(items []string) string { return strings.Join(items, ", "+softBreak) }

// expr returns an expression of exactly the given type, which must be available.
func (g *generator) expr(t typ, depth int) expr {
	if depth <= 0 || g.oneIn(8) {
		return g.leaf(t)
	}
	switch roll := g.random.IntN(20); {
	case roll < 12 && t == variant:
		e := g.expr(g.valueType(), depth)
		e.loose = true
		return e
	case roll == 0 && t != packedText:
		yes, no := g.expr(t, depth-1), g.expr(t, depth-1)
		condition := g.condition(depth - 1)
		text := yes.operand(ofOr) + " if " + condition.operand(ofOr) + " else " + hardBreak + no.operand(ofTernary)
		return expr{text, ofTernary, yes.loose || no.loose}
	case roll == 1:
		inner := g.expr(t, depth-1)
		return expr{"(" + softBreak + inner.text + ")", ofAtom, inner.loose}
	case roll < 5 && t == text && !g.constant:
		return g.format(depth)
	case roll < 7 && t == boolean:
		return g.logic(depth)
	}
	for range 6 {
		if r, ok := g.chooseRule(t); ok && g.allows(r) {
			return g.apply(r, depth)
		}
	}
	return g.leaf(t)
}

func (g *generator) leaf(t typ) expr {
	found := g.variablesOf(t)
	if t == packedText && len(found) == 0 {
		words := g.leaf(text)
		return expr{words.operand(ofAtom) + `.split("` + g.oneOf(",", " ", "l") + `")`, ofAtom, words.loose}
	}
	if len(found) == 0 || !t.isContainer() && !t.isClass() && g.oneIn(3) {
		return g.literal(t)
	}
	return g.read(pick(g, found))
}

func (g *generator) read(v variable) expr {
	if v.member && g.oneIn(6) {
		return expr{"self." + v.name, ofAtom, v.loose}
	}
	return expr{v.name, ofAtom, v.loose || v.typ == variant}
}

// condition returns an expression that is tested for truth, which is usually a bool.
func (g *generator) condition(depth int) expr {
	if g.oneIn(5) {
		return g.expr(g.availableType(), depth)
	}
	return g.expr(boolean, depth)
}

func (g *generator) logic(depth int) expr {
	if g.oneIn(3) {
		left := g.condition(depth - 1)
		return expr{g.oneOf("not ", "!") + left.operand(ofNot), ofNot, left.loose}
	}
	return binary(g.logicOperand(depth-1), g.oneOf("and", "or", "and", "or", "&&", "||"), g.logicOperand(depth-1))
}

// logicOperand returns an operand of "and" or "or". Godot folds those only for bools and numbers, and refuses a
// constant of another type.
func (g *generator) logicOperand(depth int) expr {
	if len(g.variables) > 0 && !g.constant && g.oneIn(6) {
		if v := pick(g, g.variables); !v.constant {
			return g.read(v)
		}
	}
	return g.expr(pick(g, []typ{boolean, boolean, boolean, boolean, integer, float}), depth)
}

// assignable returns an expression for a place whose type is declared. It may be one that Godot converts.
func (g *generator) assignable(t typ, depth int) expr {
	switch sources := conversions[t]; {
	case t.isContainer() && (!g.available(t) || g.oneIn(3)):
		return g.containerLiteral(t, depth)
	case t.isClass() && (!g.available(t) || g.oneIn(3)):
		return g.construct(t, depth)
	case len(sources) > 0 && g.oneIn(8):
		if source := pick(g, sources); g.available(source) {
			return g.expr(source, depth)
		}
	}
	return g.expr(t, depth)
}

// chooseRule picks a group of forms by its weight, and then one of its forms with the given result.
func (g *generator) chooseRule(result typ) (rule, bool) {
	group := pick(g, groupsByWeight)
	choices := g.rules[ruleKey{group, result}]
	if group == ownGroup {
		choices = slices.Clone(choices)
		for _, r := range g.calls {
			if r.result == result {
				choices = append(choices, &r)
			}
		}
	}
	if len(choices) == 0 {
		return rule{}, false
	}
	return *pick(g, choices), true
}

func (g *generator) allows(r rule) bool {
	if g.constant && !r.folds || g.pure && r.impure || g.repeats*r.cost > maxCallCost || g.mechanic && r.modeOnly {
		return false
	}
	return !slices.ContainsFunc(r.holes, func(h hole) bool {
		return h.typ != "" && !h.assigned && !g.available(h.typ) || h.variable && len(g.variablesOf(h.typ)) == 0
	})
}

// apply fills the holes of a form.
func (g *generator) apply(r rule, depth int) expr {
	if r.source != "" {
		g.used[r.source] = true
	}
	g.cost += g.repeats * r.cost
	filled := make([]expr, len(r.holes))
	for i := range r.holes {
		filled[i] = g.fill(r, i, filled, depth)
	}
	if r.operator != "" {
		result := binary(filled[0], r.operator, filled[1])
		result.loose = result.loose || r.loose
		return result
	}
	result := expr{text: r.texts[0], precedence: r.precedence, loose: r.loose}
	for i, h := range r.holes {
		result.text += filled[i].operand(h.precedence) + r.texts[i+1]
		result.loose = result.loose || filled[i].loose
	}
	return result
}

// fill returns the expression for one hole of a form, given those before it.
func (g *generator) fill(r rule, index int, earlier []expr, depth int) expr {
	defer g.enter()()
	g.pure = g.pure || r.repeatsHole
	switch h := r.holes[index]; {
	case h.same > 0:
		return earlier[h.same-1]
	case h.domain != "":
		return g.domain(h.domain, depth)
	case h.assigned:
		return g.assignable(h.typ, depth-1)
	case h.variable:
		return g.leaf(h.typ)
	case h.typ.isClass() && slices.ContainsFunc(r.holes, func(h hole) bool { return h.assigned && h.typ.isContainer() }):
		// A literal gets the type of its parameter only if the receiver's class is known.
		return expr{g.expr(h.typ, depth-1).operand(ofOr) + " as " + h.typ.String(), ofCast, false}
	case h.key && !g.oneIn(3):
		return number(pick(g, g.usualKeys(h.typ)))
	case h.typ == float && h.precedence == ofCast && r.converts && g.oneIn(10):
		return g.expr(integer, depth-1)
	default:
		return g.expr(h.typ, depth-1)
	}
}

// domain returns an expression whose value lies within one of the sets that library.txt names.
func (g *generator) domain(set string, depth int) expr {
	call := func(function string, t typ) expr {
		return atom("Show." + function + "(" + g.expr(t, depth-1).text + ")")
	}
	switch set {
	case "word":
		return atom(g.quote(pick(g, words)))
	case "text":
		return g.literal(text)
	case "wildcard":
		return atom(g.quote(g.oneOf("", "*", "?", "*a*", "h*D", "*?5", "?*?", "file?", "*.s*p", "**l*e")))
	case "hexadecimal":
		return atom(g.quote(g.oneOf("", "ff", "0xFF", "-0x1f", "-A", "0X10", "7fffffffffffffff")))
	case "character":
		return atom(g.quote(g.oneOf("a", " ", "0", "é", "😀")))
	case "tame":
		return call("tame", float)
	case "unit2":
		return call("unit2", vector2)
	case "unit3":
		return call("unit3", vector3)
	case "small":
		return g.ranged(depth, -9, 9, "%", 10)
	case "index":
		return g.ranged(depth, -fixedSize, fixedSize-1, "%", fixedSize)
	case "bit":
		return g.ranged(depth, 0, 1, "&", 1)
	case "count":
		return g.ranged(depth, 0, 3, "&", 3)
	case "shift":
		return g.ranged(depth, 0, 63, "&", 63)
	case "natural":
		return g.ranged(depth, 0, 5000, "&", 1<<63-1)
	case "letter":
		return binary(g.ranged(depth, 0, 63, "&", 63), "+", number(g.oneOf("48", "1040")))
	case "divisor":
		divisor := binary(g.ranged(depth, 0, 9, "&", 255), "+", number("2"))
		if g.oneIn(3) {
			return expr{"-" + divisor.operand(ofSign), ofSign, divisor.loose}
		}
		return divisor
	case "unfolded":
		// Godot refuses to shift a negative constant or Variant, and does shift a negative int that it only meets
		// later.
		return atom("Show.opaque(" + g.expr(integer, depth-1).text + ")")
	}
	panic("library.txt names the unknown set " + set)
}

// ranged returns a literal between two bounds, or any int reduced by an operator.
func (g *generator) ranged(depth, least, most int, operator string, operand int64) expr {
	if g.oneIn(2) {
		return number(fmt.Sprint(g.between(least, most)))
	}
	return binary(g.expr(integer, depth-1), operator, number(fmt.Sprint(operand)))
}
