package scripted

import (
	"fmt"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// A constant name in a script, such as a button's, is compiled as an index into Game.references. What it stands for is
// filled in when every mechanic has been declared, so the scripts can name one another's things in any order.

// The tables of names. Those of variables are made by variableTable.
const (
	buttonTable     = "button"
	axisTable       = "axis"
	kindTable       = "kind of entity"
	ruleTable       = "rule"
	weaponRuleTable = "rule of a weapon"
)

// A reference is a name, and what it stands for in its table.
type reference struct {
	table, name string
	// file is the mechanic or the mode that has it.
	file string
	// optional says that the script's constant OPTIONAL lists it, and missing that the game then lacks it.
	optional, missing bool

	button sim.Buttons
	axis   int
	// kind is set for a kind, and for a variable of an entity.
	kind  sim.EntityKind
	field decl.Field
	// rule is the index of a field of rules.Rules or of rules.Weapon.
	rule []int
}

// referenceOf returns the reference that a call's first argument, which has a Lookup, stands for.
func referenceOf(c *script.Call) *reference {
	return &hostOf(c).Scripts().references[c.Int(0)]
}

// LookUpNothing is the Lookup for a script that is compiled by itself, with no game to find names in.
func LookUpNothing(*script.Script, string, string) (int64, error) { return 0, nil }

func (c *compilation) deferLookup(file string) func(*script.Script, string, string) (int64, error) {
	known := map[[2]string]int{}
	return func(s *script.Script, table, name string) (int64, error) {
		key := [2]string{table, name}
		if _, found := known[key]; !found {
			known[key] = len(c.references)
			c.references = append(c.references, reference{table: table, name: name, file: file, optional: isOptional(s, name)})
		}
		return int64(known[key]), nil
	}
}

// isOptional reports whether a script's constant OPTIONAL lists a variable.
func isOptional(s *script.Script, name string) bool {
	list, found := s.Constant("OPTIONAL")
	return found && list.Kind().IsList() && slices.ContainsFunc(list.Items(), func(item script.Value) bool {
		return item.Kind().IsText() && item.Text() == name
	})
}

func (c *compilation) resolveReferences() {
	var failed []string
	for i := range c.references {
		r := &c.references[i]
		if !slices.Contains(failed, r.file) && c.resolve(r) != nil {
			failed = append(failed, r.file)
		}
	}
	// Compiling such a script again puts each error at its line.
	for _, file := range failed {
		problems := 0
		_, err := script.Compile(script.Options{Project: c.project, Main: file, Lookup: func(s *script.Script, table, name string) (int64, error) {
			const mostProblems = 100
			if problems == mostProblems {
				return 0, nil
			}
			err := c.resolve(&reference{table: table, name: name, optional: isOptional(s, name)})
			if err != nil {
				problems++
			}
			return 0, err
		}})
		c.report(err)
	}
}

func (c *compilation) resolve(r *reference) error {
	d := c.Game.Game.Declaration()
	var names []string
	switch r.table {
	case buttonTable:
		names = decl.EngineButtons()
		for _, button := range d.Buttons {
			names = append(names, button.Name)
		}
	case axisTable:
		for _, axis := range d.Axes {
			names = append(names, axis.Name)
		}
	case kindTable:
		for _, kind := range d.Kinds {
			names = append(names, kind.Name)
		}
	case ruleTable, weaponRuleTable:
		return resolveRule(r)
	default:
		return resolveVariable(d, r)
	}
	at := slices.Index(names, r.name)
	if at < 0 || r.name == "" {
		hint := script.Suggest(r.name, names)
		if short, _ := strings.CutPrefix(r.name, "salient_"); slices.Contains(names, short) {
			hint = fmt.Sprintf("; write &%q, without the salient_ of its action", short)
		} else if hint == "" {
			hint = map[string]string{
				buttonTable: "; add it to the mechanic's const BUTTONS, or use one of " + strings.Join(decl.EngineButtons(), ", "),
				axisTable:   "; add it to the mechanic's const AXES",
				kindTable:   "; add a file of that name that extends " + entityMechanic,
			}[r.table]
		}
		return fmt.Errorf("the game has no %s %.64q%s", r.table, r.name, hint)
	}
	r.button, r.axis = 1<<at, at
	r.kind = sim.EntityKind(at)
	return nil
}

// The holders of variables.
const (
	playerHolder = "player"
	entityHolder = "entity"
	matchHolder  = "match"
)

func variableTable(holder, typeName string) string { return holder + "'s " + typeName + " variable" }

// typeNameOf returns the type with which a script reads a field, or "".
func typeNameOf(f *decl.Field) string {
	switch {
	case f.Length > 0 || f.Group == ownGroup || f.Name == triggerField:
		return ""
	case f.Type == decl.Bool:
		return "bool"
	case f.Type >= decl.Int8 && f.Type <= decl.Int64:
		return "int"
	case f.Type == decl.Float32 || f.Type == decl.Float64:
		return "float"
	case f.Type == decl.Vec3:
		return "Vector3"
	}
	return ""
}

func resolveVariable(d *decl.Game, r *reference) error {
	holder, _, _ := strings.Cut(r.table, "'")
	var all []reference
	add := func(prefix string, kind int, layout *decl.Layout) {
		for _, field := range layout.Fields {
			all = append(all, reference{name: prefix + field.Path(), kind: sim.EntityKind(kind), field: field})
		}
	}
	switch holder {
	case playerHolder:
		add("", 0, &d.Player)
	case matchHolder:
		add("", 0, &d.Match)
	default:
		for kind := range d.Kinds {
			add(d.Kinds[kind].Name+".", kind, &d.Kinds[kind].State)
		}
	}
	at := slices.IndexFunc(all, func(other reference) bool { return other.name == r.name })
	if at < 0 && r.optional {
		r.missing = true
		return nil
	}
	if at < 0 {
		var names []string
		for _, other := range all {
			names = append(names, other.name)
		}
		hint := script.Suggest(r.name, names)
		if hint == "" {
			hint = `; write the mechanic's name and the variable's, as in &"grapple.hooked", or list it in the constant OPTIONAL`
		}
		return fmt.Errorf("the %s has no variable %.130q%s", holder, r.name, hint)
	}
	switch typeName := typeNameOf(&all[at].field); {
	case typeName == "":
		return fmt.Errorf("only its own mechanic can use %s; others can use a bool, an int, a float or a Vector3", r.name)
	case variableTable(holder, typeName) != r.table:
		return fmt.Errorf("%s is of type %s; use the function that ends in _%s", r.name, typeName, strings.ToLower(typeName))
	}
	r.kind, r.field = all[at].kind, all[at].field
	return nil
}
