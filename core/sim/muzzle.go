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

// muzzle returns where a player's weapon fires from and where it points, with its recoil and before its spread. seen is
// their vehicle at the pose that they saw, or nil.
func (w *World) muzzle(p *Player, seen *Entity) (from geom.Vec3, yaw, pitch geom.Angle) {
	yaw, pitch = p.WeaponAim()
	if seen != nil {
		return w.riderMuzzle(p, seen, w.currentWalls), yaw, pitch
	}
	return w.Eye(p), yaw, pitch
}

// handsBusy reports whether a player can neither aim nor fire.
func (*World) handsBusy(p *Player) bool {
	return p.WeaponBlocked || !p.OnGun() && (p.Driving() || p.Enclosed)
}

// canSwitch reports whether a player can take the weapon of another slot in hand.
func (*World) canSwitch(p *Player) bool { return !p.OnGun() }
