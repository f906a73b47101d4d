package sim

import "github.com/salient-net/salient/core/geom"

// This file says how a player holds a weapon: on foot, or in a seat.

// Muzzle returns where a player's next round leaves and where it heads, before its spread. vehicle is theirs as it is
// drawn, or nil.
func (w *World) Muzzle(p *Player, vehicle *Entity) Muzzle {
	m := Muzzle{w.Eye(p), geom.Direction(p.WeaponAim())}
	if p.OnGun() {
		m.From = w.breech(p, vehicle, nil)
	}
	return m
}

// WeaponAim returns where the player's weapon points: along their Aim, or along the turret that is following it.
func (p *Player) WeaponAim() (yaw, pitch geom.Angle) {
	if p.OnGun() {
		return p.GunYaw, p.GunPitch
	}
	return p.Aim()
}

// firingPoint returns where the weapon of the player in a slot fires from. A rider's is in their vehicle as they saw
// it, unless they launch by hand a projectile that is not lag compensated.
func (w *World) firingPoint(slot int) geom.Vec3 {
	p := &w.frame.Players[slot]
	launches := w.heldWeapon(p).launches
	if launches >= 0 && !p.OnGun() && !w.rules.Projectiles[launches].LagCompensated {
		return w.Eye(p)
	}
	var vehicle Entity
	if seen := w.seenVehicle(slot, &vehicle); seen != nil {
		return w.riderMuzzle(p, seen, w.currentWalls)
	}
	return w.Eye(p)
}

// handsBusy reports whether a player can neither aim nor fire.
func (p *Player) handsBusy() bool {
	return p.WeaponBlocked || !p.OnGun() && (p.Driving() || p.Enclosed)
}
