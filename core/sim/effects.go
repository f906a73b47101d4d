package sim

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim/decl"
)

// What a hook does to anything but its own player or entity is an effect. Effects are queued, and carried out when the
// hook has returned. Those of hooks on workers wait for all players, and are then carried out in slot order.

const (
	// MaxEffects is how many effects the hooks of one player or entity may queue at one point. More are a Fault.
	MaxEffects = 1024
	// maxEffectDepth ends a chain in which each effect runs a hook that queues another, as when two players both
	// reflect damage.
	maxEffectDepth = 8
	// maxEffectsPerTick drops the rest, as a chain that branches would otherwise grow without bound. A blast counts
	// once more for each player and entity that it hurts.
	maxEffectsPerTick = 1 << 14
	// maxBlastM is the largest radius of an explosion, as in the rules.
	maxBlastM = 50
)

type effectKind uint8

const (
	orderEffect effectKind = iota
	damageEffect
	eventEffect
	spawnEffect
	blastEffect
)

type effect struct {
	kind  effectKind
	depth uint8
	slot  int32
	// command is the whole of an order. A damage, a blast and an event use some of its fields.
	command   Command
	zone      Zone
	weapon    uint8
	blast     Blast
	eventKind EventKind
	event     Event
	entity    Entity
}

// EffectsLeft returns how many more effects the hook may queue.
func (s *Step) EffectsLeft() int { return MaxEffects - s.queued }

// queue returns a new effect, which stays at that address until the hook returns.
func (s *Step) queue(kind effectKind) *effect {
	if s.EffectsLeft() == 0 {
		panic(fmt.Sprintf("it queued more than %d effects", MaxEffects))
	}
	queue := &s.scratch.effects
	if s.queued == 0 {
		*queue = slices.Grow(*queue, MaxEffects)
	}
	s.queued++
	// This many come first however the players are spread over the workers, as each worker goes in slot order.
	if len(*queue) >= maxEffectsPerTick {
		return &s.scratch.droppedEffect
	}
	*queue = append(*queue, effect{kind: kind, depth: s.depth + 1, slot: int32(s.slot), weapon: s.weapon})
	return &(*queue)[len(*queue)-1]
}

func clampAmount(amount int) uint16 { return uint16(min(max(amount, 0), math.MaxUint16)) }

// Damage hurts a player or an entity at the end of the tick, under the rule of friendly fire. A kill is credited to the
// hook's player, or to the owner of its entity, and to the weapon whose hook it is. The zone is reported with the hit,
// and does not scale the amount. Only the server deals damage.
func (s *Step) Damage(target ID, amount int, zone Zone) {
	e := s.queue(damageEffect)
	e.command = Command{Player: s.actor, Team: s.team, Entity: target, Amount: clampAmount(amount)}
	e.zone = min(zone, Limb)
}

// Heal gives a living player or an entity health back, up to what it starts with. Only the server heals.
func (s *Step) Heal(target ID, amount int) {
	s.Order(Command{Kind: Heal, Entity: target, Amount: clampAmount(amount)})
}

// Push adds to the velocity of a player on foot, or of an entity that can move.
func (s *Step) Push(target ID, velocity geom.Vec3) {
	s.Order(Command{Kind: Push, Entity: target, Velocity: clampLength(velocity, maxPushedMps)})
}

// Teleport puts a living player somewhere else, at rest. Nobody sees them move there.
func (s *Step) Teleport(player ID, feet geom.Vec3, yaw geom.Angle) {
	s.Order(Command{Kind: Teleport, Player: player, Feet: feet, Yaw: yaw})
}

// Remove deletes an entity, with no event.
func (s *Step) Remove(entity ID) { s.Order(Command{Kind: Remove, Entity: entity}) }

// Order queues any command but Join, Leave, Spawn, Enlist and Verdict, which are the server's.
func (s *Step) Order(c Command) {
	switch c.Kind {
	case Join, Leave, Spawn, Enlist, Verdict:
		panic("a hook cannot order Join, Leave, Spawn, Enlist or Verdict")
	default:
		s.queue(orderEffect).command = c
	}
}

// A Blast is an explosion's damage at its centre, which falls to nothing at its radius.
type Blast struct {
	RadiusM                 float32
	Damage, StructureDamage int
}

// Explode sets off a blast, as a grenade does. It is credited as Damage is.
func (s *Step) Explode(center geom.Vec3, blast Blast) {
	e := s.queue(blastEffect)
	e.command = Command{Player: s.actor, Team: s.team, Entity: s.source, Feet: center}
	e.blast = blast
}

// Spawn adds an entity from World.NewEntity at the end of the tick, for the hook's player or for the owner of its
// entity. Until it returns, the hook may change the result's Health, and what an EntityStep may. Nothing is added if
// the match has MaxEntities already, or if the pose is not a number.
func (s *Step) Spawn(e Entity) *Entity {
	queued := &s.queue(spawnEffect).entity
	*queued = e
	queued.Owner = s.actor
	queued.Team = s.team
	return queued
}

// HasRoomFor reports whether the match can take one more entity, and whether this one would overlap no player, no solid
// and none of the level but the ground under it. It is not for a hook on workers.
func (s *Step) HasRoomFor(e *Entity) bool {
	s.needSerial("HasRoomFor")
	return s.w.hasEntityCapacity() && s.w.Variant(e) != nil && e.hasValidPose() && s.w.isPlacementFree(s.w.shapeAt(e), solid.None)
}

// Emit reports one of the game's events, from the hook's player or entity; or Built, which clients know as a predicted
// effect of a player's. Until it returns, the hook may fill in the result's Words and From.
func (s *Step) Emit(kind EventKind) *Event {
	if kind != Built && s.w.game.Declaration.Event(uint8(kind)) == nil {
		panic(fmt.Sprintf("the game has no event %d", kind))
	}
	e := s.queue(eventEffect)
	e.command = Command{Player: s.actor, Team: s.team, Entity: s.source}
	e.eventKind = kind
	e.event.From = s.origin
	return &e.event
}

// applyWorkerEffects carries out the effects of all workers, in the order of the players who queued them.
func (w *World) applyWorkerEffects() {
	all := &w.scratch[0].effects
	for i := 1; i < len(w.scratch); i++ {
		*all = append(*all, w.scratch[i].effects...)
		w.scratch[i].effects = w.scratch[i].effects[:0]
	}
	slices.SortStableFunc(*all, func(a, b effect) int { return cmp.Compare(a.slot, b.slot) })
	w.applyEffects()
}

// applyEffects carries out the queued effects, and runs the hooks of the life changes that they and the commands cause.
func (w *World) applyEffects() {
	s, outerDepth := &w.scratch[0], w.effectDepth
	w.runLifeChanges()
	for i := 0; i < len(s.effects); i++ { //nolint:intrange // the hooks of a life change may add more
		w.effectCount++
		if e := &s.effects[i]; e.depth <= maxEffectDepth && w.effectCount <= maxEffectsPerTick {
			w.effectDepth = e.depth
			w.applyEffect(e)
			w.runLifeChanges()
		}
	}
	s.effects = s.effects[:0]
	w.effectDepth = outerDepth
	w.recordDisplaced()
}

func (w *World) applyEffect(e *effect) {
	c := &e.command
	switch e.kind {
	case orderEffect:
		w.applyOrder(c)
	case damageEffect:
		if c.Amount > 0 {
			w.queueDamage(PendingDamage{Actor: c.Player, Team: c.Team, Target: c.Entity, Amount: int(c.Amount), Zone: e.zone, Cause: ByGame, Weapon: e.weapon})
		}
	case eventEffect:
		w.emit(e)
	case spawnEffect:
		w.spawnDeclared(&e.entity)
	case blastEffect:
		if b := e.blast; b.RadiusM > 0 && c.Feet.Within(2*worldM) {
			r := rules.Projectile{BlastM: min(b.RadiusM, maxBlastM), Damage: int(clampAmount(b.Damage)), StructureDamage: int(clampAmount(b.StructureDamage))}
			before := len(w.damageQueue)
			w.explode(&r, c.Feet, PendingDamage{Actor: c.Player, Team: c.Team, Weapon: e.weapon}, w.frame.indexOf(c.Entity), 0)
			w.effectCount += len(w.damageQueue) - before
		}
	}
}

func (w *World) applyOrder(c *Command) {
	if c.Kind == Place && !w.hasEntityCapacity() {
		w.lastPlaced = -1
		return
	}
	w.apply(c)
	if slot := w.frame.slotOf(c.Player); c.Kind == Teleport && slot >= 0 {
		w.markDisplaced(&w.scratch[0], slot)
	}
}

// emit takes only the From and the Words from what the hook could change, as clients refuse an event that names a
// player or a team that cannot exist.
func (w *World) emit(e *effect) {
	c := &e.command
	switch kind := e.eventKind; {
	case !e.event.From.Within(maxPositionM):
	case kind == Built:
		w.events = append(w.events, Event{Kind: Built, Actor: c.Player, From: e.event.From})
	default:
		w.eventLayouts[kind-decl.FirstEvent].normalize(e.event.Words[:], false)
		w.events = append(w.events, Event{Kind: kind, Actor: c.Entity, Target: c.Player, Team: c.Team, From: e.event.From, Words: e.event.Words})
	}
}
