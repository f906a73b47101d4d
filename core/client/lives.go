package client

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// A lifeTracker tells the game when the local player spawns or is teleported, whether a snapshot or a predicted hook
// says so first. It compares the prediction with what it saw last, so a rollback that repeats a teleport reports
// nothing.
type lifeTracker struct {
	local  sim.ID
	events *eventQueue

	// seen is the life that the prediction was last in, and wasAlive whether the player then lived.
	seen     life
	wasAlive bool
	// undone is a teleport that was reported and then rolled back, at the tick undoneAt. It may only have been put off.
	undone   life
	undoneAt sim.Tick
	isUndone bool
}

// A life is told from another by its number, or by its direction if the server has teleported the player elsewhere than
// was predicted.
type life struct {
	number uint8
	yaw    geom.Angle
}

func lifeOf(p *sim.Player) life { return life{p.Life, p.SpawnYaw} }

func (t *lifeTracker) start(local sim.ID, first *sim.Player, events *eventQueue) {
	*t = lifeTracker{local: local, events: events, seen: lifeOf(first)}
	t.report(first)
	t.wasAlive = first.Alive()
}

// update looks at the newest frame of a prediction that starts from the tick base.
func (t *lifeTracker) update(history *sim.History, base sim.Tick) {
	newest := history.Newest()
	now := lifeOf(localPlayer(newest))
	t.isUndone = t.isUndone && t.wasAlive && newest.Tick.Since(t.undoneAt) <= maxShiftTicks
	switch {
	case now == t.seen:
	case int8(now.number-t.seen.number) < 0 && t.wasAlive:
		t.undone = t.seen
		t.undoneAt = newest.Tick
		t.isUndone = true
	case t.isUndone && now == t.undone:
		t.isUndone = false
	default:
		t.report(startOfLife(history, base))
	}
	t.seen = now
	t.wasAlive = localPlayer(newest).Alive()
}

// startOfLife returns the local player in the first frame from base on that has their newest life.
func startOfLife(history *sim.History, base sim.Tick) *sim.Player {
	first := history.Newest()
	for first.Tick != base {
		before := history.At(first.Tick - 1)
		if before == nil || localPlayer(before).Life != localPlayer(first).Life {
			break
		}
		first = before
	}
	return localPlayer(first)
}

// report adds Spawned or Teleported, unless the player is dead.
func (t *lifeTracker) report(p *sim.Player) {
	event := Event{Kind: Spawned, Actor: t.local, From: p.Feet, Yaw: p.SpawnYaw}
	if t.wasAlive {
		event.Kind = Teleported
	}
	if p.Alive() {
		t.events.add(event)
	}
}
