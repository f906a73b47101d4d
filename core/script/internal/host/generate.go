package host

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/salient-net/salient/core/script/internal/vm"
)

// FileName returns the name of the class's generated file.
func (b *Bound) FileName() string {
	var name strings.Builder
	previous := ' '
	for _, r := range b.Name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			name.WriteByte('_')
		}
		name.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return name.String() + ".gd"
}

// Source returns the class as GDScript, with its docs and empty bodies, for Godot's editor to complete and check with.
func (b *Bound) Source() string {
	var g generator
	extends := "RefCounted"
	if b.IsBase() {
		extends = "Node"
	}
	g.line("# Generated from the declarations that Salient's compiler uses. Do not edit.")
	g.line(`@warning_ignore_start("unused_parameter", "shadowed_variable")`)
	g.line("class_name %s\nextends %s", b.Name, cmp.Or(b.Extends, extends))
	g.doc(b.Doc)
	for _, enum := range b.Enums {
		g.line("")
		g.doc(enum.Doc)
		g.line("enum %s { %s }", enum.Name, strings.Join(enum.Values, ", "))
	}
	for _, constant := range b.Constants {
		v := *b.Find(constant.Name).Constant
		g.line("")
		g.doc(constant.Doc)
		g.line("const %s: %s = %s", constant.Name, v.Type(), literal(v, ""))
	}
	for _, p := range b.Properties {
		access := "Read-only."
		if p.Set != nil {
			access = only(p.SetOnly, "set")
		}
		g.line("")
		g.doc(p.Doc, only(p.Only, "use"), access)
		g.line("var %s: %s", p.Name, p.Type)
	}
	for _, hook := range b.Hooks {
		g.function(Method{Name: hook.Name, Doc: hook.Doc, Params: hook.Params, Result: hook.Result}, b.Find(hook.Name).Hook)
	}
	for _, method := range b.Methods {
		g.function(method, b.Find(method.Name).Call)
	}
	return b.qualifyEnums(g.String())
}

// qualifyEnums puts the class's name before its own enums where they are types. Godot would otherwise take a game's
// global class of the same name for them.
func (b *Bound) qualifyEnums(source string) string {
	for _, enum := range b.Enums {
		asType := regexp.MustCompile(`(\w:|->| as) ` + enum.Name + `\b`)
		source = asType.ReplaceAllString(source, "$1 "+b.Name+"."+enum.Name)
	}
	return source
}

func only(dialect Role, verb string) string {
	if dialect == 0 {
		return ""
	}
	return fmt.Sprintf("Only a %s can %s it.", dialect, verb)
}

type generator struct{ strings.Builder }

func (g *generator) line(format string, values ...any) { fmt.Fprintf(g, format+"\n", values...) }

// doc writes sentences as a ## comment, wrapped at 120 columns. It keeps their own line breaks.
func (g *generator) doc(sentences ...string) {
	const width = 120
	for paragraph := range strings.Lines(strings.TrimSpace(strings.Join(sentences, " "))) {
		line := "##"
		for word := range strings.FieldsSeq(paragraph) {
			if len(line)+1+len(word) > width {
				g.line("%s", line)
				line = "##"
			}
			line += " " + word
		}
		g.line("%s", line)
	}
}

func (g *generator) function(method Method, signature *vm.Builtin) {
	g.line("\n")
	g.doc(method.Doc, only(method.Only, "call"))
	g.line("%s:", header(method))
	switch t := signature.Result; {
	case t.Kind == vm.Void:
		g.line("\tpass")
	case t.Kind.IsNullable() || t.Kind == vm.Variant:
		g.line("\treturn null")
	case t.Enum != nil:
		g.line("\treturn 0 as %s", method.Result)
	case t.Kind == vm.Array:
		g.line("\treturn []")
	default:
		g.line("\treturn %s()", t.Name)
	}
}

// header returns a function's first line, without its colon.
func header(method Method) string {
	var params []string
	for _, param := range method.Params {
		text := param.Name + ": " + param.Type
		if v, err := ValueOf(param.Default); err == nil {
			text += " = " + literal(v, param.Type)
		}
		params = append(params, text)
	}
	if method.Variadic {
		// Godot 4.4 has no rest parameters.
		for i := range 8 {
			params = append(params, fmt.Sprintf(`value_%d: Variant = ""`, i+1))
		}
	}
	return fmt.Sprintf("func %s(%s) -> %s", method.Name, strings.Join(params, ", "), cmp.Or(method.Result, "void"))
}

// literal returns a value as GDScript, for a variable whose type has a name, or "".
func literal(v vm.Value, typeName string) string {
	var parts []string
	switch kind := v.Kind(); {
	case kind == vm.Bool:
		return strconv.FormatBool(v.Bool())
	case kind == vm.Int && typeName != "" && vm.Named(typeName) == nil:
		return fmt.Sprintf("%d as %s", v.Int(), typeName)
	case kind == vm.Int:
		return strconv.FormatInt(v.Int(), 10)
	case kind == vm.Float:
		return floatLiteral(v.Float(), 64)
	case kind == vm.StringName || kind == vm.String && typeName == "StringName":
		return "&" + strconv.Quote(v.Text())
	case kind == vm.String:
		return strconv.Quote(v.Text())
	case kind.IsList():
		for _, item := range v.Items() {
			parts = append(parts, literal(item, ""))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case kind == vm.Vector2 || kind == vm.Vector3:
		for i := range kind.Parts() {
			parts = append(parts, floatLiteral(v.Part(i).Float(), 32))
		}
		return v.Type().Name + "(" + strings.Join(parts, ", ") + ")"
	}
	return "null"
}

func floatLiteral(x float64, bits int) string {
	text := strconv.FormatFloat(x, 'g', -1, bits)
	switch {
	case math.IsInf(x, 0) || math.IsNaN(x):
		return strings.ToUpper(strings.TrimPrefix(text, "+"))
	case !strings.ContainsAny(text, ".e"):
		return text + ".0"
	}
	return text
}
