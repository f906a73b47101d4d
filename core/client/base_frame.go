package client

import (
	"slices"

	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

const (
	// An entity is predicted if it is within nearM of the local player, plus the distance that both cover in a second,
	// as they could then meet before the next snapshot.
	nearM = 10
	// remoteNearM replaces nearM round a remote player, whose mispredictions matter less.
	remoteNearM = 4
	// Only the nearest entities are predicted, up to these counts. Vehicles have the lower limit, as each pair of them
	// in a pile is tested for collision.
	maxPredictedVehicles, maxPredictedEntities = 64, 2048
)

// baseFrame makes the frame to predict from out of a snapshot: the match's state, the local player, what they have
// thrown, and what they could touch; and the same for remote players, if those are predicted. It is valid until the
// next call.
func (p *predictor) baseFrame(from *snapshot.Snapshot) *sim.Frame {
	f := &p.base
	f.Tick = from.Tick
	f.Words = from.Words
	f.Players = append(f.Players[:0], from.Local)
	f.Entities = f.Entities[:0]
	p.ids = p.remote.addPlayers(f, from, p.ids[:1])
	sim.Internal.MarkPartial(f)
	sim.Internal.SetPlayerIDs(f, p.ids)

	// The snapshot has the local player's vehicle exactly. That replaces the quantized one, in slot order.
	vehicle := from.Vehicle
	for i := range from.Entities {
		e := &from.Entities[i].State
		if vehicle.ID != 0 && vehicle.ID.Slot() <= e.ID.Slot() {
			f.Entities = append(f.Entities, vehicle)
			vehicle.ID = 0
		}
		if e.ID.Slot() == from.Vehicle.ID.Slot() || !p.needsEntity(f.Players, e) {
			continue
		}
		f.Entities = append(f.Entities, *e)
	}
	if vehicle.ID != 0 {
		f.Entities = append(f.Entities, vehicle)
	}
	for i := 1; i < len(f.Players); i++ {
		sim.Internal.FollowTurret(p.world, &f.Players[i], f.Entity(f.Players[i].Vehicle))
	}
	keepNearest(f, from.Vehicle.ID, true, maxPredictedVehicles)
	keepNearest(f, from.Vehicle.ID, false, maxPredictedEntities)
	return f
}

// needsEntity reports whether an entity belongs in the prediction of some players, of whom the first is the local one.
// One that is not solid counts too, as a hook may look for it, and so does every cloud.
func (p *predictor) needsEntity(players []sim.Player, e *sim.Entity) bool {
	kind := p.world.Kind(e.Kind)
	own := kind.Prediction == decl.ByOwner && e.Owner == p.ids.local()
	if kind.Motion == decl.Fused {
		return e.Timer > 0 && (own || e.IsCloud() || p.remote.predictsAllMotion())
	}
	moves := kind.Motion == decl.OnPath || kind.Interpolated() && !e.Resting
	if own || moves && kind.Prediction == decl.WhenNear && p.remote.predictsAllMotion() {
		return true
	}
	box := p.world.Bounds(e)
	reachM := box.Max.Sub(box.Min).Length() + e.Velocity.Length()
	if kind.Motion == decl.OnPath { // a player can call a mover from either end of its path
		reachM += p.world.Level().Fixtures().Movers[e.Fixture].Travel.Length()
	}
	if e.Position.Sub(players[0].Feet).Within(reachM + nearM + players[0].Velocity.Length()) {
		return true
	}
	for i := range players {
		if e.Position.Sub(players[i].Feet).Within(reachM + remoteNearM) {
			return true
		}
	}
	return false
}

// isSimulated reports whether a player's prediction runs an entity that is in its frames. Any other stays as it was in
// the snapshot.
func isSimulated(world *sim.World, local sim.ID, e *sim.Entity) bool {
	kind := world.Kind(e.Kind)
	return kind.Engine || kind.Prediction == decl.WhenNear || kind.Prediction == decl.ByOwner && e.Owner == local
}

// keepNearest drops the furthest of a frame's vehicles, or of its other entities, down to a limit. The entity with the
// given id is always kept.
func keepNearest(f *sim.Frame, spared sim.ID, vehicles bool, limit int) {
	if len(f.Entities) <= limit {
		return
	}
	counts := func(e *sim.Entity) bool { return (e.Kind == sim.Vehicle) == vehicles && e.ID != spared }
	count := 0
	for i := range f.Entities {
		if counts(&f.Entities[i]) {
			count++
		}
	}
	if count <= limit {
		return
	}
	distances := make([]float32, 0, count)
	feet := localPlayer(f).Feet
	for i := range f.Entities {
		if e := &f.Entities[i]; counts(e) {
			distances = append(distances, e.Position.Sub(feet).Length())
		}
	}
	slices.Sort(distances)
	f.Entities = slices.DeleteFunc(f.Entities, func(e sim.Entity) bool { return counts(&e) && e.Position.Sub(feet).Length() >= distances[limit] })
}
