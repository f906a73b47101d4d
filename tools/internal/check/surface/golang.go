package surface

import (
	"fmt"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/salient-net/salient/tools/internal/check/gosource"
)

// unstable is the phrase by which a package's comment opts out of the public API. It is needed because only an
// internal folder at the module's root could be imported by core, server, gdext and tools alike.
const unstable = "Its API is not stable"

// Go lists the exported names of each package that another module can import, unless the package
// says that it is not stable. A type of the module that those names mention is listed wherever it is.
func Go(packages []*gosource.Package) []string {
	l := goLister{own: map[string]bool{}, seen: map[string]bool{}, aliases: map[string]string{}}
	for _, p := range packages {
		l.own[p.Types.Path()] = true
	}
	for _, p := range packages {
		if isStable(p) {
			for _, name := range p.Types.Scope().Names() {
				l.object(p.Types.Scope().Lookup(name))
			}
		}
	}
	// Users know a private type by its public alias, so it may move.
	qualified := regexp.MustCompile(`\w+\.\w+`)
	for i, line := range l.lines {
		l.lines[i] = qualified.ReplaceAllStringFunc(line, func(name string) string {
			if alias, ok := l.aliases[name]; ok {
				return alias
			}
			return name
		})
	}
	return l.lines
}

func isStable(p *gosource.Package) bool {
	for _, file := range p.Files {
		if strings.Contains(strings.Join(strings.Fields(file.Doc.Text()), " "), unstable) {
			return false
		}
	}
	return p.Types.Name() != "main" && !isInternal(p.Folder)
}

func isInternal(path string) bool { return slices.Contains(strings.Split(path, "/"), "internal") }

type goLister struct {
	// own and seen are keyed by import path, because an imported package is a different object from the same
	// package checked from source.
	own, seen map[string]bool
	aliases   map[string]string
	lines     []string
}

func (l *goLister) add(format string, args ...any) {
	l.lines = append(l.lines, fmt.Sprintf(format, args...))
}

func nameOf(o types.Object) string { return o.Pkg().Name() + "." + o.Name() }

func (l *goLister) object(o types.Object) {
	if !o.Exported() {
		return
	}
	switch o := o.(type) {
	case *types.Const:
		l.add("%s: const %s", nameOf(o), l.text(o.Type()))
	case *types.Var:
		l.add("%s: var %s", nameOf(o), l.text(o.Type()))
	case *types.Func:
		l.add("%s: %s", nameOf(o), l.text(o.Type()))
	case *types.TypeName:
		target, isNamed := types.Unalias(o.Type()).(*types.Named)
		switch {
		case !o.IsAlias():
			l.named(target)
		case isNamed && target.TypeArgs() == nil && l.owns(target):
			l.aliases[nameOf(target.Obj())] = nameOf(o)
			l.named(target)
		default:
			l.add("%s: type = %s", nameOf(o), l.text(types.Unalias(o.Type())))
		}
	}
}

func (l *goLister) owns(t *types.Named) bool {
	return t.Obj().Pkg() != nil && l.own[t.Obj().Pkg().Path()]
}

func (l *goLister) named(t *types.Named) {
	t = t.Origin()
	if l.seen[t.String()] || !l.owns(t) {
		return
	}
	l.seen[t.String()] = true
	name := nameOf(t.Obj())
	switch under := t.Underlying().(type) {
	case *types.Struct:
		l.add("%s: type%s struct", name, l.typeParameters(t.TypeParams()))
		l.fields(name, under)
	default:
		// An interface is one line, since a further method breaks those who implement it.
		l.add("%s: type%s %s", name, l.typeParameters(t.TypeParams()), l.text(under))
	}
	scope := t.Obj().Pkg().Scope()
	for _, other := range scope.Names() {
		if value, ok := scope.Lookup(other).(*types.Const); ok && value.Type() == t && !isInternal(t.Obj().Pkg().Path()) {
			l.object(value)
		}
	}
	byValue := types.NewMethodSet(t)
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if f := method.Obj(); f.Exported() {
			receiver := "method"
			if byValue.Lookup(f.Pkg(), f.Name()) == nil {
				receiver = "pointer's method"
			}
			l.add("%s.%s: %s %s", name, f.Name(), receiver, l.text(f.Type()))
		}
	}
}

func (l *goLister) fields(name string, s *types.Struct) {
	for i := range s.NumFields() {
		f := s.Field(i)
		if !f.Exported() {
			continue
		}
		l.add("%s.%s: field %s", name, f.Name(), l.text(f.Type()))
		if f.Embedded() {
			l.add("%s.%s: embedded", name, f.Name())
		}
		for _, format := range []string{"json", "toml"} {
			if key := keyOf(s.Tag(i), format); key != "" {
				l.add("%s.%s: %s key %s", name, f.Name(), format, key)
			}
		}
	}
}

func keyOf(tag, format string) string {
	key, _, _ := strings.Cut(reflect.StructTag(tag).Get(format), ",")
	return strings.TrimPrefix(key, "-")
}

// text writes a type without the names of parameters, and lists the module's types that it mentions.
func (l *goLister) text(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		l.named(t)
	case *types.Pointer:
		return "*" + l.text(t.Elem())
	case *types.Slice:
		return "[]" + l.text(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), l.text(t.Elem()))
	case *types.Map:
		return "map[" + l.text(t.Key()) + "]" + l.text(t.Elem())
	case *types.Chan:
		l.text(t.Elem())
	case *types.Signature:
		parameters := l.tuple(t.Params())
		if last := len(parameters) - 1; t.Variadic() {
			parameters[last] = "..." + strings.TrimPrefix(parameters[last], "[]")
		}
		results := strings.Join(l.tuple(t.Results()), ", ")
		if t.Results().Len() > 1 {
			results = "(" + results + ")"
		}
		return strings.TrimSpace(fmt.Sprintf("func%s(%s) %s", l.typeParameters(t.TypeParams()), strings.Join(parameters, ", "), results))
	case *types.Interface:
		if t.IsMethodSet() && t.NumMethods() > 0 {
			var methods []string
			for method := range t.Methods() {
				methods = append(methods, method.Name()+strings.TrimPrefix(l.text(method.Type()), "func"))
			}
			return "interface{" + strings.Join(methods, "; ") + "}"
		}
	}
	return types.TypeString(types.Unalias(t), (*types.Package).Name)
}

func (l *goLister) tuple(t *types.Tuple) (texts []string) {
	for v := range t.Variables() {
		texts = append(texts, l.text(v.Type()))
	}
	return texts
}

func (l *goLister) typeParameters(list *types.TypeParamList) string {
	var texts []string
	for p := range list.TypeParams() {
		texts = append(texts, p.String()+" "+l.text(p.Constraint()))
	}
	if texts == nil {
		return ""
	}
	return "[" + strings.Join(texts, ", ") + "]"
}
