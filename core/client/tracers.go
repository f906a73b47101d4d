package client

import (
	"slices"
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

const (
	// maxTracers is how many shots one player gets at once, so that a slow frame does not release a whole burst
	// together.
	maxTracers = 3
	// maxLateImpacts is how many impacts may wait for their rounds to arrive. More are dropped.
	maxLateImpacts = 4096
	// maxPreviewLegs is how many ticks of flight are followed for one view, which is those of 100 rifle shots at their
	// longest. Any further round in flight gets its Shot, and no Tracer or Impact.
	maxPreviewLegs = 8192
)

// A tracerTracker gives the Shot, Tracer and Impact events of remote players. Snapshots carry only a count of their
// shots, so these are cosmetic: they follow the drawn aim, with no spread but that of pellets.
type tracerTracker struct {
	counts [sim.MaxPlayers]struct {
		id sim.ID
		// shots is the player's count of shots in the last view that showed them, and view is that view's number.
		shots uint8
		view  uint64
	}
	late []lateImpact

	// The rest is scratch space.
	drawn   sim.DrawnWorld
	flights flightPreview
	rounds  []sim.Round
	impacts []sim.Event
}

// A lateImpact is one of a round in flight, which the game is told of when it is due.
type lateImpact struct {
	due    time.Duration
	bullet uint32
	impact sim.Event
}

// update adds the shots of those who are in this view and were in the one before, and the impacts that are due.
func (t *tracerTracker) update(world *sim.World, drawn *drawnFrame, events *eventQueue) {
	t.flights.legs = 0
	for i := range drawn.view.Others {
		o := &drawn.view.Others[i]
		last, shots := &t.counts[o.ID.Slot()], drawn.shots[o.ID.Slot()]
		if fired := shots - last.shots; last.id == o.ID && last.view == drawn.count-1 && int8(fired) > 0 {
			from, direction := drawnMuzzle(world, &drawn.view, o)
			for range min(fired, maxTracers) {
				t.show(world, drawn, events, &o.State, sim.Event{Actor: o.ID, From: from, Direction: direction})
			}
		}
		last.id = o.ID
		last.shots = shots
		last.view = drawn.count
	}
	t.late = slices.DeleteFunc(t.late, func(late lateImpact) bool {
		if late.due <= drawn.at {
			events.add(impactEvent(&late.impact, late.bullet))
		}
		return late.due <= drawn.at
	})
}

// drawnMuzzle returns where a remote player's bullets seem to start, and their direction.
func drawnMuzzle(world *sim.World, view *View, o *Other) (from, direction geom.Vec3) {
	if o.State.OnGun() {
		gunner, vehicle := o.State, view.Entity(o.Vehicle)
		gunner.Feet = o.Feet
		sim.Internal.FollowTurret(world, &gunner, vehicle)
		muzzle := world.Muzzle(&gunner, vehicle)
		return muzzle.From, muzzle.Direction
	}
	return world.FigureEye(o.Figure), geom.Direction(o.Yaw-o.BodyTurn, o.Pitch)
}

// show gives the events of a cosmetic shot with the weapon that a shooter holds.
func (t *tracerTracker) show(world *sim.World, drawn *drawnFrame, events *eventQueue, shooter *sim.Player, shot sim.Event) {
	weapon := world.Weapon(shooter)
	shot.Weapon = uint8(rules.Index(world.Rules().Weapons, weapon.Name) + 1)
	t.rounds = sim.Internal.AppendRounds(world, t.rounds[:0], shooter, &shot, events.lastBullet)
	t.drawn.Entities = drawn.view.Entities
	t.drawn.Players = drawn.appendTargets(t.drawn.Players[:0])
	for i := range t.rounds {
		r, number := &t.rounds[i], events.nextBullet()
		if weapon.Flies() && t.flights.legs >= maxPreviewLegs {
			if i == 0 {
				events.add(shotEvent(world, r, sim.Leg{To: r.From}))
			}
			return
		}
		var end sim.Leg
		t.impacts = t.impacts[:0]
		if weapon.Flies() {
			end = t.flights.follow(world, *r, drawn.view.Entities, func(impact *sim.Event, seconds float32) {
				if len(t.late) < maxLateImpacts {
					t.late = append(t.late, lateImpact{drawn.at + time.Duration(seconds*float32(time.Second)), number, *impact})
				}
			})
		} else {
			end, t.impacts = sim.Internal.TraceDrawn(world, r, &t.drawn, t.impacts)
		}
		end.Target = 0
		end.Zone = 0
		if i == 0 {
			events.add(shotEvent(world, r, end))
		}
		addTracer(world, events, r, number, end)
		for j := range t.impacts {
			events.add(impactEvent(&t.impacts[j], number))
		}
	}
}

// A flightPreview follows a round in flight to its end at once, past every player.
type flightPreview struct {
	// legs counts the ticks of flight that it has followed. The rest is scratch space.
	legs    int
	near    sim.DrawnWorld
	impacts []sim.Event
}

// follow returns the round's last leg, with the entities standing as they are. visit, unless nil, gets each impact.
func (f *flightPreview) follow(world *sim.World, r sim.Round, entities []sim.Entity, visit func(impact *sim.Event, seconds float32)) (leg sim.Leg) {
	f.near.Entities = sim.Internal.AppendNearFlight(world, f.near.Entities[:0], &r, entities)
	for !leg.Ended {
		f.legs++
		leg, f.impacts = sim.Internal.TraceDrawn(world, &r, &f.near, f.impacts[:0])
		for i := 0; visit != nil && i < len(f.impacts); i++ {
			visit(&f.impacts[i], leg.Seconds)
		}
	}
	return leg
}

// shotEvent returns the Shot whose first round has a last leg.
func shotEvent(world *sim.World, r *sim.Round, end sim.Leg) Event {
	shot := Event{Kind: Shot, Actor: r.Shooter, Target: end.Target, Zone: end.Zone, From: r.From, To: end.To, Weapon: r.Weapon}
	if world.Rules().Weapons[r.Weapon-1].Melee {
		shot.To = shot.From
	}
	return shot
}

// addTracer adds the Tracer of a round that has a last leg, unless it is a melee blow.
func addTracer(world *sim.World, events *eventQueue, r *sim.Round, number uint32, end sim.Leg) {
	tracer := Event{Kind: Tracer, Actor: r.Shooter, From: r.From, To: end.To, Weapon: r.Weapon, Bullet: number}
	switch weapon := &world.Rules().Weapons[r.Weapon-1]; {
	case weapon.Melee:
		return
	case weapon.Flies():
		tracer.Velocity = r.Direction.Scale(weapon.MuzzleSpeedMps)
		tracer.DropMps2 = weapon.DropMps2
		tracer.Seconds = end.Seconds
	}
	events.add(tracer)
}

func impactEvent(e *sim.Event, bullet uint32) Event {
	return Event{
		Kind: Impact, Actor: e.Actor, Target: e.Target, Zone: e.Zone, From: e.From, Weapon: e.Weapon, Bullet: bullet,
		Normal: e.Direction, Surface: e.Surface, Passage: e.Passage,
	}
}
