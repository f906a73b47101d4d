package generate

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

var (
	enumValues = []string{"Kind.IDLE", "Kind.WALK", "Kind.RUN", "Kind.FALL"}

	edgeInts = []string{
		"9223372036854775807", "-9223372036854775807", "(-9223372036854775807 - 1)", "4611686018427387904", "2147483647",
		"2147483648", "-2147483648", "-2147483649", "4294967295", "4294967296", "9007199254740993", "-9007199254740993",
		"16777217", "255", "256", "65535", "63", "64", "1_000_000", "0xFF", "0x7fff_ffff", "0b1011", "-0x10", "007", "+5",
	}
	edgeFloats = []string{
		"0.0", "-0.0", "INF", "-INF", "NAN", "PI", "TAU", "0.5", "-0.5", "1.5", "2.5", "-2.5", "0.49999999999999994",
		"1e308", "-1e308", "1e-300", "3.5e38", "1e-39", "1e-45", "9007199254740992.0", "9.223372036854775807e18", "-1e19",
		"2147483648.0", "16777217.0", "4503599627370497.5", "0.1", "0.00001", "0.000009", "1e15", "1e16", "1e21", "123456789.125",
		".25", "3.", "1_0.2_5", "1E3", "2e+2", "0.30000000000000004", "0.999999999999999",
	}
	words = []string{
		"a", "b", "A", "ab", " ", ",", "l", "lo", "-", "0", "é", "rifle", "Rifle", "_", ".", "/",
	}
	texts = []string{
		"", "", "hello world", "Hello, World", "  padded\\t ", "a,b,,c,", "snake_case_name", "camelCaseName2D", "HTTPServer 3x",
		"42", "-17", "+5", "3.75", "-0.5e2", "1e", "12abc", "0x1F", "0b101", "1 2", "99999999999", ".5", "-", "007", "+5", "1_000",
		"größe ÄÖÜ ß", "Привет", "日本語", "😀 ok", "İıǅ", "line\\nbreak", "tab\\there", "quote\\\"s", "it\\'s", "back\\\\slash",
		"\\u00e9\\U01F600", "100%", "{0} and {1}", "res://maps/valley.smap", "aaa", "abab", "file10", "file9", "#", "true",
	}
	vectorConstants = map[typ][]string{
		vector2:  {"ZERO", "ONE", "INF", "LEFT", "RIGHT", "UP", "DOWN"},
		vector3:  {"ZERO", "ONE", "INF", "LEFT", "RIGHT", "UP", "DOWN", "FORWARD", "BACK"},
		vector2i: {"ZERO", "ONE", "MIN", "MAX", "LEFT", "RIGHT", "UP", "DOWN"},
		vector3i: {"ZERO", "ONE", "MIN", "MAX", "LEFT", "RIGHT", "UP", "DOWN", "FORWARD", "BACK"},
	}
)

// literal returns a constant of a value type.
func (g *generator) literal(t typ) expr {
	switch t {
	case boolean:
		return atom(g.oneOf("true", "false"))
	case integer:
		return number(g.intLiteral())
	case float:
		return number(g.floatLiteral())
	case text:
		return atom(g.quote(g.textContent()))
	case name:
		return atom(`&"` + g.textContent() + `"`)
	case enumeration:
		return atom(pick(g, enumValues))
	case variant:
		return expr{g.oneOf("null", g.literal(g.valueType()).text, pick(g, g.usualKeys(variant))), ofSign, true}
	default:
		return g.vectorLiteral(t)
	}
}

func (g *generator) vectorLiteral(t typ) expr {
	if g.oneIn(5) {
		return atom(t.String() + "." + pick(g, vectorConstants[t]))
	}
	names, part := t.components()
	var parts []string
	for range names {
		parts = append(parts, g.literal(part).text)
	}
	return atom(t.String() + "(" + commas(parts) + ")")
}

// number gives a literal the precedence of a sign. That puts it in brackets before a dot.
func number(digits string) expr { return expr{text: digits, precedence: ofSign} }

func (g *generator) intLiteral() string {
	switch g.random.IntN(10) {
	case 0:
		return pick(g, edgeInts)
	case 1:
		return fmt.Sprint(int64(g.random.Uint64()) >> g.between(1, 60))
	case 2, 3:
		return fmt.Sprint(g.between(-200, 1000))
	default:
		return fmt.Sprint(g.between(-4, 9))
	}
}

func (g *generator) floatLiteral() string {
	switch g.random.IntN(12) {
	case 0, 1:
		return pick(g, edgeFloats)
	case 2:
		return strconv.FormatFloat(g.random.NormFloat64()*math.Pow10(g.between(-30, 30)), 'e', g.between(0, 20), 64)
	case 3, 4:
		return strconv.FormatFloat(g.random.NormFloat64()*100, 'f', g.between(1, 22), 64)
	case 5, 6, 7:
		return fmt.Sprintf("%.2f", float64(g.between(-12, 20))/4)
	default:
		return strconv.FormatFloat(g.random.NormFloat64()*3, 'f', g.between(1, 4), 64)
	}
}

func (g *generator) textContent() string {
	if g.oneIn(3) {
		return pick(g, words)
	}
	return pick(g, texts)
}

// quote writes a string literal in any of the ways that GDScript has.
func (g *generator) quote(content string) string {
	mark := g.oneOf(`"`, `"`, `"`, `"`, `'`, `"""`)
	if g.oneIn(12) {
		return "r" + mark + content + mark
	}
	return mark + content + mark
}

// containerLiteral returns a literal that gets its type from where it is assigned or passed.
func (g *generator) containerLiteral(t typ, depth int) expr {
	key, element := t.parts()
	size := fixedSize
	if !t.isFixed() {
		size = g.between(0, 5)
	}
	var items []string
	for _, k := range g.distinctKeys(key, size, t.isDictionary()) {
		item := g.assignable(element, min(depth, 1)).text
		if t.isDictionary() {
			item = k + ": " + item
		}
		items = append(items, item)
	}
	inside := commas(items)
	if len(items) > 0 && g.oneIn(6) {
		inside += "," + softBreak
	}
	if t.isDictionary() {
		return atom("{" + inside + "}")
	}
	return atom("[" + inside + "]")
}

// distinctKeys returns at most size keys, or that many blanks if it is not for a dictionary. Godot refuses a literal
// that has one constant key twice.
func (g *generator) distinctKeys(key typ, size int, dictionary bool) []string {
	if !dictionary {
		return make([]string, size)
	}
	keys := g.usualKeys(key)
	g.random.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	return keys[:min(size, len(keys))]
}

// usualKeys returns a few different values, so that look-ups often find what was stored.
func (g *generator) usualKeys(key typ) []string {
	return strings.Split(map[typ]string{
		boolean:     "true; false",
		variant:     `1; 1.0; true; null; "a"; &"b"; Vector2i.UP; Vector2.UP`,
		integer:     "0; 1; 2; -1; 4294967296",
		float:       "0.0; 1.0; 0.1; INF; NAN",
		text:        `""; "a"; "A"; "é"; "rifle"`,
		name:        `&""; &"a"; &"A"; &"é"; &"rifle"`,
		enumeration: strings.Join(enumValues, "; "),
		vector2:     "Vector2.ZERO; Vector2.UP; Vector2(0.1, 2)",
		vector2i:    "Vector2i.ZERO; Vector2i.UP; Vector2i(-1, 0)",
	}[key], "; ")
}

// format returns a string with random specifiers, the operator %, and arguments that suit them.
func (g *generator) format(depth int) expr {
	var pattern string
	var arguments []string
	result := expr{precedence: ofProduct, loose: true}
	for range g.between(1, 3) {
		verb := g.oneOf("s", "s", "d", "d", "f", "f", "x", "X", "o", "v", "c")
		flags := g.oneOf("", "", "", "+", "-", "0", "+0") + g.oneOf("", "", "3", "8")
		argument := g.expr(g.valueType(), depth-1)
		switch verb {
		case "d":
			argument = g.expr(pick(g, []typ{integer, integer, float}), depth-1)
		case "x", "X", "o":
			argument = g.expr(integer, depth-1)
		case "c":
			argument = g.domain("letter", depth)
		case "f":
			// The sign that Godot shows for NaN depends on the processor, so that is refused.
			argument = atom("Show.not_nan(" + g.expr(float, depth-1).text + ")")
			if g.oneIn(4) {
				argument = g.expr(integer, depth-1)
			}
			flags += g.oneOf("", ".0", ".1", ".2", ".10")
		case "v":
			argument = g.expr(pick(g, []typ{vector2, vector3, vector2i}), depth-1)
			flags += g.oneOf("", ".0", ".2")
		}
		pattern += g.oneOf("", " ", "é", "%%", "n=") + "%" + flags + verb
		arguments = append(arguments, argument.text)
	}
	result.text = `"` + pattern + `" % [` + commas(arguments) + "]"
	if len(arguments) == 1 && g.oneIn(2) {
		result.text = `"` + pattern + `" % (` + arguments[0] + ")"
	}
	return result
}
