package client

import (
	"fmt"
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

// A Mode is a way to show the other players. docs/concepts/prediction-and-rollback.md compares the two.
type Mode uint8

// The modes.
const (
	// Interpolated draws them between two snapshots, 100 ms behind the newest.
	Interpolated Mode = iota
	// Predicted draws them in the present, by running the inputs that the server relays.
	Predicted
)

func (m Mode) check() error {
	if m > Predicted {
		return fmt.Errorf("%d is no way to show other players: use Interpolated or Predicted", m)
	}
	return nil
}

// remotePlayers is the behaviour that differs between the modes. interpolatedPlayers and predictedPlayers implement it.
type remotePlayers interface {
	remoteSimulation
	remoteDrawing
	remoteAiming
	// wantsRelay reports whether to ask the server for the inputs of remote players.
	wantsRelay() bool
}

// remoteSimulation is how remote players take part in the prediction.
type remoteSimulation interface {
	// addPlayers appends those who are predicted to the frame that is made of a snapshot, and their ids to ids.
	addPlayers(base *sim.Frame, from *snapshot.Snapshot, ids frameIDs) frameIDs
	// predictsAllMotion reports whether every moving entity is predicted, and not only those near the local player.
	predictsAllMotion() bool
	// prepareTick readies a frame to be advanced. inputs has the local player's, and it appends any others.
	prepareTick(f *sim.Frame, inputs []sim.Input) []sim.Input
	// receiveInput takes a relayed input. before is the frame that it applies to, or nil if its tick has not been
	// predicted. It reports whether the input was kept, and whether the tick after before was predicted with another.
	receiveInput(input wire.Relayed, before *sim.Frame, ids frameIDs) (used, changed bool)
	// fillScene appends the players and entities to which the server rewinds a hook's queries.
	fillScene(scene *sim.DrawnScene, q sceneQuery)
	// alwaysRollsBack reports whether each snapshot needs a rollback, even if the local player was predicted right.
	alwaysRollsBack() bool
	// undrawnRollbackInterval is the least time between two rollbacks with no view between them.
	undrawnRollbackInterval() time.Duration
}

// remoteDrawing is how remote players, and the entities, get into a view.
type remoteDrawing interface {
	// draw fills the view's Others, Entities, Tick and Fraction, and records where they came from.
	draw(c *drawContext)
}

// remoteAiming is how the server is told what the local player saw, so that its lag compensation can rebuild that.
type remoteAiming interface {
	// viewTime returns the ViewTime of an input. Unless whole, it has only what pushing between players needs.
	viewTime(aim aimContext, whole bool) sim.ViewTime
	// targetViewTime returns the ViewTime of an input whose bullet was seen to hit the player in a slot.
	targetViewTime(aim aimContext, slot int) sim.ViewTime
	// wallBlocks reports whether a ray meets a wall entity, as it stood at the moment that a slot was drawn in.
	wallBlocks(drawn *drawnFrame, slot int, from, direction geom.Vec3, rangeM float32) bool
}

// An aimContext is all that an input's ViewTime and hitClaims depend on.
type aimContext struct {
	drawn *drawnFrame
	// tick is the input's, and base that of the snapshot which it is predicted from.
	tick, base sim.Tick
}

// nearestFresh returns the index of the nearest snapshot that has a new state of a player, or -1. It searches from
// index at, in the direction of step, for as long as the player stays relevant. It stops at a long gap between
// snapshots, during which the slot may have gone to another player.
func nearestFresh(slot int, snapshots []*snapshot.Snapshot, at, step int) int {
	for first := at; at >= 0 && at < len(snapshots); at += step {
		p := snapshots[at].Player(slot)
		if p == nil || at != first && step*snapshots[at].Tick.Since(snapshots[at-step].Tick) > sim.MaxViewSpan {
			break
		}
		if p.Fresh {
			return at
		}
	}
	return -1
}

// extrapolated returns a player moved along their velocity for some ticks, up to sim.MaxExtrapolation.
func extrapolated(p *sim.Player, ticks float64) sim.Player {
	guess := *p
	guess.Feet = p.Feet.AddScaled(p.Velocity, float32(min(ticks, sim.MaxExtrapolation))/sim.TickRate)
	return guess
}
