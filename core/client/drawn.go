package client

import (
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// A drawnFrame is what the game was last given to draw, and the moments that it showed. It is the only way in which
// drawing affects play: an input's ViewTime and hitClaims are read from it, through an aimContext.
type drawnFrame struct {
	view View
	// count is how many views have been built in this match.
	count uint64
	// moment is what remote players and entities were drawn at, and at is when that was chosen. With the mode
	// Predicted, its blend is that of the last two predicted frames.
	moment snapshotBlend
	at     time.Duration
	// playerMoments is by slot. It differs from moment for a player whom one of the two snapshots left out.
	playerMoments [sim.MaxPlayers]snapshotBlend
	// shots counts the bullets that each slot has fired. The counts wrap.
	shots [sim.MaxPlayers]uint8
}

// wallBlocks reports whether a ray meets one of the view's entities that is a wall.
func (d *drawnFrame) wallBlocks(world *sim.World, from, direction geom.Vec3, rangeM float32) bool {
	for i := range d.view.Entities {
		if e := &d.view.Entities[i]; world.Kind(e.Kind).IsWall() {
			if _, hit := world.RayEntity(from, direction, rangeM, e); hit {
				return true
			}
		}
	}
	return false
}

// appendTargets appends the living players of the view.
func (d *drawnFrame) appendTargets(targets []sim.DrawnPlayer) []sim.DrawnPlayer {
	for i := range d.view.Others {
		if o := &d.view.Others[i]; o.Alive {
			targets = append(targets, sim.DrawnPlayer{ID: o.ID, Team: o.Team, Figure: o.Figure, Vehicle: o.Vehicle})
		}
	}
	return targets
}
