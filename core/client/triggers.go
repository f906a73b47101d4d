package client

import "github.com/salient-net/salient/core/sim"

// A triggerTracker tells the game when the local player enters and leaves the map's triggers. It compares the
// prediction with what the game was last told, so the two events alternate whatever is rolled back.
type triggerTracker struct {
	world  *sim.World
	local  sim.ID
	events *eventQueue
	// inside is indexed like the map's triggers.
	inside []bool
}

func newTriggerTracker(world *sim.World, local sim.ID, events *eventQueue) triggerTracker {
	return triggerTracker{world, local, events, make([]bool, len(world.Level().Fixtures().Triggers))}
}

func (t *triggerTracker) update(predicted *sim.Player) {
	for i := range t.inside {
		t.set(i, t.world.InTrigger(predicted, i))
	}
}

// leaveAll leaves every trigger, at the end of a match or of the session.
func (t *triggerTracker) leaveAll() {
	for i := range t.inside {
		t.set(i, false)
	}
}

func (t *triggerTracker) set(trigger int, inside bool) {
	if t.inside[trigger] == inside {
		return
	}
	t.inside[trigger] = inside
	event := Event{Kind: TriggerLeft, Actor: t.local, Name: t.world.Level().Fixtures().Triggers[trigger].Name}
	if inside {
		event.Kind = TriggerEntered
	}
	t.events.add(event)
}
