package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
)

func (b *Bot) fixtureOf(e *sim.Entity) *level.Mover {
	return &b.world.Level().Fixtures().Movers[e.Fixture]
}

// isLift reports whether a mover is a lift, and not a gate that also rises.
func isLift(m *level.Mover) bool { return m.Travel.Y != 0 && m.Half.Y < min(m.Half.X, m.Half.Z) }

// atRest reports whether a mover has finished moving. Switching one that is still moving would undo another player's
// switch.
func atRest(e *sim.Entity, m *level.Mover) bool {
	if e.Open {
		return int32(e.Progress) >= geom.Round(float32(m.Seconds*sim.TickRate))-1
	}
	return e.Progress == 0
}

// useNearbyMover opens a door, lowers a bridge or calls a lift that is within reach.
func (b *Bot) useNearbyMover(view *client.View) sim.Buttons {
	if view.Usable == 0 || b.tick < b.switchAt {
		return 0
	}
	e := view.Entity(view.Usable)
	if e == nil || e.Kind != sim.Mover {
		return 0
	}
	m := b.fixtureOf(e)
	passableOpen := !isLift(m) && m.TiltDeg == 0
	if e.Open == passableOpen || !atRest(e, m) {
		return 0
	}
	b.switchAt = b.tickAfter(3, 6)
	return b.use()
}

// worthVisiting reports whether to go and use a mover. It skips some at random, or bots would only ever use the
// nearest.
func (b *Bot) worthVisiting(_ *client.View, e *sim.Entity) bool {
	if e.Kind != sim.Mover {
		return false
	}
	m := b.fixtureOf(e)
	return (m.Usable || isLift(m)) && atRest(e, m) && b.oneIn(2)
}

// visitMover goes to a door or a bridge and switches it once, or to a lift and rides it.
func (b *Bot) visitMover(view *client.View, target *client.Other) (s intent, busy bool) {
	const aboardM = 0.6
	e := view.Entity(b.task.entity)
	if e == nil {
		return s, false
	}
	m := b.fixtureOf(e)
	if b.task.stage == onLift {
		s.heading, _ = geom.Aim(b.destination(view).Sub(view.Local.Feet))
		s.Controls = b.straightTo(view, e.Position)
		return s, true
	}
	s = b.approach(view, target, e.Position)
	switch inReach := view.Usable == e.ID && atRest(e, m); {
	case !isLift(m) && inReach:
		b.beginStage(toMover, 0, 0) // the task ends after this press
	case isLift(m) && view.Local.Carrier == e.ID && e.Position.Sub(view.Local.Feet).Flat().Within(aboardM):
		rideS := m.Seconds + m.PauseS
		b.beginStage(onLift, rideS+0.5, rideS+2)
		if !inReach {
			return s, true
		}
	default:
		s.Buttons |= b.useNearbyMover(view)
		return s, true
	}
	s.Buttons |= b.use()
	b.switchAt = b.task.until + 3*sim.TickRate
	return s, true
}
