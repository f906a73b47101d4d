package gdext

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/server"
)

func TestTheDefaultControlsTurnWithADeckAndKeepTheStanceWhenTurnedOff(t *testing.T) {
	deck := level.Mover{Name: "deck", Block: level.Block{Center: geom.V(0, 1, 0), Half: geom.V(8, 0.2, 8)}, SwingDeg: 170, Seconds: 4, PauseS: 0.1}
	path := mapFile(t, level.Source{
		Name:     "turntable",
		Spawns:   []level.Spawn{{Feet: geom.V(2, 1.5, 0), Team: 1}, {Feet: geom.V(-2, 1.5, 0), Team: 2}},
		Fixtures: level.Fixtures{Movers: []level.Mover{deck}},
	})
	run := play(t, emptyProject(t), "carrier.gd", serve(t, server.Config{Map: path}).Addr())
	run.Await("done")
	run.Finish()
}
