package game

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// A worldValue is something that each world has its own of: a table of rules, or what a function makes.
type worldValue struct {
	// table and defaults are set for rules.
	table    string
	defaults reflect.Value
	make     func(*Setup) (any, error)
}

// A Setup is a world that is being made.
type Setup struct {
	Rules *rules.Rules
	// These are not set yet for Traits.Variants.
	Level       *level.Level
	Declaration *decl.Game
	Workers     int

	game *sim.Game
}

// Value lets Value.Of read the game's rules, and the values that were declared earlier, from a Setup.
func (s *Setup) Value(index int) any { return s.game.Values[index] }

// A Value is something that is fixed for a match, and that each world has its own copy of.
type Value[T any] struct{ index int }

// Of returns the value in a *Step, a *Player, an *Entity, a *sim.World or a *Setup. Hooks must not change rules.
func (v Value[T]) Of(in interface{ Value(index int) any }) *T { return in.Value(v.index).(*T) }

// Rules declares numbers that a host can change in the rules file, under [game.NAME], and that the server sends to each
// client. T is a struct of bools, ints, floats, strings and geom.Vec3, and of slices of those. A field's key is its name
// in snake case, unless it has a tag toml. The tag range:"0,40" bounds a number, and count:"1,8" a list.
func Rules[T any](g *Game, name string, defaults T) Value[T] {
	return Value[T]{g.AddRules(name, defaults)}
}

// AddRules is Rules for a struct whose type is known only at run time. World.Value of the result points to one.
func (g *Game) AddRules(name string, defaults any) (index int) {
	g.change()
	t := reflect.TypeOf(defaults)
	if err := checkRules(name, t); err != nil {
		g.fail("%w", err)
		return 0
	}
	if slices.ContainsFunc(g.values, func(v worldValue) bool { return v.table == name }) {
		g.fail("the rules %q are declared twice", name)
	}
	for field := range textfile.WithKeys(t).Fields() {
		rule := decl.Rule{Table: name, Key: field.Tag.Get("toml"), Type: ruleType(field.Type), List: field.Type.Kind() == reflect.Slice}
		g.declaration.Rules = append(g.declaration.Rules, rule)
	}
	g.values = append(g.values, worldValue{table: name, defaults: reflect.ValueOf(defaults)})
	return len(g.values) - 1
}

// ruleType returns the type of a rule or of its entries, or zero if a rule cannot have it.
func ruleType(t reflect.Type) decl.Type {
	if t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	return map[reflect.Type]decl.Type{
		reflect.TypeFor[bool](): decl.Bool, reflect.TypeFor[int](): decl.Int64, reflect.TypeFor[string](): decl.Name,
		reflect.TypeFor[float32](): decl.Float64, reflect.TypeFor[float64](): decl.Float64, reflect.TypeFor[geom.Vec3](): decl.Vec3,
	}[t]
}

func checkRules(name string, t reflect.Type) error {
	if err := decl.CheckName("the rules", name); err != nil {
		return err
	}
	if t == nil || t.Kind() != reflect.Struct {
		return fmt.Errorf("the rules %q are of type %v, and must be a struct", name, t)
	}
	for field := range t.Fields() {
		switch {
		case !field.IsExported():
			return fmt.Errorf("the rule %s.%s must be exported", name, field.Name)
		case ruleType(field.Type) == 0:
			return fmt.Errorf("the rule %s.%s is of type %v; use bool, int, float32, float64, string or geom.Vec3, or a slice of one", name, field.Name, field.Type)
		}
	}
	return nil
}

// bindRules gives a world its values of the game's rules, and returns the rules with those filled in.
func (g *Game) bindRules(built *sim.Game, r rules.Rules) (rules.Rules, error) {
	built.Values = make([]any, len(g.values))
	var tables []rules.Table
	for i, v := range g.values {
		if v.make != nil {
			continue
		}
		value := reflect.New(v.defaults.Type())
		value.Elem().Set(v.defaults)
		built.Values[i] = value.Interface()
		tables = append(tables, rules.Table{Name: v.table, Value: value.Convert(reflect.PointerTo(textfile.WithKeys(v.defaults.Type()))).Interface()})
	}
	r, err := r.Bind(tables)
	if err == nil {
		err = r.Validate()
	}
	if err != nil {
		return r, fmt.Errorf("rules: %w", err)
	}
	return r, nil
}

// PerWorld declares a value that a function makes for each world, such as a table that follows from the map, or scratch
// space for each worker. Its error keeps the map from being played. The value is not rolled back, so no result of a hook
// may depend on what an earlier call left in it.
func PerWorld[T any](g *Game, build func(*Setup) (*T, error)) Value[T] {
	g.change()
	g.values = append(g.values, worldValue{make: func(s *Setup) (any, error) { return build(s) }})
	return Value[T]{len(g.values) - 1}
}

func (g *Game) makeValues(built *sim.Game, setup *Setup) (err error) {
	for i, v := range g.values {
		if v.make == nil {
			continue
		}
		built.Values[i], err = v.make(setup)
		if err != nil {
			return err
		}
	}
	return nil
}
