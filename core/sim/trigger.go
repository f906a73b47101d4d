package sim

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
)

// InTrigger reports whether a living player's capsule reaches into one of the map's triggers.
func (w *World) InTrigger(p *Player, trigger int) bool {
	return p.Alive() && w.scratch[0].probe.Overlaps(&w.triggers[trigger], w.Capsule(p))
}

// runTriggers reports who entered and left each trigger. It compares the two frames, and so keeps no state of its own.
func (w *World) runTriggers() {
	if w.frame.partial || len(w.triggers) == 0 {
		return
	}
	var nobody Player
	for slot := range w.frame.Players {
		before, after := &nobody, &w.frame.Players[slot]
		if slot < len(w.previous.Players) {
			before = &w.previous.Players[slot]
		}
		same := before.Generation == after.Generation
		if same && before.Feet == after.Feet && before.HeightCm == after.HeightCm && before.Alive() == after.Alive() {
			continue
		}
		for _, i := range w.triggersNear(before, after) {
			was := w.InTrigger(before, int(i))
			is := w.InTrigger(after, int(i))
			if was && (!is || !same) {
				w.events = append(w.events, Event{Kind: TriggerLeft, Actor: NewID(slot, before.Generation), Trigger: uint16(i)})
			}
			if is && (!was || !same) {
				w.events = append(w.events, Event{Kind: TriggerEntered, Actor: w.frame.ID(slot), Trigger: uint16(i)})
			}
		}
	}
}

// runTriggerContacts runs the game's hooks for each trigger that a living player is in, or has just left. Unlike the
// events, these are predicted.
func (w *World) runTriggerContacts() {
	if len(w.game.Hooks.Trigger) == 0 || len(w.triggers) == 0 {
		return
	}
	var nobody Player
	for slot := range w.frame.Players {
		before, after := &nobody, &w.frame.Players[slot]
		if !after.Alive() || w.isObstacle(slot) {
			continue
		}
		if slot < len(w.previous.Players) && w.previous.Players[slot].Generation == after.Generation {
			before = &w.previous.Players[slot]
		}
		// The contacts are all found first, as a hook may move the player.
		w.findContacts(before, after)
		feet := after.Feet
		for _, contact := range w.contacts {
			w.runTriggerHooks(slot, contact)
			w.applyEffects()
		}
		// The next tick cannot tell that the player was in a trigger which these hooks have taken them out of.
		for _, contact := range w.contacts {
			if !contact.Left && after.Feet != feet && !w.InTrigger(after, contact.Index) {
				w.runTriggerHooks(slot, TriggerContact{Index: contact.Index, Name: contact.Name, Left: true})
				w.applyEffects()
			}
		}
	}
}

// findContacts sets the world's contacts to those of a player in a tick.
func (w *World) findContacts(before, after *Player) {
	w.contacts = w.contacts[:0]
	for _, i := range w.triggersNear(before, after) {
		was, is := w.InTrigger(before, int(i)), w.InTrigger(after, int(i))
		if was || is {
			w.contacts = append(w.contacts, TriggerContact{int(i), w.level.Fixtures().Triggers[i].Name, !was, !is})
		}
	}
}

// triggersNear returns, in rising order, the triggers that a player may have touched in either of two frames. The list
// is in the scratch space.
func (w *World) triggersNear(before, after *Player) []int32 {
	s := &w.scratch[0]
	s.found = s.found[:0]
	path := geom.Box{Min: before.Feet.Min(after.Feet), Max: before.Feet.Max(after.Feet)}
	w.triggerReach.EachOverlapping(&path, func(trigger int) { s.found = append(s.found, int32(trigger)) })
	slices.Sort(s.found)
	return s.found
}
