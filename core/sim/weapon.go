package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
)

// maxRecoil caps the recoil, so that a long burst cannot flip the aim over.
const maxRecoil = int32(geom.QuarterTurn / 6)

// subticksPerTick is how finely the time between two shots is counted.
const subticksPerTick = 1 << 16

type weapon struct {
	*rules.Weapon
	// index is its place in the rules, and launches that of its projectile, or -1 for none.
	index, launches                  int
	reloadTicks, drawTicks, aimTicks uint16
	// cycleSubticks is the time from one shot to the next.
	cycleSubticks uint32
	// recoveryPerTick is in units of geom.Angle.
	recoveryPerTick float32
	// pellets is how many bullets a round has. These three are 1 and false for what is not a gun.
	pellets           int
	flies, penetrates bool
	// radiusM is half the width of a melee blow, and zero for anything else.
	radiusM float32
}

// number returns what an Event has as its Weapon.
func (w *weapon) number() uint8 { return uint8(w.index + 1) }

func newWeapon(r *rules.Rules, index int) *weapon {
	w := &r.Weapons[index]
	made := &weapon{
		Weapon: w, index: index, launches: rules.Index(r.Projectiles, w.Launches),
		reloadTicks: uint16(ticksIn(w.ReloadS)), drawTicks: uint16(ticksIn(w.DrawS)), aimTicks: uint16(ticksIn(w.AimS)),
		cycleSubticks:   uint32(60 * TickRate * subticksPerTick / float64(w.RoundsPerMinute)),
		recoveryPerTick: float32(w.RecoilRecoveryDps * (float32(geom.HalfTurn) / 180 / TickRate)),
		pellets:         1,
	}
	switch {
	case w.Melee:
		made.radiusM = float32(w.MeleeWidthM / 2)
	case w.FiresBullets():
		made.pellets = w.Pellets
		made.flies = w.Flies()
		made.penetrates = w.PenetrationM > 0
	}
	return made
}

// Aimed returns how far a player's sights are up, from 0 to 1.
func (w *World) Aimed(p *Player) float32 {
	return min(float32(p.AimTicks)/float32(w.heldWeapon(p).aimTicks), 1)
}

// hookOf returns the game's hook that fires a weapon, or nil.
func (w *World) hookOf(weapon *weapon) func(*PlayerStep, Muzzle) bool {
	if hooks := w.game.Hooks.Weapons; weapon.index < len(hooks) {
		return hooks[weapon.index]
	}
	return nil
}

func (w *World) runWeapon(_, slot int) {
	p, in := &w.frame.Players[slot], w.actions[slot].input
	if !p.Alive() || !w.updateWeapon(p, in) {
		return
	}
	weapon, a := w.heldWeapon(p), &w.actions[slot]
	a.random = geom.Random(in.Seed)
	a.weapon = weapon
	from := w.firingPoint(slot)
	yaw, pitch := p.WeaponAim()
	a.shot = Event{Actor: w.frame.ID(slot), From: from, Direction: inCone(yaw, pitch, w.SpreadDeg(p), a.random.Float(), &a.random)}
	a.shot.Weapon = weapon.number()
	if w.hookOf(weapon) != nil || weapon.launches >= 0 {
		return // resolveActions consumes the ammunition, if there is room for the entity
	}
	p.Shots++
	a.shot.Kind = Shot
	w.consumeAmmo(p)
	w.applyRecoil(p, &a.random)
}

// updateWeapon runs weapon switching, recoil recovery, the sights and reloading, and reports whether the weapon fires.
func (w *World) updateWeapon(p *Player, in Input) bool {
	if in.Slot != p.Slot && !p.OnGun() && w.weaponIn(p, in.Slot) != nil {
		w.draw(p, in.Slot)
	}
	weapon, busy := w.heldWeapon(p), p.handsBusy()
	p.RecoilYaw = geom.Angle(approachAtRate(p.RecoilYaw.Signed(), 0, weapon.recoveryPerTick))
	p.RecoilPitch = geom.Angle(approachAtRate(p.RecoilPitch.Signed(), 0, weapon.recoveryPerTick))
	sights := int32(0)
	if in.Buttons&Aim != 0 && !busy && (p.ReloadTicks == 0 || p.OnGun()) { // a turret's sights stay up through a reload
		sights = int32(weapon.aimTicks)
	}
	p.AimTicks = uint16(approach(int32(p.AimTicks), sights, 1))
	if p.CooldownTicks > 0 {
		p.CooldownTicks--
	} else {
		p.CooldownSlack = 0 // the trigger has been let go
	}

	loaded, spare := &p.Rounds[p.Slot], &p.Spare[p.Slot]
	missing := uint16(max(weapon.Magazine-int(*loaded), 0))
	available := min(missing, *spare)
	if weapon.EndlessAmmo {
		available = missing
	}
	ready := (*loaded > 0 || weapon.Bottomless()) && !busy
	if !ready || p.ReloadTicks > 0 {
		p.BurstLeft = 0
	}
	switch {
	case p.ReloadTicks > 0:
		p.ReloadTicks--
		if p.ReloadTicks == 0 {
			*loaded += uint8(available)
			if !weapon.EndlessAmmo {
				*spare -= available
			}
		}
	case p.BurstLeft > 0:
		return p.CooldownTicks == 0
	case (*loaded == 0 || in.Buttons&Reload != 0 && !in.Guessed) && available > 0 && !weapon.Bottomless():
		p.ReloadTicks = weapon.reloadTicks
	case p.pressed(in, Fire) && p.CooldownTicks == 0 && ready:
		if !weapon.Automatic {
			p.Held |= Fire
		}
		return true
	}
	return false
}

// consumeAmmo takes a round, counts it towards the burst, and starts the cooldown.
func (w *World) consumeAmmo(p *Player) {
	weapon := w.heldWeapon(p)
	if loaded := &p.Rounds[p.Slot]; *loaded > 0 && !weapon.Bottomless() {
		*loaded--
	}
	if p.BurstLeft == 0 {
		p.BurstLeft = uint32(weapon.BurstRounds)
	}
	p.BurstLeft--
	wait := weapon.cycleSubticks
	if p.BurstLeft == 0 && weapon.BurstRounds > 1 {
		wait = max(wait, uint32(TicksIn(weapon.BurstPauseS))*subticksPerTick)
	}
	wait -= uint32(p.CooldownSlack)
	ticks := (wait + subticksPerTick - 1) / subticksPerTick
	p.CooldownTicks = uint16(ticks)
	p.CooldownSlack = uint16(ticks*subticksPerTick - wait)
}

// SpreadDeg returns the half-angle of the cone in which a player's next shot leaves.
func (w *World) SpreadDeg(p *Player) float32 {
	weapon := w.heldWeapon(p)
	return float32((weapon.SpreadDeg + float32((weapon.AimSpreadDeg-weapon.SpreadDeg)*w.Aimed(p))) * w.stances[p.Stance].SpreadFactor)
}

// inCone returns a direction within a half-angle of an aim, at a random bearing. share is how much of the cone's area
// lies nearer to its axis, so an even share gives an even spread.
func inCone(yaw, pitch geom.Angle, halfDeg, share float32, random *geom.Random) geom.Vec3 {
	sinCone, cosCone := geom.Degrees(halfDeg).SinCos()
	off := float32(sinCone / cosCone * geom.Sqrt(share))
	sin, cos := random.Angle().SinCos()
	right := geom.Direction(yaw-geom.QuarterTurn, 0)
	up := geom.Direction(yaw, pitch+geom.QuarterTurn)
	return geom.Direction(yaw, pitch).AddScaled(right, float32(off*cos)).AddScaled(up, float32(off*sin)).Unit()
}

func (w *World) applyRecoil(p *Player, random *geom.Random) {
	weapon := w.heldWeapon(p)
	steadiness := w.stances[p.Stance].SpreadFactor
	add := func(recoil geom.Angle, degrees, fraction float32) geom.Angle {
		sum := recoil + geom.Degrees(float32(float32(degrees*fraction)*steadiness))
		return geom.Angle(min(max(sum.Signed(), -maxRecoil), maxRecoil))
	}
	p.RecoilPitch = add(p.RecoilPitch, weapon.RecoilUpDeg, random.Between(0.6, 1))
	p.RecoilYaw = add(p.RecoilYaw, weapon.RecoilSideDeg, random.Between(-1, 1))
}

// resolveActions turns what each player did into events, queued damage and new entities. Every bullet was fired before
// any lands, so two players can kill each other.
func (w *World) resolveActions() {
	f := w.frame
	w.resolveEarlierShots()
	for slot := range w.actions {
		p, a := &f.Players[slot], &w.actions[slot]
		if a.fallDamage > 0 {
			w.queueDamage(PendingDamage{Target: f.ID(slot), Amount: a.fallDamage, Cause: ByFall})
		}
		if a.weapon == nil {
			continue
		}
		switch weapon := a.weapon; {
		case w.hookOf(weapon) != nil:
			if w.runWeaponHook(slot, weapon, Muzzle{a.shot.From, a.shot.Direction}) {
				w.consumeAmmo(p)
				w.applyRecoil(p, &a.random)
			} else {
				p.BurstLeft = 0
				a.weapon = nil
			}
			w.applyEffects()
		case weapon.launches >= 0 && !w.hasEntityCapacity():
			p.BurstLeft = 0
			a.weapon = nil
		case weapon.launches >= 0:
			w.launch(p, uint8(weapon.launches), a.shot)
			w.consumeAmmo(p)
			w.applyRecoil(p, &a.random)
		case f.partial: // a client traces its bullets against what it drew
			w.events = append(w.events, a.shot)
		default:
			w.resolveShot()
		}
	}
	w.keepFlyingRounds()
}
