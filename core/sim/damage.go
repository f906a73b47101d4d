package sim

import (
	"math"
	"slices"

	"github.com/salient-net/salient/core/geom"
)

// A Cause is what dealt a damage.
type Cause uint8

// The causes.
const (
	ByBullet Cause = iota + 1
	ByBlast
	// ByFall is also for falling off the map, and ByVehicle for a crash and for being run over.
	ByFall
	ByVehicle
	// ByCommand is the server's or a mode's order, and ByGame that of a game's hook.
	ByCommand
	ByGame
	ByDrowning
	ByMelee

	// LastCause is the highest.
	LastCause Cause = iota
)

var causeNames = [...]string{
	ByBullet: "bullet", ByBlast: "blast", ByFall: "fall", ByVehicle: "vehicle", ByCommand: "command", ByGame: "game",
	ByDrowning: "drowning", ByMelee: "melee",
}

// Name returns the cause as exported replays and the evidence stream spell it, or nothing if it is no cause.
func (c Cause) Name() string {
	if c > LastCause {
		return ""
	}
	return causeNames[c]
}

// A PendingDamage is an amount that is about to be taken from a player or an entity.
type PendingDamage struct {
	// Actor gets the credit, and Team decides whether it is friendly fire.
	Actor  ID
	Team   Team
	Target ID
	// Amount is all that a game's hook or a mode can change. Zero cancels the damage.
	Amount int
	Zone   Zone
	Cause  Cause
	// Weapon is one more than an index into the rules, or zero.
	Weapon uint8
	// Point is where a bullet, a blow or a blast met the target, and Direction the unit vector along which it came. If
	// an entity was hit at a pose in the past, they are turned and moved with it to its present one.
	Point, Direction geom.Vec3
	// flownM is how far a bullet had flown, or a blow had reached.
	flownM float32
}

type queuedDamage struct {
	PendingDamage
	// depth is how many effects of hooks in a row have led to it.
	depth uint8
}

func scaleDamage(amount int, factor float32) int {
	return int(geom.Round(float32(float32(amount) * factor)))
}

// queueDamage queues damage for the end of the tick. A client's prediction deals none.
func (w *World) queueDamage(d PendingDamage) {
	if !w.frame.partial {
		w.damageQueue = append(w.damageQueue, queuedDamage{d, w.effectDepth})
	}
}

// runTimers explodes the projectiles whose fuse has ended, and counts down the lifetimes of the other entities.
func (w *World) runTimers() {
	for i := range w.frame.Entities {
		switch e := &w.frame.Entities[i]; e.Kind {
		case Projectile:
			if e.Timer == 0 || e.Open {
				w.runFuse(i)
			}
		case Vehicle:
			w.runVehicleTimer(e)
		case 0, Mover, Destructible:
		default:
			// There may be thousands that only count down.
			if w.kinds[e.Kind].onlyAges && e.Timer > 1 {
				e.Timer--
			} else {
				w.runLifetime(e)
			}
		}
	}
}

// launcherOf returns one more than the index of the first weapon that launches a projectile, or zero.
func (w *World) launcherOf(projectile uint8) uint8 {
	return uint8(1 + slices.IndexFunc(w.weapons, func(weapon *weapon) bool { return weapon.launches == int(projectile) }))
}

func (w *World) resolveDamage() {
	f := w.frame
	w.dealDamage()
	for slot := range f.Players {
		switch p := &f.Players[slot]; {
		case p.Alive() && p.Feet.Y < w.killY() && !f.partial:
			w.kill(w.credited(PendingDamage{Target: f.ID(slot), Cause: ByFall}))
			w.applyEffects()
		case !p.Alive() && p.Present() && p.DeadTicks < math.MaxInt32:
			p.DeadTicks++
		}
	}
	w.dealDamage() // for the hooks of those who fell
}

// dealDamage deals what has been queued since it last ran.
func (w *World) dealDamage() {
	for ; w.damageDealt < len(w.damageQueue); w.damageDealt++ { // hooks, and a vehicle that explodes, add more
		d := w.damageQueue[w.damageDealt]
		w.effectDepth = d.depth
		if d.Target.IsPlayer() {
			w.damagePlayer(d.PendingDamage)
		} else {
			w.damageEntity(d.PendingDamage)
		}
		w.applyEffects()
	}
	w.effectDepth = 0
}

// judgeDamage gives the game's hooks and then the judge, or a recorded verdict, their say over the damage that is
// being dealt. It reports false if they cancel it.
func (w *World) judgeDamage(d *PendingDamage, team Team, position geom.Vec3) bool {
	first := d.Amount
	if len(w.game.Hooks.Damage) > 0 {
		w.judged = *d
		w.runDamageHooks(w.game.Hooks.Damage, damageSalt, &w.judged, team, position)
		d.Amount = int(clampAmount(w.judged.Amount))
	}
	number := uint32(w.damageDealt)
	switch {
	case d.Amount == 0 && first != 0:
	case w.judge != nil:
		w.judged = *d
		w.judge(w.frame, &w.judged)
		if w.judged.Amount != d.Amount {
			d.Amount = int(clampAmount(w.judged.Amount))
			w.verdicts = append(w.verdicts, Command{Kind: Verdict, Value: number, Amount: uint16(d.Amount)})
		}
	default:
		if at := slices.IndexFunc(w.verdicts, func(c Command) bool { return c.Value == number }); at >= 0 {
			d.Amount = int(w.verdicts[at].Amount)
		}
	}
	return d.Amount > 0 || first == 0
}

func (d *PendingDamage) event(kind EventKind) Event {
	return Event{Kind: kind, Actor: d.Actor, Target: d.Target, Zone: d.Zone, Cause: d.Cause, Weapon: d.Weapon}
}

func (w *World) damagePlayer(d PendingDamage) {
	p := w.frame.Player(d.Target)
	// A player's own explosions hurt them even without friendly fire.
	if p == nil || !p.Alive() || d.Actor != d.Target && !w.Hostile(d.Team, p.Team) || !w.judgeDamage(&d, p.Team, p.Feet) {
		return
	}
	w.runWoundHooks(&d, p)
	hit := d.event(Hit)
	hit.Damage = uint16(min(d.Amount, int(p.Health)))
	w.events = append(w.events, hit)
	p.Health -= uint8(hit.Damage)
	if !p.Alive() {
		w.kill(w.credited(d))
	}
}

func (w *World) damageEntity(d PendingDamage) {
	e := w.frame.Entity(d.Target)
	if e == nil || e.Kind == 0 || e.Health == 0 || d.Amount <= 0 {
		return
	}
	// An empty vehicle that is still rolling has a team only for attribution, so anyone may damage it.
	if empty := e.Kind == Vehicle && e.Seats == 0; !empty && !w.Hostile(d.Team, e.Team) || !w.judgeDamage(&d, e.Team, e.Position) {
		return
	}
	d.Zone = Torso
	hit := d.event(Hit)
	hit.Damage = uint16(min(d.Amount, int(e.Health)))
	w.events = append(w.events, hit)
	e.Health -= hit.Damage
	if e.Health > 0 {
		return
	}
	w.events = append(w.events, Event{Kind: Destroyed, Actor: d.Actor, Target: d.Target, From: e.Position})
	if e.Kind == Vehicle {
		w.destroyVehicle(e, d)
		return
	}
	w.runEntityHooks(Died, e, d.Actor)
	w.remove(e)
}

// heal gives health back to a living player or a whole entity. A client's prediction heals no one.
func (w *World) heal(target ID, amount int) {
	p, e := w.frame.Player(target), w.frame.Entity(target)
	switch {
	case w.frame.partial:
	case p != nil && p.Alive():
		p.Health = uint8(min(int(p.Health)+amount, w.rules.Body.Health))
	case e != nil && e.Health > 0:
		e.Health = uint16(min(int(e.Health)+amount, max(w.fullHealth(e), int(e.Health))))
	}
}

func (w *World) fullHealth(e *Entity) int {
	switch v := w.Variant(e); {
	case v != nil:
		return v.Health
	case e.Kind == Vehicle:
		return w.vehicles[e.Variant].Health
	case e.Kind == Destructible:
		return int(w.level.Fixtures().Destructibles[e.Fixture].Health)
	}
	return 0
}

func (w *World) killY() float32 { return w.level.Bounds().Min.Y - w.rules.Match.KillDepthM }

// kill ends the life of the target of a damage.
func (w *World) kill(by PendingDamage) {
	p := w.frame.Player(by.Target)
	if p.Vehicle != 0 {
		w.exitVehicle(p)
		w.unseat(p)
	}
	p.endLife()
	killed := by.event(Killed)
	killed.DistanceM = by.flownM
	w.events = append(w.events, killed)
	w.noteLifeChange(Died, by.Target, by.Actor)
}

// endLife takes a player's health, and stops all that they were doing.
func (p *Player) endLife() {
	p.Health = 0
	p.Velocity = geom.Vec3{}
	p.Sprinting = false
	p.Swimming = false
	p.Lean = 0
	p.WeaponBlocked = false
	p.ReloadTicks = 0
	p.CooldownTicks = 0
	p.BurstLeft = 0
	p.AimTicks = 0
	p.RecoilYaw = 0
	p.RecoilPitch = 0
}

// RespawnTicks returns how long a dead player still has to wait.
func (w *World) RespawnTicks(p *Player) int {
	return max(int(ticksIn(w.rules.Match.RespawnS))-int(p.DeadTicks), 0)
}
