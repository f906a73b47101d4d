package client

import (
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// casualties remembers who was put out of the fight, and when. That explains a predicted hit which the server did not
// confirm. In a game with the library's mechanic downed, being downed counts as well as dying.
type casualties struct {
	// deaths and downs have each slot's latest. A down is forgotten when the player is revived.
	deaths, downs [sim.MaxPlayers]casualty
	// wentDown and revived are the mechanic's events, or zero.
	wentDown, revived sim.EventKind
}

type casualty struct {
	id   sim.ID
	tick sim.Tick
}

func (c *casualties) start(game *decl.Game) {
	for i := range game.Events {
		switch game.Events[i].Path() {
		case "downed.went_down":
			c.wentDown = sim.EventKind(decl.FirstEvent + i)
		case "downed.revived":
			c.revived = sim.EventKind(decl.FirstEvent + i)
		}
	}
}

// observe takes an event from the server.
func (c *casualties) observe(tick sim.Tick, event *Event) {
	record := func(list *[sim.MaxPlayers]casualty, id sim.ID, value casualty) {
		if id.Slot() < sim.MaxPlayers {
			list[id.Slot()] = value
		}
	}
	switch {
	case event.Kind == Killed:
		record(&c.deaths, event.Target, casualty{event.Target, tick})
	case event.Kind != GameEvent:
	case event.Number == c.wentDown:
		record(&c.downs, event.Actor, casualty{event.Actor, tick})
	case event.Number == c.revived:
		record(&c.downs, sim.ID(event.Words[0]), casualty{})
	}
}

// wasOut reports whether a player died in a span of ticks, or was down at its end.
func (c *casualties) wasOut(id sim.ID, after, until sim.Tick) bool {
	death, down := c.deaths[id.Slot()], c.downs[id.Slot()]
	died := death.id == id && death.tick.Since(until) <= 0
	if died && death.tick.Since(after) > 0 {
		return true
	}
	return down.id == id && down.tick.Since(until) <= 0 && (!died || down.tick.Since(death.tick) > 0)
}
