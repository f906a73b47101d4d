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

// A TriggerOutcome is what the hooks of triggers did to a player in MoveWithTriggers, beside changing them directly.
type TriggerOutcome struct {
	Teleported bool
	// Damage is what they would have dealt. The player's health stays as it was.
	Damage int
}

// MoveWithTriggers is Move, and then the game's hooks for the triggers that the player touches, with the teleports and
// pushes that those order. Tools use it to learn where a jump pad or a teleporter leads. The player must be Alive. There
// are no entities, so a script's trigger that has variables does nothing.
func (w *World) MoveWithTriggers(p *Player, in Input) (outcome TriggerOutcome) {
	if len(w.game.Hooks.Trigger) == 0 || len(w.triggers) == 0 {
		w.Move(p, in)
		return outcome
	}
	s := &w.scratch[0]
	before := Player{Feet: p.Feet, Health: p.Health, HeightCm: p.HeightCm, Stance: p.Stance}
	w.Move(p, in)
	w.findContacts(&before, p)
	for _, contact := range w.contacts {
		queued, step := len(s.effects), &s.playerStep
		step.Step = Step{w: w, scratch: s, frame: &w.noFrame, space: w.levelSpace, parallel: true, alone: true, point: "Trigger"}
		step.bind(0, p, &in)
		step.guard(p, 0)
		step.runTrigger(contact)
		for i := queued; i < len(s.effects); i++ {
			w.applyAlone(&s.effects[i], p, &outcome)
		}
		s.effects = s.effects[:queued]
	}
	return outcome
}

// applyAlone carries out an effect for a player who is in no frame, and so is its only possible target.
func (w *World) applyAlone(e *effect, p *Player, outcome *TriggerOutcome) {
	switch c := &e.command; {
	case e.kind == damageEffect:
		outcome.Damage += int(c.Amount)
	case e.kind != orderEffect:
	case c.Kind == Teleport && c.Feet.Within(2*worldM):
		w.teleport(p, c)
		outcome.Teleported = true
	case c.Kind == Push && c.Velocity.Within(maxSpeedMps):
		p.Velocity = clampLength(p.Velocity.Add(c.Velocity), maxPushedMps)
		p.Grounded = p.Grounded && c.Velocity.Y <= 0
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
