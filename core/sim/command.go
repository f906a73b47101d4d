package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim/decl"
)

// A CommandKind says what a command does.
type CommandKind uint8

// The commands. One that does not apply, such as a Spawn for someone who left, does nothing.
const (
	// Join puts Player into a free slot, on Team. The player is not alive until a Spawn. For a player who rejoins,
	// Entity is their previous id, and they own again their entities of the game's kinds.
	Join CommandKind = iota + 1
	// Leave frees the slot of Player.
	Leave
	// Spawn puts Player at Feet, facing Yaw, with full health and the loadout Variant.
	Spawn
	// Teleport puts a living Player at Feet, facing Yaw, at rest and out of any vehicle.
	Teleport
	// Switch sends the mover Entity to its Open or its closed end.
	Switch
	// Place makes a Projectile, a Vehicle or an entity of one of the game's kinds: What, of Variant, for Team and
	// Player. It stands on Feet, facing Yaw, and one that can move starts at Velocity.
	Place
	// Remove deletes Entity with no event or explosion, and ejects its riders.
	Remove
	// Damage takes Amount from Entity, which may be a player. A kill is credited to Player.
	Damage
	// Enlist moves Player to Team. It ends their life, with no event.
	Enlist
	// Heal gives Amount back to Entity, which may be a player, up to the health that it starts with.
	Heal
	// Push adds Velocity to that of Entity, which may be a player on foot.
	Push
	// Give puts the rules' weapon Variant into Slot of a living Player, with full ammunition. NoWeapon empties the slot,
	// unless it has their only weapon.
	Give
	// Supply adds Amount spare rounds to Slot of a living Player, up to what the rules start that weapon with.
	Supply
	// Set changes the game's state of Entity: a player, an entity, LastPlaced, or zero for the match. The word Slot
	// takes the bits Mask of Value. AppendSet makes these.
	Set
	// Verdict changes the tick's damage number Value to Amount. It records a mode's say over that damage.
	Verdict
	// Load gives Slot of a living Player Value rounds in the magazine and Amount spare ones, each up to what the rules
	// start that weapon with.
	Load
)

// LastPlaced stands, as the Entity of a Set, for the one that the last Place of the tick has made.
const LastPlaced = ID(1<<32 - 1)

// A Command is a change that the server orders, as opposed to one that a player's input causes.
type Command struct {
	Kind           CommandKind
	Team           Team
	What           EntityKind
	Variant        uint8
	Open           bool
	Yaw            geom.Angle
	Amount         uint16
	Player, Entity ID
	Feet, Velocity geom.Vec3
	Slot           uint8
	Mask, Value    uint32
}

// applyCommands carries out a tick's commands, and notes what each Place has made.
func (w *World) applyCommands(commands []Command) {
	w.placements = w.placements[:0]
	for i := range commands {
		before := len(w.pendingSpawns)
		w.apply(&commands[i])
		if commands[i].Kind == Place {
			w.placements = append(w.placements, placement{made: len(w.pendingSpawns) > before, index: before})
		}
	}
	w.flushSpawns()
	for i := range w.placements {
		if p := &w.placements[i]; p.made {
			p.id = w.insertedIDs[p.index]
		}
	}
}

// A placement is the outcome of a Place: whether it made an entity, at which index of pendingSpawns, and its id.
type placement struct {
	made  bool
	index int
	id    ID
}

func (w *World) apply(c *Command) {
	if !c.Feet.Within(2*worldM) || !c.Velocity.Within(maxSpeedMps) || c.Team > Solo || !c.Player.namesPlayerSlot() {
		if c.Kind == Place {
			w.lastPlaced = -1
		}
		return
	}
	p, e := w.frame.Player(c.Player), w.frame.Entity(c.Entity)
	switch {
	case c.Kind == Join:
		w.join(c)
	case c.Kind == Leave && p != nil:
		w.unseat(p)
		*p = Player{Generation: p.Generation}
	case c.Kind == Spawn && p != nil && int(c.Variant) < len(w.loadouts):
		w.unseat(p)
		*p = w.newLife(p, c.Variant)
		w.teleport(p, c)
		w.noteLifeChange(Spawned, c.Player, 0)
	case c.Kind == Teleport && p != nil && p.Alive():
		w.teleport(p, c)
		w.noteLifeChange(Teleported, c.Player, 0)
	case c.Kind == Switch && e != nil && e.Kind == Mover:
		e.switchMover(c.Open, 0)
	case c.Kind == Place:
		w.placeEntity(c)
	case c.Kind == Remove && e != nil:
		w.remove(e)
	case c.Kind == Damage && c.Amount > 0:
		w.queueDamage(PendingDamage{Actor: c.Player, Target: c.Entity, Amount: int(c.Amount), Cause: ByCommand})
	case c.Kind == Enlist && p != nil && c.Team != NoTeam:
		w.enlist(p, c)
	case c.Kind == Heal:
		w.heal(c.Entity, int(c.Amount))
	case c.Kind == Push:
		w.addVelocity(c.Entity, c.Velocity)
	case c.Kind == Give && p != nil && p.Alive() && c.Variant == NoWeapon:
		w.takeAway(p, c.Slot)
	case c.Kind == Give && p != nil && p.Alive():
		w.give(p, c.Slot, c.Variant)
	case c.Kind == Supply && p != nil && p.Alive():
		w.supply(p, c.Slot, c.Amount)
	case c.Kind == Load && p != nil && p.Alive():
		w.load(p, c.Slot, c.Value, c.Amount)
	case c.Kind == Set:
		w.set(c)
	case c.Kind == Verdict:
		w.verdicts = append(w.verdicts, *c)
	}
}

func (w *World) enlist(p *Player, c *Command) {
	if p.Alive() {
		w.noteLifeChange(Died, c.Player, 0)
	}
	w.unseat(p)
	p.Team = c.Team
	p.endLife()
}

func (w *World) addVelocity(target ID, change geom.Vec3) {
	p, e := w.frame.Player(target), w.frame.Entity(target)
	switch {
	case p != nil && p.Alive() && p.Vehicle == 0:
		p.Velocity = clampLength(p.Velocity.Add(change), maxPushedMps)
		p.Grounded = p.Grounded && change.Y <= 0
	case e == nil || w.kinds[e.Kind].Motion == decl.Static || e.Kind == Mover:
	case !e.Position.Within(2 * worldM): // pushes in every tick would take it beyond maxPositionM
	case e.Kind == Vehicle:
		const maxVehicleMps = 60 // twice the fastest that the rules allow, which the solver still keeps out of walls
		e.Velocity = clampLength(e.Velocity.Add(change), maxVehicleMps)
		e.wake()
	default:
		e.Velocity = clampLength(e.Velocity.Add(change), maxPushedMps)
		e.Resting = false
		e.Epoch++
	}
}

func (w *World) join(c *Command) {
	f, slot := w.frame, c.Player.Slot()
	if slot >= MaxPlayers || c.Player.Generation() == 0 || c.Team == NoTeam {
		return
	}
	for len(f.Players) <= slot {
		f.Players = append(f.Players, Player{})
		f.playerHistories = append(f.playerHistories, poseHistory{})
	}
	if !f.Players[slot].Present() {
		f.Players[slot] = Player{Generation: c.Player.Generation(), Team: c.Team, HeightCm: w.stances[Standing].heightCm, Grounded: true}
		copy(f.Players[slot].Words[:], w.playerLayout.initial)
		if slot < len(f.playerHistories) {
			f.playerHistories[slot] = poseHistory{}
		}
		for i := range f.Entities {
			if e := &f.Entities[i]; w.Variant(e) != nil && e.Owner == c.Entity && c.Entity != 0 {
				e.Owner = c.Player
			}
		}
	}
}

// newLife returns a player at the start of a life with one of the rules' loadouts, not yet positioned.
func (w *World) newLife(p *Player, loadout uint8) Player {
	spawned := Player{
		Generation: p.Generation, Team: p.Team, Life: p.Life, Shots: p.Shots,
		Health: uint8(w.rules.Body.Health), HeightCm: w.stances[Standing].heightCm, Loadout: loadout,
	}
	w.playerLayout.renew(spawned.Words[:], p.Words[:])
	for slot, weapon := range w.loadouts[loadout] {
		spawned.Rounds[slot] = uint8(weapon.Magazine)
		spawned.Spare[slot] = uint16(weapon.SpareRounds)
	}
	return spawned
}

func (w *World) teleport(p *Player, c *Command) {
	w.unseat(p)
	p.Life++
	p.Feet = c.Feet
	p.Yaw = c.Yaw
	p.SpawnYaw = c.Yaw
	p.BodyTurn = 0
	p.Lean = 0
	p.Velocity = geom.Vec3{}
	p.Grounded = false
	p.Carrier = 0
}

func (w *World) placeEntity(c *Command) {
	w.lastPlaced = -1
	e, declared := w.NewEntity(c.What, c.Variant, c.Feet, c.Yaw)
	switch variant := int(c.Variant); {
	case c.What == Vehicle && variant < len(w.rules.Vehicles):
		w.pendingSpawns = append(w.pendingSpawns, w.newVehicle(c.Variant, c.Feet, c.Yaw))
		return
	case c.What == Projectile && variant < len(w.rules.Projectiles):
		e = w.newProjectile(c.Variant, c.Feet, c.Velocity)
	case declared:
		e.Velocity = c.Velocity
		w.settle(&e)
	default:
		return
	}
	e.Owner = c.Player
	e.Team = c.Team
	w.lastPlaced = len(w.pendingSpawns)
	w.pendingSpawns = append(w.pendingSpawns, e)
}

// remove marks an entity for the next flushSpawns to delete, and wakes any vehicle that may be resting on it.
func (w *World) remove(e *Entity) {
	f := w.frame
	for slot := range f.Players {
		if p := &f.Players[slot]; p.Vehicle == e.ID {
			w.unseat(p)
		}
	}
	if body := w.solidOf(e); body.Hull != nil {
		w.wakeVehiclesNear(body.Bounds)
	}
	w.markRemoved(e)
}
