package library_test

import (
	"slices"
	"testing"

	"github.com/salient-net/salient/core/game/gametest"
	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
)

const second = sim.TickRate

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func within[T float32 | float64 | int](t *testing.T, what string, got, low, high T) {
	t.Helper()
	if within := got >= low && got <= high; !within {
		t.Errorf("%s: got %v, want %v to %v", what, got, low, high)
	}
}

// A scene is a floor at height 0 with some boxes and fixtures on it, and the game that is played there.
type scene struct {
	boxes    []geom.Box
	fixtures level.Fixtures
	origin   geom.Vec3d
	rules    string
	own      []script.File
}

func (s scene) level(t testing.TB) *level.Level {
	source := level.Source{Name: "yard", Fixtures: s.fixtures, Origin: s.origin}
	for _, box := range append([]geom.Box{{Min: geom.V(-100, -1, -100), Max: geom.V(100, 0, 100)}}, s.boxes...) {
		corner := func(bits int) geom.Vec3 {
			ends := [2]geom.Vec3{box.Min, box.Max}
			return geom.V(ends[bits&1].X, ends[bits>>1&1].Y, ends[bits>>2].Z)
		}
		for _, q := range [][4]int{{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}} {
			source.Faces = append(source.Faces,
				level.Face{Triangle: geom.Triangle{A: corner(q[0]), B: corner(q[1]), C: corner(q[2])}},
				level.Face{Triangle: geom.Triangle{A: corner(q[0]), B: corner(q[2]), C: corner(q[3])}})
		}
	}
	l, err := level.Bake(source)
	must(t, err)
	return l
}

func compile(t testing.TB, own []script.File, names ...string) *scripted.Game {
	t.Helper()
	files, err := library.With(own, names...)
	must(t, err)
	g, err := scripted.Compile(nil, files)
	must(t, err)
	return g
}

func rulesOf(t testing.TB, text string) rules.Rules {
	t.Helper()
	r, err := rules.Parse("rules", []byte("version = 2\n"+text))
	must(t, err)
	return r
}

// A played is a match with some of the library. Whatever a script reports fails the test.
type played struct {
	*gametest.Match
	library.Aid
	t *testing.T
}

func (s scene) play(t *testing.T, names ...string) *played {
	t.Helper()
	g := compile(t, s.own, names...)
	m := gametest.On(t, g.Game, s.level(t), rulesOf(t, s.rules), 1)
	t.Cleanup(func() { g.Output(m.World).Drain(func(r scripted.Report) { t.Error(r) }) })
	return &played{m, library.AidOf(m.World.Declaration()), t}
}

func (p *played) flag(id sim.ID, path string) bool {
	return p.World.Declaration().Player.Field(path).Bits(p.Player(id).Words[:], 0) != 0
}

func (p *played) number(id sim.ID, path string) float64 {
	return p.World.Declaration().Player.Field(path).Float(p.Player(id).Words[:], 0)
}

func (p *played) count(events []sim.Event, name string) int { return len(p.Named(events, name)) }

func (p *played) health(id sim.ID) int { return int(p.Player(id).Health) }

func (p *played) hurt(id sim.ID, amount uint16) []sim.Event {
	p.Commands = append(p.Commands, sim.Command{Kind: sim.Damage, Entity: id, Amount: amount})
	return p.Run(1)
}

func (p *played) teleport(id sim.ID, feet geom.Vec3) {
	p.Commands = append(p.Commands, sim.Command{Kind: sim.Teleport, Player: id, Feet: feet})
}

// hold holds some buttons for some ticks, and then releases them.
func (p *played) hold(id sim.ID, buttons sim.Buttons, ticks int) []sim.Event {
	p.Input(id).Buttons |= buttons
	events := p.Run(ticks)
	p.Input(id).Buttons &^= buttons
	return append(events, p.Run(1)...)
}

// shootAt fires one aimed round at a point.
func (p *played) shootAt(shooter sim.ID, point geom.Vec3) []sim.Event {
	in := p.Input(shooter)
	in.Yaw, in.Pitch = geom.Aim(point.Sub(p.World.Eye(p.Player(shooter))))
	in.Buttons |= sim.Aim
	return append(p.Run(second/2), p.Press(shooter, sim.Fire)...)
}

// shoot fires one round at the chest of a player who stands, or at the side of one who lies.
func (p *played) shoot(shooter, victim sim.ID) []sim.Event {
	body := p.Player(victim)
	if body.Stance == sim.Lying {
		return p.shootAt(shooter, body.Feet.Add(geom.V(0, 0.2, 0.4)))
	}
	return p.shootAt(shooter, body.Feet.Raised(1.1))
}

func ofKind(events []sim.Event, kind sim.EventKind) []sim.Event {
	return slices.DeleteFunc(slices.Clone(events), func(e sim.Event) bool { return e.Kind != kind })
}

// killedBy checks that some events have one kill, and who got it.
func (p *played) killedBy(events []sim.Event, attacker sim.ID) {
	p.t.Helper()
	kills := ofKind(events, sim.Killed)
	if len(kills) != 1 || kills[0].Actor != attacker || kills[0].Weapon != 1 {
		p.t.Errorf("the kills are %+v, want one by %v with the rifle", kills, attacker)
	}
}

// placed returns a trigger as a level node makes it, standing on a point.
func placed(mechanic string, at geom.Vec3, values ...level.Value) level.Trigger {
	return level.Trigger{
		Name: "Node", Block: level.Block{Center: at.Raised(0.5), Half: geom.V(1, 0.5, 1)},
		Values: append(values, level.Value{Name: "mechanic", Kind: level.TextValue, Text: mechanic}),
	}
}

func number(name string, n float64) level.Value { return level.Value{Name: name, Number: n} }

func point(name string, at geom.Vec3) level.Value {
	return level.Value{Name: name, Kind: level.PointValue, Vector: at}
}

func withTriggers(triggers ...level.Trigger) scene {
	return scene{fixtures: level.Fixtures{Triggers: triggers}}
}

func gd(path, source string) []script.File {
	return []script.File{{Path: path, Source: []byte(source)}}
}
