package gdext

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/server"
)

func TestAPlayerAtAWallIsDrawnOnTheirOwnSideOfIt(t *testing.T) {
	wall := level.Destructible{Name: "wall", Block: level.Block{Center: geom.V(0, 2, 0), Half: geom.V(20, 2, 0.01)}, Health: 100}
	path := mapFile(t, level.Source{
		Name:     "wall",
		Spawns:   []level.Spawn{{Feet: geom.V(-2, 0.1, 3), Team: 1}, {Feet: geom.V(2, 0.1, 3), Team: 2}},
		Fixtures: level.Fixtures{Destructibles: []level.Destructible{wall}},
	})
	run := play(t, emptyProject(t), "wall.gd", serve(t, server.Config{Map: path}).Addr())
	run.Await("done")
	run.Finish()
}
