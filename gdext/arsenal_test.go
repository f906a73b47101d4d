package gdext

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server"
	"github.com/salient-net/salient/server/mode"
)

func TestAPlayerCrouchesThrowsBuildsAndDrives(t *testing.T) {
	path := mapFile(t, level.Source{
		Name:   "yard",
		Spawns: []level.Spawn{{Feet: geom.V(0, 0.05, 0), Team: 1}, {Feet: geom.V(0, 0.05, 3), Team: 2}},
		Fixtures: level.Fixtures{
			Triggers: []level.Trigger{{Name: "garage", Block: level.Block{Center: geom.V(30, 1, 0), Half: geom.V(4, 2, 4)}}},
			Destructibles: []level.Destructible{
				{Name: "fence", Block: level.Block{Center: geom.V(0, 1, -10), Half: geom.V(4, 1, 0.25)}, Color: 0xff0000, Health: 6},
			},
		},
	})
	quick := rules.Default()
	quick.Projectiles[0].FuseS = 1

	// A player who builds something is teleported to a jeep.
	s := serve(t, server.Config{Map: path, Rules: &quick, Mode: scripted(func(m *mode.Match) {
		for _, e := range m.Events {
			if e.Kind == sim.Built {
				m.Order(sim.Command{Kind: sim.Place, What: sim.Vehicle, Feet: geom.V(32, 0, 0)})
				m.Teleport(e.Actor, geom.V(30, 0.05, 0), geom.QuarterTurn)
			}
		}
	})})
	run := play(t, emptyProject(t), "arsenal.gd", s.Addr())
	run.Await("done")
	run.Finish(`NetClient.select_weapon: there is no slot 6`)
}
