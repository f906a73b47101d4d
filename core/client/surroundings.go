package client

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/snapshot"
)

const (
	// nearM, plus a second at the speeds of both, is the distance within which an entity could
	// meet the local player before the next snapshot has come.
	nearM = 10
	// touchM is the same for a player who stands still.
	touchM = 2.5
)

// surroundings returns the frame to predict from: the local player, their projectiles, and what
// they could touch. It is valid until the next call.
func (s *Session) surroundings(from *snapshot.Picture) *sim.Frame {
	p, own := &s.predictor, &from.Own
	f := &p.truth
	*f = sim.Frame{Tick: from.Tick, Partial: true, Players: f.Players[:0], Entities: f.Entities[:0]}
	f.Players, p.inputs = append(f.Players, *own), append(p.inputs[:0], sim.Input{})

	// Where someone who moves will be is a guess, and a wrong guess would push a player whom
	// nothing has touched.
	for i := range from.Others {
		o := &from.Others[i]
		if other := &o.Player; o.Fresh && other.Alive() && other.Vehicle == 0 && other.Velocity == (geom.Vec3{}) && other.Feet.Sub(own.Feet).Within(touchM) {
			f.Players, p.inputs = append(f.Players, *other), append(p.inputs, sim.Idle(other))
		}
	}

	ride := from.Ride
	for i := range from.Things {
		e := &from.Things[i].Entity
		if ride.ID != 0 && ride.ID.Slot() <= e.ID.Slot() {
			f.Entities, ride.ID = append(f.Entities, ride), 0
		}
		if e.ID.Slot() != from.Ride.ID.Slot() && s.concerns(own, e) {
			if f.Entities = append(f.Entities, *e); e.Kind == sim.Projectile {
				f.Entities[len(f.Entities)-1].Owner = p.alias()
			}
		}
	}
	if ride.ID != 0 {
		f.Entities = append(f.Entities, ride)
	}
	return f
}

func (s *Session) concerns(own *sim.Player, e *sim.Entity) bool {
	if e.Kind == sim.Projectile {
		return e.Owner == s.predictor.id && e.Timer > 0
	}
	box := s.world.Bounds(e)
	reach := nearM + box.Max.Sub(box.Min).Length() + own.Velocity.Length() + e.Velocity.Length()
	if e.Kind == sim.Mover { // it can be called from either end
		reach += s.world.Level().Fixtures().Movers[e.Fixture].Travel.Length()
	}
	return e.Position.Sub(own.Feet).Within(reach)
}

// sameSurroundings reports whether a prediction had everything but the local player right.
func sameSurroundings(predicted, truth *sim.Frame, ride sim.ID) bool {
	return slices.EqualFunc(predicted.Players[1:], truth.Players[1:], func(a, b sim.Player) bool { return a.Feet == b.Feet }) &&
		slices.EqualFunc(predicted.Entities, truth.Entities, func(a, b sim.Entity) bool {
			if a.ID == ride { // its driver has another id here
				a.Owner = b.Owner
			} else if a.Kind == sim.Vehicle || a.Kind == sim.Buildable { // clients are not told how old these are
				a.Timer = b.Timer
			}
			return a == b
		})
}
