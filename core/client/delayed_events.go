package client

import (
	"slices"

	"github.com/salient-net/salient/core/sim"
)

// maxDelayedEvents is how many events wait for the view. Beyond it the oldest is given to the game early.
const maxDelayedEvents = 1024

// delayedEvents holds the game's events of other players and of entities until the view shows their tick. They would
// otherwise come 100 ms before what they belong to is drawn.
type delayedEvents struct {
	// waiting is in the order of the ticks.
	waiting []delayedEvent
}

type delayedEvent struct {
	tick  sim.Tick
	event Event
}

func (d *delayedEvents) add(tick sim.Tick, e *Event, to *eventQueue) {
	if len(d.waiting) == maxDelayedEvents {
		d.release(maxDelayedEvents/2, to)
	}
	d.waiting = append(d.waiting, delayedEvent{tick, *e})
}

// releaseUntil gives the game the events up to a tick.
func (d *delayedEvents) releaseUntil(tick sim.Tick, to *eventQueue) {
	count := 0
	for count < len(d.waiting) && d.waiting[count].tick.Since(tick) <= 0 {
		count++
	}
	d.release(count, to)
}

func (d *delayedEvents) releaseAll(to *eventQueue) { d.release(len(d.waiting), to) }

func (d *delayedEvents) release(count int, to *eventQueue) {
	for i := range count {
		to.add(d.waiting[i].event)
	}
	d.waiting = slices.Delete(d.waiting, 0, count)
}
