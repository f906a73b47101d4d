package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
)

// A hook writes straight into the frame. A guard remembers what it was handed, so that the frame is valid afterwards
// whatever it wrote. A change to something that hooks may not change is undone, and is a Fault. A position or a
// velocity that is not a number, as after a division by zero, is undone quietly.

// engineFields has the fields of a player that only the engine may change.
type engineFields struct {
	vehicle, carrier                          ID
	generation, heightCm                      uint16
	given                                     [rules.MaxSlots]uint8
	team                                      Team
	stance                                    Stance
	health, life, loadout, slot, seat, inHand uint8
	enclosed                                  bool
}

// These run for each player in every tick, so they work field by field: building a struct and copying it is slower.

func (f *engineFields) save(p *Player) {
	f.vehicle = p.Vehicle
	f.carrier = p.Carrier
	f.generation = p.Generation
	f.heightCm = p.HeightCm
	f.given = p.Given
	f.team = p.Team
	f.stance = p.Stance
	f.health = p.Health
	f.life = p.Life
	f.loadout = p.Loadout
	f.slot = p.Slot
	f.seat = p.Seat
	f.inHand = p.InHand
	f.enclosed = p.Enclosed
}

func (f *engineFields) matches(p *Player) bool {
	return f.vehicle == p.Vehicle && f.carrier == p.Carrier && f.generation == p.Generation && f.heightCm == p.HeightCm &&
		f.given == p.Given && f.team == p.Team && f.stance == p.Stance && f.health == p.Health && f.life == p.Life &&
		f.loadout == p.Loadout && f.slot == p.Slot && f.seat == p.Seat && f.inHand == p.InHand && f.enclosed == p.Enclosed
}

func (f *engineFields) restore(p *Player) {
	p.Vehicle = f.vehicle
	p.Carrier = f.carrier
	p.Generation = f.generation
	p.HeightCm = f.heightCm
	p.Given = f.given
	p.Team = f.team
	p.Stance = f.stance
	p.Health = f.health
	p.Life = f.life
	p.Loadout = f.loadout
	p.Slot = f.slot
	p.Seat = f.seat
	p.InHand = f.inHand
	p.Enclosed = f.enclosed
}

type playerGuard struct {
	player         *Player
	slot           int
	fixed          engineFields
	feet, velocity geom.Vec3
	yaw            geom.Angle
	lean           int8
}

type entityGuard struct {
	index  int
	before Entity
}

func (s *Step) guardPlayer(slot int) { s.guard(&s.frame.Players[slot], slot) }

func (s *Step) guard(p *Player, slot int) {
	for i := range s.scratch.playerGuards {
		if s.scratch.playerGuards[i].player == p {
			return
		}
	}
	s.scratch.playerGuards = append(s.scratch.playerGuards, playerGuard{})
	g := &s.scratch.playerGuards[len(s.scratch.playerGuards)-1]
	g.player = p
	g.slot = slot
	g.fixed.save(p)
	g.feet = p.Feet
	g.velocity = p.Velocity
	g.yaw = p.Yaw + p.BodyTurn
	g.lean = p.Lean
}

func (s *Step) guardEntity(index int) {
	if guarded := &s.w.guardedEntities[index/64]; *guarded>>(index%64)&1 == 0 {
		*guarded |= 1 << (index % 64)
		s.scratch.entityGuards = append(s.scratch.entityGuards, entityGuard{index, s.frame.Entities[index]})
	}
}

func (s *Step) checkGuards() {
	for i := range s.scratch.playerGuards {
		s.checkPlayer(&s.scratch.playerGuards[i])
	}
	s.scratch.playerGuards = s.scratch.playerGuards[:0]
	for i := range s.scratch.entityGuards {
		s.checkEntity(&s.scratch.entityGuards[i])
	}
	s.scratch.entityGuards = s.scratch.entityGuards[:0]
	if s.scratch.matchCopied && s.scratch.match != s.frame.Words {
		s.fail("it changed the state of the match, which a hook on workers may only read; use the point AfterWeapons")
	}
	s.scratch.matchCopied = false
}

func (s *Step) checkPlayer(g *playerGuard) {
	p := g.player
	if !g.fixed.matches(p) {
		g.fixed.restore(p)
		s.fail("it set a player's health, team, stance, seat or weapon; use Damage, Heal, SetStance or Order")
	}
	if p.Velocity != g.velocity {
		if !p.Velocity.Within(maxPositionM) {
			p.Velocity = g.velocity
		}
		p.Velocity = clampLength(p.Velocity, maxPushedMps)
		// The ground would hold on to a player who is thrown upwards.
		if p.Velocity.Y > max(g.velocity.Y, 0) && p.Vehicle == 0 {
			p.Grounded = false
		}
	}
	if p.Feet != g.feet && (!p.Feet.Within(2*worldM) || p.Vehicle != 0) {
		p.Feet = g.feet
	}
	p.Pitch = ClampPitch(p.Pitch)
	if p.Feet == g.feet && p.Yaw+p.BodyTurn == g.yaw && p.Lean == g.lean {
		return
	}
	p.Lean = 0 // the new pose may have a wall there
	if !s.alone {
		s.w.markDisplaced(s.scratch, g.slot)
	}
}

func (s *Step) checkEntity(g *entityGuard) {
	s.w.guardedEntities[g.index/64] &^= 1 << (g.index % 64)
	e, before := &s.frame.Entities[g.index], &g.before
	changed := *e
	*e = *before
	e.Words = changed.Words
	e.Timer = changed.Timer
	e.Team = min(changed.Team, Solo)
	if changed.Owner.namesPlayerSlot() {
		e.Owner = changed.Owner
	} else {
		s.fail("it gave an entity an owner who is no player")
	}
	if changed.hasValidPose() {
		e.Position = changed.Position
		e.Rotation = changed.Rotation
		e.Velocity = clampLength(changed.Velocity, maxPushedMps)
	}
	if e.Position != before.Position || e.Rotation != before.Rotation || e.Velocity != before.Velocity {
		e.Resting = false
		s.w.settle(e)
		s.w.followMove(g.index, before)
		s.w.recordLatePose(e)
		s.w.refitEntity(g.index)
	}
	if changed.ID != e.ID || changed.Kind != e.Kind || changed.Variant != e.Variant || changed.Health != e.Health {
		s.fail("it set an entity's id, kind, variant or health; use Damage, Heal or Remove")
	}
}

// hasValidPose reports whether a game may give an entity its position, rotation and velocity.
func (e *Entity) hasValidPose() bool {
	size := e.Rotation.Dot(e.Rotation)
	return e.Position.Within(2*worldM) && e.Velocity.Within(maxPositionM) && size > 0.9 && size < 1.1
}

// markDisplaced leaves a player for recordDisplaced. s is the scratch space of the worker that has moved them.
func (w *World) markDisplaced(s *scratch, slot int) {
	w.actions[slot].displaced = true
	s.displaced = true
}

// recordDisplaced updates the pose history and the broadphase for the players whom hooks or their effects have moved.
func (w *World) recordDisplaced() {
	found := false
	for i := range w.scratch {
		found = found || w.scratch[i].displaced
		w.scratch[i].displaced = false
	}
	if !found {
		return
	}
	for slot := range w.actions {
		if a := &w.actions[slot]; a.displaced {
			a.displaced = false
			w.recordPlayerPose(slot)
			w.broadphase.proxies[slot].include(&w.frame.Players[slot])
			w.updateBox(slot)
		}
	}
}
