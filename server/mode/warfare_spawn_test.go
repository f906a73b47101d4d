package mode_test

import (
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/mode"
)

func TestNoOneSpawnsInAPenInTheirSector(t *testing.T) {
	const halfM = 10
	a := geom.V(-400, 0, -400)
	b := geom.V(-400, 0, 400)
	c := geom.V(400, 0, 400)
	d := geom.V(400, 0, -400)
	source := level.Source{
		Name: "pen", Spawns: []level.Spawn{{Team: 1, Feet: geom.V(-390, 0, 0)}, {Team: 2, Feet: geom.V(390, 0, 0)}},
		Faces: []level.Face{{Triangle: geom.Triangle{A: a, B: b, C: c}}, {Triangle: geom.Triangle{A: a, B: c, C: d}}},
	}
	for order := range uint8(3) {
		block := level.Block{Center: geom.V(100*float32(order), 0, 0), Half: geom.V(1.5*halfM, 5, 1.5*halfM)}
		source.Fixtures.Sectors = append(source.Fixtures.Sectors, level.Sector{Name: "sector", Order: order, Block: block})
	}
	for side := range geom.Angle(4) {
		yaw := side * geom.QuarterTurn
		block := level.Block{Center: geom.Direction(yaw, 0).Scale(halfM).Raised(2), Half: geom.V(halfM, 2, 0.01), Yaw: yaw}
		source.Fixtures.Destructibles = append(source.Fixtures.Destructibles, level.Destructible{Block: block, Health: 100})
	}
	l, err := level.Bake(source)
	must(t, err)
	world, err := game.NewWorld(l, rules.Default(), 1)
	must(t, err)
	w, err := mode.Builtin()[1].New(world, mode.DefaultSettings())
	must(t, err)
	m := &mode.Match{World: world, Frame: world.NewFrame(0), State: match.State{Phase: match.Warmup}}
	m.Players = []mode.Player{{ID: sim.NewID(0, 1), Team: sim.TeamA}}
	w.Tick(m)
	for range 50 {
		if at := w.(mode.Spawner).Spawn(m, &m.Players[0]).At; at == nil || at.Feet.Within(halfM) {
			t.Fatalf("spawned at %+v", at)
		}
	}
}
