package interest

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// This file answers what a client may be told of the player or the entity that an event names. An event comes up to two
// ticks after the observer's last Update, and its entity may have been removed since.

// IsSecret reports whether an entity must not be named to a client that does not know of it. The engine's kinds and the
// structures may be, as they can be felt or heard without being seen.
func (s *Scene) IsSecret(id sim.ID) bool {
	if !s.indexed(id) {
		return !id.IsPlayer()
	}
	sets := &s.blockOf(id.Slot()).bySecrecy
	return (sets[public]|sets[projectile]|sets[structure])&bit(true, id.Slot()) == 0
}

// IsOpenTo reports whether the player in a slot may know of an entity, wherever the two are: it is public, or their
// own, or their team has it or has seen it.
func (s *Scene) IsOpenTo(slot int, id sim.ID) bool {
	return s.indexed(id) && s.blockOf(id.Slot()).openTo(s.frame.ID(slot), s.team(slot), bit(true, id.Slot())) != 0
}

// Follows reports whether a client knows of a player or an entity, or is about to be told of an entity that has just
// spawned.
func (o *Observer) Follows(id sim.ID) bool {
	s := o.scene
	if s == nil || !s.indexed(id) || s.slotInfo(id.Slot()).spawnedAt <= o.updatedAt {
		return o.Knows(id)
	}
	at := s.blockOf(id.Slot()).positions.at(id.Slot() % blockSlots)
	return s.IsOpenTo(o.slot, id) && at.Sub(s.feet(o.slot)).Length() <= s.rules.RangeM
}

// MayKnowPlace reports whether a client that Follows a player or an entity may know that it is at a point. It may not
// know where a player has spawned or teleported to since its last Update.
func (o *Observer) MayKnowPlace(id sim.ID, point geom.Vec3) bool {
	const lastStepM = 4
	if !id.IsPlayer() {
		return true
	}
	p := &o.scene.players[id.Slot()]
	return p.appearedAt <= o.updatedAt || point.Sub(p.left).Within(lastStepM)
}
