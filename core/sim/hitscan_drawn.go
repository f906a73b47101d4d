package sim

import (
	"cmp"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/sim/decl"
)

// A client keeps its rounds outside of its predicted frames, and traces them here through what it has drawn.

// A DrawnScene is what a client drew.
type DrawnScene struct {
	Entities []Entity
	// Players has the living players, except the local one.
	Players []DrawnPlayer
	// PlayerWords has the game's state of each of those, for Step.DrawnWords, or is empty.
	PlayerWords []*[decl.PlayerWords]uint32
}

// A DrawnPlayer is a player of a DrawnScene.
type DrawnPlayer struct {
	ID     ID
	Team   Team
	Figure Figure
	// Vehicle is the one that they sit in, or zero.
	Vehicle ID
}

// A DrawnWorld is what Internal.TraceDrawn traces a round through.
type DrawnWorld struct {
	DrawnScene
	// Predicted is the newest predicted frame, for the local player's rounds, and else nil.
	Predicted *Frame
	// Walls, unless nil, reports whether a ray meets an entity that is a wall, at the moment that a target was drawn
	// in.
	Walls func(target ID, from, direction geom.Vec3, rangeM float32) bool
}

func (d *DrawnWorld) entity(id ID) *Entity {
	for i := range d.Entities {
		if d.Entities[i].ID == id {
			return &d.Entities[i]
		}
	}
	return nil
}

// A Leg is how far a round has got in one tick.
type Leg struct {
	// To is where it is, Seconds after it was fired.
	To      geom.Vec3
	Seconds float32
	// Ended says that it goes no further. Target, unless zero, has stopped it in a Zone.
	Ended  bool
	Target ID
	Zone   Zone
}

// AppendRounds appends the bullets of a Shot. seed is that of the shooter's input.
func (internal) AppendRounds(w *World, rounds []Round, shooter *Player, shot *Event, seed uint32) []Round {
	return w.appendRounds(rounds, shooter, shot, seed)
}

// TraceDrawn moves a round on by one tick, as the server should. It appends each Impact on the way, the last one too.
func (internal) TraceDrawn(w *World, r *Round, drawn *DrawnWorld, impacts []Event) (Leg, []Event) {
	var b bullet
	w.aimRound(&b, r)
	b.drawn = drawn
	if b.weapon.penetrates {
		b.penetration = &penetration{strength: r.strength}
	}
	w.traceObstacles(&b)
	if b.penetration != nil {
		w.penetrate(&b)
	}
	var target ID
	walls := func(from, direction geom.Vec3, rangeM float32) bool {
		return drawn.Walls != nil && drawn.Walls(target, from, direction, rangeM)
	}
	for i := range drawn.Players {
		if p := &drawn.Players[i]; p.ID != r.Shooter && w.Hostile(r.Team, p.Team) {
			target = p.ID
			w.tracePlayer(&b, p, walls)
		}
	}
	impacts = w.appendImpacts(impacts, &b, r, true)
	leg := Leg{To: b.at(b.distanceM), Seconds: r.secondsAt(b.weapon, b.distanceM), Target: b.target, Zone: b.zone}
	leg.Ended = !r.advance(&b)
	return leg, impacts
}

// AppendNearFlight appends those of some entities that a round could meet in its whole flight.
func (internal) AppendNearFlight(w *World, near []Entity, r *Round, entities []Entity) []Entity {
	across := r.Direction.Cross(geom.V(0, 1, 0)).Unit()
	near = slices.Grow(near, len(entities))
	for i := range entities {
		e := &entities[i]
		hull := w.targetOf(e)
		if asideM := e.Position.Sub(r.From).Dot(across); hull != nil && max(asideM, -asideM) <= max(hull.RadiusM(), w.turretReachM(e)) {
			near = append(near, *e)
		}
	}
	return near
}

// drawnEntity returns a drawn entity as the server has it for the shooter. A predicted one has moved on with them since
// it was drawn.
func (w *World) drawnEntity(b *bullet, e *Entity) *Entity {
	if f := b.drawn.Predicted; f != nil && w.isPredicted(b.shooter, &f.Players[0], e) {
		return cmp.Or(f.Entity(e.ID), e)
	}
	return e
}

// traceDrawnEntities is traceEntities for a client.
func (w *World) traceDrawnEntities(b *bullet, rangeM float32) {
	for i := range b.drawn.Entities {
		e := w.drawnEntity(b, &b.drawn.Entities[i])
		hull := w.targetOf(e)
		if hull == nil || e.ID == b.vehicle || e.ID == b.skip ||
			!hull.MayHit(e.Position, b.from, b.direction, rangeM) && w.passesTurrets(e, b.from, b.direction, rangeM, 0) {
			continue
		}
		if distanceM, stops := w.traceEntity(b, rangeM, e, new(solid.Place(hull, e.Pose()))); stops {
			b.distanceM = distanceM
			b.target = e.ID
		}
	}
}
