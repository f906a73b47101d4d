package client

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
)

const (
	// nearM, plus a second at the speeds of both, is the distance within which an entity could
	// meet the local player before the next snapshot has come.
	nearM = 10
	// othersNearM is that for another player, in whose prediction a mistake matters less.
	othersNearM = 4
	// touchM is how far beyond touching another player could push, once a solid has shoved the first.
	touchM = 0.6
	// Only the nearest entities are predicted, up to these counts. Vehicles in a heap cost by the pair.
	maxPredictedVehicles, maxPredictedOthers = 64, 2048
)

// surroundings returns the frame to predict from: the local player, their projectiles, and what
// they could touch; and the same for the others, if those are predicted. It is valid until the next call.
func (s *Session) surroundings(from *snapshot.Snapshot) *sim.Frame {
	p := &s.predictor
	f := &p.truth
	*f = sim.Frame{Tick: from.Tick, Players: append(f.Players[:0], from.Local), Entities: f.Entities[:0]}
	sim.Internal.MarkPartial(f)
	p.cast = p.cast[:0]
	if s.config.Others == Predicted {
		s.castOthers(f, from)
	}

	ride := from.Vehicle
	for i := range from.Entities {
		e := from.Entities[i].State
		if ride.ID != 0 && ride.ID.Slot() <= e.ID.Slot() {
			f.Entities = append(f.Entities, ride)
			ride.ID = 0
		}
		if e.ID.Slot() != from.Vehicle.ID.Slot() && s.concerns(f.Players, &e) {
			if e.Kind == sim.Projectile {
				e.Owner = p.aliasOf(e.Owner)
			}
			f.Entities = append(f.Entities, e)
		}
	}
	if ride.ID != 0 {
		f.Entities = append(f.Entities, ride)
	}
	keepNearest(f, from.Vehicle.ID, true, maxPredictedVehicles)
	keepNearest(f, from.Vehicle.ID, false, maxPredictedOthers)
	return f
}

// keepNearest thins out a frame's vehicles, or its other entities, to a limit. It spares the ride.
func keepNearest(f *sim.Frame, ride sim.ID, vehicles bool, limit int) {
	if len(f.Entities) <= limit {
		return
	}
	counts := func(e *sim.Entity) bool { return (e.Kind == sim.Vehicle) == vehicles && e.ID != ride }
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
	feet := f.Players[0].Feet
	for i := range f.Entities {
		if e := &f.Entities[i]; counts(e) {
			distances = append(distances, e.Position.Sub(feet).Length())
		}
	}
	slices.Sort(distances)
	f.Entities = slices.DeleteFunc(f.Entities, func(e sim.Entity) bool { return counts(&e) && e.Position.Sub(feet).Length() >= distances[limit] })
}

func (s *Session) concerns(players []sim.Player, e *sim.Entity) bool {
	everyone := s.config.Others == Predicted
	switch {
	case e.Kind == sim.Projectile:
		return e.Timer > 0 && (everyone || e.Owner == s.predictor.id)
	case everyone && (e.Kind == sim.Mover || e.Kind == sim.Vehicle && !e.Resting):
		return true
	}
	box := s.world.Bounds(e)
	reach := box.Max.Sub(box.Min).Length() + e.Velocity.Length()
	if e.Kind == sim.Mover { // it can be called from either end
		reach += s.world.Level().Fixtures().Movers[e.Fixture].Travel.Length()
	}
	if e.Position.Sub(players[0].Feet).Within(reach + nearM + players[0].Velocity.Length()) {
		return true
	}
	for i := range players {
		if e.Position.Sub(players[i].Feet).Within(reach + othersNearM) {
			return true
		}
	}
	return false
}

// placeNeighbours puts into a frame those who push the local player on the next tick, where the
// input's sight has them. The server looks for them in the same place.
func (s *Session) placeNeighbours(f *sim.Frame, in sim.Input) {
	f.Players = f.Players[:1]
	seen := s.snapshots.Snapshot(f.Tick.Add(1 - int(in.ViewTime.Age)))
	reach := 2*s.world.Rules().Body.RadiusM + touchM
	if seen == nil {
		return
	}
	feet := f.Players[0].Feet
	for _, i := range s.predictor.vicinity.of(seen, feet, reach) {
		if o := &seen.Players[i].State; o.Feet.Sub(feet).Flat().Within(reach) {
			f.Players = append(f.Players, *o)
		}
	}
}

// A vicinity is those on foot near a place in one picture. Several ticks in a row look at the same
// picture from about the same place, so they need not each go through everyone.
type vicinity struct {
	known  bool
	tick   sim.Tick
	centre geom.Vec3
	others []int
}

// of returns the indices of at least those within reach of a place.
func (v *vicinity) of(seen *snapshot.Snapshot, place geom.Vec3, reachM float32) []int {
	const strayM = 1
	if v.known && v.tick == seen.Tick && place.Sub(v.centre).Flat().Within(strayM) {
		return v.others
	}
	*v = vicinity{true, seen.Tick, place, v.others[:0]}
	for i := range seen.Players {
		if o := &seen.Players[i]; o.State.Feet.Sub(place).Flat().Within(reachM+2*strayM) && o.Fresh && o.State.Vehicle == 0 {
			v.others = append(v.others, i)
		}
	}
	return v.others
}

// sameEntities reports whether a prediction had the entities right.
func sameEntities(predicted, truth *sim.Frame, ride sim.ID) bool {
	return slices.EqualFunc(predicted.Entities, truth.Entities, func(a, b sim.Entity) bool {
		if a.ID == ride || a.Kind == sim.Mover { // players have other ids here
			a.Owner = b.Owner
		} else if a.Kind == sim.Vehicle || a.Kind == sim.Buildable { // clients are not told how old these are
			a.Timer = b.Timer
		}
		return a == b
	})
}
