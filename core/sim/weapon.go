package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
)

// maxRecoil keeps a long burst from turning the player over.
const maxRecoil = int32(geom.QuarterTurn / 6)

// subticksPerTick is how finely the time between two rounds is counted.
const subticksPerTick = 1 << 16

type weapon struct {
	*rules.Weapon
	// launches and builds are indices into the rules, or -1.
	launches, builds                 int
	reloadTicks, drawTicks, aimTicks uint16
	// cycleSubticks is the time from one round to the next.
	cycleSubticks uint32
	// recoveryPerTick is in units of geom.Angle.
	recoveryPerTick float32
}

func newWeapon(r *rules.Rules, index int) *weapon {
	w := &r.Weapons[index]
	return &weapon{
		Weapon: w, launches: rules.Index(r.Projectiles, w.Launches), builds: rules.Index(r.Buildables, w.Builds),
		reloadTicks: uint16(ticksIn(w.ReloadS)), drawTicks: uint16(ticksIn(w.DrawS)), aimTicks: uint16(ticksIn(w.AimS)),
		cycleSubticks:   uint32(60 * TickRate * subticksPerTick / float64(w.RoundsPerMinute)),
		recoveryPerTick: float32(w.RecoilRecoveryDps * (float32(geom.HalfTurn) / 180 / TickRate)),
	}
}

func (w *World) heldWeapon(p *Player) *weapon { return w.loadouts[p.Loadout][p.Slot] }

// Weapon returns the rules of what a player holds.
func (w *World) Weapon(p *Player) *rules.Weapon { return w.heldWeapon(p).Weapon }

// Aimed returns how far a player's sights are up, from 0 to 1.
func (w *World) Aimed(p *Player) float32 {
	return min(float32(p.AimTicks)/float32(w.heldWeapon(p).aimTicks), 1)
}

func (w *World) shootSlot(_, slot int) {
	p, in := &w.frame.Players[slot], w.input(slot)
	if !p.Alive() || !w.updateWeapon(p, in) {
		return
	}
	held, a := w.heldWeapon(p), &w.actions[slot]
	a.random = geom.Random(in.Seed)
	a.fired, a.shot = true, Event{Actor: w.frame.ID(slot), From: w.Eye(p), Direction: w.spreadDirection(p, &a.random)}
	if held.builds >= 0 || held.launches >= 0 {
		return // it is spent only if there is room, which the serial part finds out
	}
	p.Shots++
	a.shot.Kind = Shot
	w.consumeAmmo(p)
	w.applyRecoil(p, &a.random)
}

// updateWeapon runs the switch, the sights, the timers and the magazine, and reports whether the
// trigger lets a round go.
func (w *World) updateWeapon(p *Player, in Input) bool {
	if in.Slot != p.Slot && int(in.Slot) < len(w.loadouts[p.Loadout]) {
		// Switching does not shorten the wait after a round, or it would raise the rate of fire.
		p.Slot = in.Slot
		p.ReloadTicks = 0
		p.AimTicks = 0
		p.CooldownSlack = 0
		p.CooldownTicks = max(p.CooldownTicks, w.heldWeapon(p).drawTicks)
	}
	held, busy := w.heldWeapon(p), p.Ladder != 0 || p.Driving()
	p.RecoilYaw = geom.Angle(approachAtRate(p.RecoilYaw.Signed(), 0, held.recoveryPerTick))
	p.RecoilPitch = geom.Angle(approachAtRate(p.RecoilPitch.Signed(), 0, held.recoveryPerTick))
	sights := int32(0)
	if in.Buttons&Aim != 0 && !busy && p.ReloadTicks == 0 {
		sights = int32(held.aimTicks)
	}
	p.AimTicks = uint16(approach(int32(p.AimTicks), sights, 1))
	if p.CooldownTicks > 0 {
		p.CooldownTicks--
	} else {
		p.CooldownSlack = 0 // the burst is over
	}

	rounds, spare := &p.Rounds[p.Slot], &p.Spare[p.Slot]
	missing := uint16(max(held.Magazine-int(*rounds), 0))
	switch {
	case p.ReloadTicks > 0:
		p.ReloadTicks--
		if p.ReloadTicks == 0 {
			*rounds, *spare = *rounds+uint8(min(missing, *spare)), *spare-min(missing, *spare)
		}
	case (*rounds == 0 || in.Buttons&Reload != 0) && missing > 0 && *spare > 0:
		p.ReloadTicks = held.reloadTicks
	case p.pressed(in, Fire) && p.CooldownTicks == 0 && *rounds > 0 && !busy:
		if !held.Automatic {
			p.Held |= Fire
		}
		return true
	}
	return false
}

func (w *World) consumeAmmo(p *Player) {
	p.Rounds[p.Slot]--
	wait := w.heldWeapon(p).cycleSubticks - uint32(p.CooldownSlack)
	ticks := (wait + subticksPerTick - 1) / subticksPerTick
	p.CooldownTicks = uint16(ticks)
	p.CooldownSlack = uint16(ticks*subticksPerTick - wait)
}

// SpreadDeg returns half the width of the cone that a player's next round leaves in.
func (w *World) SpreadDeg(p *Player) float32 {
	held := w.heldWeapon(p)
	return float32((held.SpreadDeg + float32((held.AimSpreadDeg-held.SpreadDeg)*w.Aimed(p))) * w.stances[p.Stance].SpreadFactor)
}

// spreadDirection returns the direction of a round, evenly distributed over the cone.
func (w *World) spreadDirection(p *Player, random *geom.Random) geom.Vec3 {
	sinCone, cosCone := geom.Degrees(w.SpreadDeg(p)).SinCos()
	off := float32(sinCone / cosCone * geom.Sqrt(random.Float()))
	sin, cos := random.Angle().SinCos()
	yaw, pitch := p.Aim()
	right := geom.Direction(yaw-geom.QuarterTurn, 0)
	up := geom.Direction(yaw, pitch+geom.QuarterTurn)
	return geom.Direction(yaw, pitch).AddScaled(right, float32(off*cos)).AddScaled(up, float32(off*sin)).Unit()
}

func (w *World) applyRecoil(p *Player, random *geom.Random) {
	held := w.heldWeapon(p)
	steadiness := w.stances[p.Stance].SpreadFactor
	add := func(recoil geom.Angle, degrees, share float32) geom.Angle {
		sum := recoil + geom.Degrees(float32(float32(degrees*share)*steadiness))
		return geom.Angle(min(max(sum.Signed(), -maxRecoil), maxRecoil))
	}
	p.RecoilPitch = add(p.RecoilPitch, held.RecoilUpDeg, random.Between(0.6, 1))
	p.RecoilYaw = add(p.RecoilYaw, held.RecoilSideDeg, random.Between(-1, 1))
}

// resolveActions turns what each player did into events, blows and new entities. Every round was
// fired before any lands, so two players can kill each other.
func (w *World) resolveActions() {
	f := w.frame
	for slot := range w.actions {
		p, a := &f.Players[slot], &w.actions[slot]
		if a.fallDamage > 0 {
			w.queueDamage(damage{target: f.ID(slot), amount: a.fallDamage})
		}
		if !a.fired {
			continue
		}
		switch held := w.heldWeapon(p); {
		case held.builds >= 0:
			w.build(a.shot.Actor, p, uint8(held.builds))
		case held.launches >= 0:
			if w.hasEntityCapacity() {
				w.launch(p, uint8(held.launches), a.shot)
				w.consumeAmmo(p)
				w.applyRecoil(p, &a.random)
			}
		default:
			w.events = append(w.events, a.shot)
			if a.shot.Target != 0 {
				w.queueDamage(damage{a.shot.Actor, p.Team, a.shot.Target, w.bulletDamage(held, &a.shot), a.shot.Zone})
			}
		}
	}
}

func (w *World) bulletDamage(held *weapon, shot *Event) int {
	far := geom.Clamp((shot.DistanceM-held.FalloffStartM)/max(held.FalloffEndM-held.FalloffStartM, 1e-3), 0, 1)
	share := 1 + float32((held.FalloffFactor-1)*far)
	if !shot.Target.IsPlayer() {
		return scaleDamage(held.StructureDamage, share)
	}
	body := &w.rules.Body
	return scaleDamage(held.Damage, float32(share*[...]float32{body.TorsoFactor, body.HeadFactor, body.LimbFactor}[shot.Zone]))
}
