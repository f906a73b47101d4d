package sim

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
)

// An act is what a player's part of a parallel system leaves for the serial ones.
type act struct {
	fallDamage int
	fired      bool
	// round is the Shot, or the muzzle and direction of whatever else was fired.
	round Event
	// random comes from the input's seed, and gives the round's spread and then its recoil.
	random geom.Random
}

// Advance sets next to the frame that follows current, which must be another. Inputs are indexed
// by slot; a player without one is idle. The events are valid until the next call.
//
// Systems run one after another. Within a parallel system each player or entity writes only to
// itself, and whatever touches two is resolved afterwards, in slot order.
func (w *World) Advance(next, current *Frame, inputs []Input, commands []Command) []Event {
	next.CopyFrom(current)
	next.Tick++
	next.Age++
	w.frame = next
	w.previous = current
	w.inputs = inputs
	w.events = w.events[:0]
	w.blows = w.blows[:0]
	for _, command := range commands {
		w.apply(command)
	}
	w.turnOver()
	w.gatherEntities()
	slots := len(next.Players)
	w.acts = slices.Grow(w.acts[:0], slots)[:slots]
	clear(w.acts)

	w.interact()
	w.gatherCrowd(1, oldestSight(inputs))
	w.lap("commands")
	w.runMovers()
	w.runVehicles()
	w.leaveTracks()
	w.widenTracked()
	w.lap("solids")
	w.pool.Expect(true)
	w.pool.Each(slots, moveShare, w.moveJob)
	w.fileCrowd()
	w.lap("movement")
	w.pool.Each(len(w.projectiles), flyShare, w.flyJob)
	w.lap("projectiles")
	w.pool.Each(slots, shootShare, w.shootJob)
	w.loadFired()
	w.runBullets()
	w.pool.Expect(false)
	w.resolveActs()
	w.lap("weapons")
	w.runTimers()
	w.resolveDamage()
	w.runTriggers()
	w.turnOver()
	w.lap("damage")
	next.births[next.past(0)] = next.Births

	w.frame = nil
	w.previous = nil
	w.inputs = nil
	return w.events
}

func (w *World) input(slot int) Input {
	if slot < len(w.inputs) {
		return w.inputs[slot]
	}
	return Idle(&w.frame.Players[slot])
}

// gatherEntities fills the space, and lists the entities that each system has to look at.
func (w *World) gatherEntities() {
	w.space.Clear()
	w.movers = w.movers[:0]
	w.rides = w.rides[:0]
	w.projectiles = w.projectiles[:0]
	for i := range w.frame.Entities {
		e := &w.frame.Entities[i]
		switch e.Kind {
		case Projectile:
			w.projectiles = append(w.projectiles, i)
		case Mover:
			w.movers = append(w.movers, i)
		case Vehicle:
			w.rides = append(w.rides, i)
		default:
		}
		if hull := w.hullOf(e); hull != nil {
			w.space.Add(hull, e.Position, e.Rotation)
		} else {
			w.space.AddGap()
		}
	}
	w.space.Fit()
	w.directHits = slices.Grow(w.directHits[:0], len(w.frame.Entities))[:len(w.frame.Entities)]
}
