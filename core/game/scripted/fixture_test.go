package scripted_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/game/gametest"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/game/scripted/scriptedtest"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
)

const (
	mechanicTop = "extends SalientMechanic\n"
	moveHook    = "func _before_move(player: SalientPlayer, delta: float) -> void:\n"
	weaponsHook = "func _after_weapons(player: SalientPlayer, delta: float) -> void:\n"
)

var (
	padAt   = geom.V(20, 0, 0)
	packsAt = []geom.Vec3{geom.V(30, 0, 0), geom.V(40, 0, 0)}
)

// yard is a floor with a wall 10 m ahead of the origin, a jump pad and two health packs.
func yard(t testing.TB) *level.Level {
	var source level.Source
	quad := func(a, b, c, d geom.Vec3) {
		source.Faces = append(source.Faces, level.Face{Triangle: geom.Triangle{A: a, B: b, C: c}}, level.Face{Triangle: geom.Triangle{A: a, B: c, C: d}})
	}
	quad(geom.V(-100, 0, -100), geom.V(-100, 0, 100), geom.V(100, 0, 100), geom.V(100, 0, -100))
	quad(geom.V(-5, 0, -10), geom.V(5, 0, -10), geom.V(5, 9, -10), geom.V(-5, 9, -10))
	trigger := func(name string, at geom.Vec3) level.Trigger {
		return level.Trigger{Name: name, Block: level.Block{Center: at.Raised(0.5), Half: geom.V(1, 0.5, 1)}}
	}
	source.Name = "yard"
	source.Fixtures.Triggers = []level.Trigger{trigger("JumpPad2", padAt), trigger("health_pack", packsAt[0]), trigger("HealthPack2", packsAt[1])}
	l, err := level.Bake(source)
	must(t, err)
	return l
}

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

// filesOf takes paths and sources in turn.
func filesOf(pairs ...string) (files []script.File) {
	for pair := range slices.Chunk(pairs, 2) {
		files = append(files, script.File{Path: pair[0], Source: []byte(pair[1])})
	}
	return files
}

// A played is a match of the five mechanics and some more.
type played struct {
	*gametest.Match
	t      testing.TB
	output *scripted.Output
}

func playWith(t testing.TB, r rules.Rules, pairs ...string) *played {
	t.Helper()
	g := scriptedtest.Game(t, filesOf(pairs...)...)
	m := gametest.On(t, g.Game, yard(t), r, 1)
	return &played{m, t, g.Output(m.World)}
}

func play(t testing.TB, pairs ...string) *played {
	t.Helper()
	return playWith(t, rules.Default(), pairs...)
}

// reports returns what is new, one to a line.
func (p *played) reports() string {
	var lines []string
	p.output.Drain(func(r scripted.Report) { lines = append(lines, r.String()) })
	return strings.Join(lines, "\n")
}

func (p *played) field(id sim.ID, path string) int64 {
	return p.World.Declaration().Player.Field(path).Int(p.Player(id).Words[:], 0)
}

// entities returns those of a kind.
func (p *played) entities(kind string) []sim.Entity {
	return slices.DeleteFunc(slices.Clone(p.Frame.Entities), func(e sim.Entity) bool { return p.World.Kind(e.Kind).Name != kind })
}

func (p *played) hurt(id sim.ID, amount uint16) {
	p.Commands = append(p.Commands, sim.Command{Kind: sim.Damage, Entity: id, Amount: amount})
}

func (p *played) teleport(id sim.ID, feet geom.Vec3) {
	p.Commands = append(p.Commands, sim.Command{Kind: sim.Teleport, Player: id, Feet: feet})
}
