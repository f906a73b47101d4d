package client

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// A hitClaim tells the server whom a bullet was seen to hit, and at which moment that player was drawn. It is known
// only once the tick has been predicted, and takes the place of the input's ViewTime when that is sent. The zero value
// claims no hit.
type hitClaim sim.ViewTime

// seenSince returns the tick of the oldest snapshot that the shot was aimed by. A target whom the latest snapshots had
// no room for is drawn from an older one than the rest, and may have died since.
func (c hitClaim) seenSince(aim aimContext) sim.Tick {
	return aim.tick.Add(-max(int(c.Age), aim.tick.Since(aim.drawn.moment.older)))
}

// A hitPredictor tests the local player's bullets against what was drawn, as the server's lag compensation will.
type hitPredictor struct {
	world *sim.World
	// targets is scratch space.
	targets []sim.DrawnPlayer
}

// predict traces a Shot of the newest predicted frame. It returns the event for the game, and a claim if a player is
// hit.
func (h *hitPredictor) predict(remote remoteAiming, aim aimContext, predicted *sim.Frame, shot sim.Event) (Event, hitClaim) {
	drawn, shooter := aim.drawn, localPlayer(predicted)
	h.targets = h.targets[:0]
	for i := range drawn.view.Others {
		if o := &drawn.view.Others[i]; o.Alive {
			h.targets = append(h.targets, sim.DrawnPlayer{ID: o.ID, Team: o.Team, Figure: o.Figure})
		}
	}
	scene := sim.DrawnScene{Entities: drawn.view.Entities, Players: h.targets, Vehicle: remote.vehicleToShootFrom(drawn, shooter)}
	walls := func(target sim.ID, from, direction geom.Vec3, rangeM float32) bool {
		if target == 0 {
			return drawn.wallBlocks(h.world, from, direction, rangeM)
		}
		return remote.wallBlocks(drawn, target.Slot(), from, direction, rangeM)
	}
	shot = sim.Internal.TraceDrawn(h.world, predicted, shooter, shot, &scene, walls)

	var claim hitClaim
	if slot := shot.Target.Slot(); shot.Target != 0 && shot.Target.IsPlayer() {
		claim = hitClaim(remote.targetViewTime(aim, slot))
		claim.ClaimedTarget = uint16(slot + 1)
	}
	to := shot.From.AddScaled(shot.Direction, shot.DistanceM)
	return Event{Kind: Shot, Target: shot.Target, Zone: shot.Zone, From: shot.From, To: to}, claim
}
