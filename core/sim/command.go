package sim

import "github.com/salient-net/salient/core/geom"

// A CommandKind says what a command does.
type CommandKind uint8

// The commands. One that does not apply, such as a Spawn for someone who left, does nothing.
const (
	// Join puts Player into a free slot, on Team. The player is not alive until a Spawn. For a player who rejoins,
	// Entity is their previous id, and they own again what they built.
	Join CommandKind = iota + 1
	// Leave frees the slot of Player.
	Leave
	// Spawn puts Player at Feet, facing Yaw, with full health and the loadout Variant.
	Spawn
	// Teleport puts a living Player at Feet, facing Yaw, at rest and out of any vehicle.
	Teleport
	// Switch sends the mover Entity to its Open or its closed end.
	Switch
	// Place makes a Projectile, a Vehicle or a Buildable: What, of Variant, for Team and Player. It
	// stands on Feet, facing Yaw, and a projectile flies from there at Velocity.
	Place
	// Remove deletes Entity with no event or explosion, and ejects its riders.
	Remove
	// Damage takes Amount from Entity, which may be a player. A kill is credited to Player.
	Damage
	// Enlist moves Player to Team. It ends their life, with no event.
	Enlist
)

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
}

func (w *World) apply(c Command) {
	if !c.Feet.Within(2*worldM) || !c.Velocity.Within(maxSpeedMps) || c.Team > TeamB {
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
	case c.Kind == Teleport && p != nil && p.Alive():
		w.teleport(p, c)
	case c.Kind == Switch && e != nil && e.Kind == Mover:
		e.switchMover(c.Open, 0)
	case c.Kind == Place:
		w.placeEntity(c)
	case c.Kind == Remove && e != nil:
		w.remove(e)
	case c.Kind == Damage && c.Amount > 0:
		w.queueDamage(damage{actor: c.Player, target: c.Entity, amount: int(c.Amount)})
	case c.Kind == Enlist && p != nil && c.Team != NoTeam:
		w.unseat(p)
		p.Team = c.Team
		p.Health = 0
		p.Velocity = geom.Vec3{}
	}
}

func (w *World) join(c Command) {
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
		if slot < len(f.playerHistories) {
			f.playerHistories[slot] = poseHistory{}
		}
		for i := range f.Entities {
			if e := &f.Entities[i]; e.Kind == Buildable && e.Owner == c.Entity && c.Entity != 0 {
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
	for slot, weapon := range w.loadouts[loadout] {
		spawned.Rounds[slot] = uint8(weapon.Magazine)
		spawned.Spare[slot] = uint16(weapon.SpareRounds)
	}
	return spawned
}

func (w *World) teleport(p *Player, c Command) {
	w.unseat(p)
	p.Life++
	p.Feet = c.Feet
	p.Yaw = c.Yaw
	p.SpawnYaw = c.Yaw
	p.BodyTurn = 0
	p.Velocity = geom.Vec3{}
	p.Grounded = false
	p.Carrier = 0
	p.Ladder = 0
}

func (w *World) placeEntity(c Command) {
	var e Entity
	switch variant := int(c.Variant); {
	case c.What == Projectile && variant < len(w.rules.Projectiles):
		e = w.newProjectile(c.Variant, c.Feet, c.Velocity)
	case c.What == Buildable && variant < len(w.rules.Buildables):
		e = w.newBuildable(c.Variant, c.Feet, c.Yaw)
	case c.What == Vehicle && variant < len(w.rules.Vehicles):
		w.pendingSpawns = append(w.pendingSpawns, w.newVehicle(c.Variant, c.Feet, c.Yaw))
		return
	default:
		return
	}
	e.Owner = c.Player
	e.Team = c.Team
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
	e.Kind = 0
}
