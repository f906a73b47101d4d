package sim

import (
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
)

// A damage is an amount to take from a player or an entity at the end of the tick.
type damage struct {
	actor  ID
	team   Team
	target ID
	amount int
	zone   Zone
}

func scaleDamage(amount int, factor float32) int {
	return int(geom.Round(float32(float32(amount) * factor)))
}

// Hostile reports whether one team can harm another. Anyone can harm an entity that has no team.
func (w *World) Hostile(attacker, target Team) bool {
	return attacker != target || target == NoTeam || w.rules.Match.FriendlyFire
}

// queueDamage queues damage for the end of the tick. A client's prediction deals none.
func (w *World) queueDamage(b damage) {
	if !w.frame.partial {
		w.damageQueue = append(w.damageQueue, b)
	}
}

// runTimers explodes the projectiles whose fuse has ended, and counts down the lifetimes of buildables and vehicles.
func (w *World) runTimers() {
	for i := range w.frame.Entities {
		switch e := &w.frame.Entities[i]; e.Kind {
		case Projectile:
			if e.Timer == 0 {
				w.explode(e.Variant, e.Position, e.Owner, e.Team, solid.None, w.directHits[i])
				e.Kind = 0
			}
		case Buildable:
			e.Timer = max(e.Timer, 1) - 1
			if e.Timer == 0 && !w.frame.partial {
				w.remove(e)
			}
		case Vehicle:
			w.runVehicleTimer(e)
		default:
		}
	}
}

func (w *World) resolveDamage() {
	f := w.frame
	for i := 0; i < len(w.damageQueue); i++ { //nolint:intrange // a vehicle that explodes adds more
		if b := w.damageQueue[i]; b.target.IsPlayer() {
			w.damagePlayer(b)
		} else {
			w.damageEntity(b)
		}
	}
	for slot := range f.Players {
		switch p := &f.Players[slot]; {
		case p.Alive() && p.Feet.Y < w.killY() && !f.partial:
			w.kill(f.ID(slot), 0)
		case !p.Alive() && p.Present() && p.DeadTicks < math.MaxInt32:
			p.DeadTicks++
		}
	}
}

func (w *World) damagePlayer(b damage) {
	p := w.frame.Player(b.target)
	// A player's own explosions hurt them even without friendly fire.
	if p == nil || !p.Alive() || b.actor != b.target && !w.Hostile(b.team, p.Team) {
		return
	}
	amount := min(b.amount, int(p.Health))
	w.events = append(w.events, Event{Kind: Hit, Actor: b.actor, Target: b.target, Damage: uint16(amount), Zone: b.zone})
	p.Health -= uint8(amount)
	if !p.Alive() {
		w.kill(b.target, b.actor)
	}
}

func (w *World) damageEntity(b damage) {
	e := w.frame.Entity(b.target)
	if e == nil || e.Kind == 0 || e.Health == 0 || b.amount <= 0 {
		return
	}
	// An empty vehicle that is still rolling has a team only for attribution, so anyone may damage it.
	if empty := e.Kind == Vehicle && e.Seats == 0; !empty && !w.Hostile(b.team, e.Team) {
		return
	}
	amount := min(b.amount, int(e.Health))
	w.events = append(w.events, Event{Kind: Hit, Actor: b.actor, Target: b.target, Damage: uint16(amount)})
	e.Health -= uint16(amount)
	if e.Health > 0 {
		return
	}
	w.events = append(w.events, Event{Kind: Destroyed, Actor: b.actor, Target: b.target, From: e.Position})
	if e.Kind == Vehicle {
		w.destroyVehicle(e, b)
	} else {
		w.remove(e)
	}
}

func (w *World) killY() float32 { return w.level.Bounds().Min.Y - w.rules.Match.KillDepthM }

func (w *World) kill(victim, killer ID) {
	p := w.frame.Player(victim)
	if p.Vehicle != 0 {
		w.exitVehicle(p)
		w.unseat(p)
	}
	p.Health = 0
	p.Velocity = geom.Vec3{}
	p.Sprinting = false
	p.Ladder = 0
	p.ReloadTicks = 0
	p.CooldownTicks = 0
	p.AimTicks = 0
	p.RecoilYaw = 0
	p.RecoilPitch = 0
	w.events = append(w.events, Event{Kind: Killed, Actor: killer, Target: victim})
}

// RespawnTicks returns how long a dead player still has to wait.
func (w *World) RespawnTicks(p *Player) int {
	return max(int(ticksIn(w.rules.Match.RespawnS))-int(p.DeadTicks), 0)
}
