package script_test

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/script"
)

// This file is a small host, which stands in for the simulation.

const (
	jumpButton = 1 << iota
	grappleButton
)

type player struct {
	position, velocity   geom.Vec3
	onFloor              bool
	pressed, justPressed int64
	weapon               string
	weapons              []string
}

type world struct {
	// players[0] is not used, since the id 0 is null.
	players [4]player
	said    []string
	winner  uint32
}

func worldOf(c *script.Call) *world { return c.Context().(*world) }

func playerOf(c *script.Call) *player {
	w := worldOf(c)
	if c.Self() >= uint32(len(w.players)) {
		c.Fail("this player has left")
	}
	return &w.players[c.Self()]
}

var (
	buttonParam = []script.Param{{Name: "button", Type: "StringName", Lookup: "button"}}
	playerParam = script.Param{Name: "player", Type: "SalientPlayer"}
)

var playerClass = script.Class{
	Name: "SalientPlayer", Doc: "One player.", Role: script.HandleClass,
	Enums: []script.Enum{{Name: "Stance", Doc: "How a player stands.", Values: []string{"STAND", "CROUCH"}}},
	Properties: []script.Property{
		{Name: "id", Type: "int", Get: func(c *script.Call) { c.Return(script.Int(int64(c.Self()))) }},
		{Name: "stance", Type: "Stance", Get: func(c *script.Call) { c.Return(script.Int(1)) }},
		{Name: "on_floor", Type: "bool", Get: func(c *script.Call) { c.Return(script.Bool(playerOf(c).onFloor)) }},
		{Name: "weapon", Type: "StringName", Get: func(c *script.Call) { c.ReturnText(playerOf(c).weapon) }},
		{Name: "position", Type: "Vector3", Get: func(c *script.Call) { c.Return(script.Vector3(playerOf(c).position)) }},
		{Name: "eye_position", Type: "Vector3", Get: func(c *script.Call) {
			c.Return(script.Vector3(playerOf(c).position.Add(geom.V(0, 2, 0))))
		}},
		{Name: "aim_direction", Type: "Vector3", Get: func(c *script.Call) { c.Return(script.Vector3(geom.V(0, 0, -1))) }},
		{
			Name: "velocity", Type: "Vector3", Doc: "In metres a second.", SetOnly: script.Mechanic,
			Get: func(c *script.Call) { c.Return(script.Vector3(playerOf(c).velocity)) },
			Set: func(c *script.Call) { playerOf(c).velocity = c.Vec3(0) },
		},
		{Name: "player_name", Type: "String", Only: script.Mode, Get: func(c *script.Call) {
			c.ReturnText(fmt.Sprint("player ", c.Self()))
		}},
	},
	Methods: []script.Method{
		{Name: "is_pressed", Params: buttonParam, Result: "bool", Func: func(c *script.Call) {
			c.Return(script.Bool(playerOf(c).pressed&c.Int(0) != 0))
		}},
		{Name: "just_pressed", Params: buttonParam, Result: "bool", Func: func(c *script.Call) {
			c.Return(script.Bool(playerOf(c).justPressed&c.Int(0) != 0))
		}},
		{Name: "set_weapons", Params: []script.Param{{Name: "weapons", Type: "Array[StringName]"}}, Only: script.Mode,
			Func: func(c *script.Call) {
				p := playerOf(c)
				p.weapons = nil
				for _, weapon := range c.Arg(0).Items() {
					p.weapons = append(p.weapons, weapon.Text())
				}
			}},
	},
}

var hitClass = script.Class{
	Name: "SalientHit", Role: script.StructClass,
	Properties: []script.Property{{Name: "found", Type: "bool"}, {Name: "position", Type: "Vector3"}},
}

var playersNear = script.Method{
	Name: "players_near", Doc: "Returns the other players within a distance.", Result: "Array[SalientPlayer]",
	Params: []script.Param{playerParam, {Name: "distance", Type: "float", Default: 3}},
	Func: func(c *script.Call) {
		players := &worldOf(c).players
		for id := uint32(1); id < uint32(len(players)); id++ {
			away := players[id].position.Sub(players[c.Handle(0)%4].position).Length()
			if id != c.Handle(0) && float64(away) <= c.Float(1) {
				c.Append(script.Handle(id))
			}
		}
	},
}

var mechanicClass = script.Class{
	Name: "SalientMechanic", Role: script.Mechanic,
	Constants: []script.Constant{{Name: "TICK_RATE", Value: 60}},
	Hooks:     []script.Hook{{Name: "_before_move", Params: []script.Param{playerParam, {Name: "delta", Type: "float"}}}},
	Methods: []script.Method{playersNear, {
		Name: "raycast", Result: "SalientHit", Steps: 200,
		Params: []script.Param{{Name: "from", Type: "Vector3"}, {Name: "motion", Type: "Vector3"}},
		Func: func(c *script.Call) {
			// There is one wall, 10 m ahead.
			c.Append(script.Bool(c.Vec3(1).Z <= -10))
			c.Append(script.Vector3(c.Vec3(0).Add(geom.V(0, 0, -10))))
		},
	}},
}

var modeClass = script.Class{
	Name: "SalientMode", Role: script.Mode,
	Hooks: []script.Hook{
		{Name: "_on_spawned", Params: []script.Param{playerParam}},
		{Name: "_on_killed", Params: []script.Param{
			{Name: "victim", Type: "SalientPlayer"}, {Name: "attacker", Type: "SalientPlayer"}, {Name: "weapon", Type: "StringName"},
		}},
	},
	Methods: []script.Method{
		playersNear,
		{Name: "say", Variadic: true, Func: func(c *script.Call) { worldOf(c).said = append(worldOf(c).said, c.Join(0)) }},
		{Name: "end_match", Params: []script.Param{playerParam}, Func: func(c *script.Call) { worldOf(c).winner = c.Handle(0) }},
	},
}

var api = func() *script.API {
	api, err := script.NewAPI(playerClass, hitClass, mechanicClass, modeClass)
	if err != nil {
		panic(err)
	}
	return api
}()

// lookUpButton numbers the buttons: jump, and then the script's own.
func lookUpButton(s *script.Script, _, name string) (int64, error) {
	buttons := []string{"jump"}
	if own, ok := s.Constant("BUTTONS"); ok && own.Type().Name == "Array[StringName]" {
		for _, button := range own.Items() {
			buttons = append(buttons, button.Text())
		}
	}
	if i := slices.Index(buttons, name); i >= 0 {
		return 1 << i, nil
	}
	return 0, fmt.Errorf("there is no button %q%s", name, script.Suggest(name, buttons))
}

// compile takes the source of main.gd, and then the paths and sources of other files in turn.
func compile(source string, others ...string) (*script.Script, error) {
	files := []script.File{{Path: "main.gd", Source: []byte(source)}}
	for pair := range slices.Chunk(others, 2) {
		files = append(files, script.File{Path: pair[0], Source: []byte(pair[1])})
	}
	return script.Compile(script.Options{API: api, Files: files, Lookup: lookUpButton, Names: []string{"rifle"}})
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mustCompile(t testing.TB, source string, others ...string) *script.Script {
	t.Helper()
	s, err := compile(source, others...)
	check(t, err)
	return s
}

func newInstance(t testing.TB, s *script.Script, m *script.Machine) *script.Instance {
	t.Helper()
	in, err := s.NewInstance(m)
	check(t, err)
	return in
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	check(t, err)
	return string(content)
}

// sample returns one of the scripts with which the whole of Salient is tested.
func sample(t testing.TB, name string) string {
	folder := "game/"
	if name == "gun_game" {
		folder = "modes/"
	}
	return readFile(t, "../game/scripted/scriptedtest/"+folder+name+".gd")
}

// A loaded is a script on a machine, in a world of its own.
type loaded struct {
	*script.Script
	world    *world
	machine  *script.Machine
	instance *script.Instance
	move     *script.Function
	state    []uint32
}

func load(t testing.TB, limits script.Limits, source string, others ...string) *loaded {
	t.Helper()
	l := &loaded{Script: mustCompile(t, source, others...), world: &world{}, machine: script.NewMachine(limits)}
	l.machine.Context = l.world
	l.instance = newInstance(t, l.Script, l.machine)
	l.move, l.state = l.Hook("_before_move"), l.InitialState()
	return l
}

func loadMechanic(t testing.TB, source string, others ...string) *loaded {
	t.Helper()
	return load(t, script.MechanicLimits, source, others...)
}

// step runs a mechanic for player 1, with ticks of a quarter of a second.
func (l *loaded) step() error {
	_, err := l.machine.Call(l.instance, l.move, l.state, script.Handle(1), script.Float(0.25))
	return err
}

func (l *loaded) call(name string, args ...script.Value) (script.Value, error) {
	return l.machine.Call(l.instance, l.Hook(name), l.state, args...)
}
