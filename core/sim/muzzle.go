package sim

import "github.com/salient-net/salient/core/geom"

// This file says how a player holds a weapon: on foot, or in a seat.

// muzzle returns where a player's weapon fires from and where it points, with its recoil and before its spread. seen is
// their vehicle at the pose that they saw, or nil.
func (w *World) muzzle(p *Player, seen *Entity) (from geom.Vec3, yaw, pitch geom.Angle) {
	yaw, pitch = p.Aim()
	if seen != nil {
		return w.riderMuzzle(p, seen, w.currentWalls), yaw, pitch
	}
	return w.Eye(p), yaw, pitch
}

// ammo returns the rounds in the magazine of the weapon in hand, and the spare ones.
func (*World) ammo(p *Player) (loaded *uint8, spare *uint16) {
	return &p.Rounds[p.Slot], &p.Spare[p.Slot]
}

// handsBusy reports whether a player can neither aim nor fire.
func (*World) handsBusy(p *Player) bool { return p.WeaponBlocked || p.Driving() }

// canSwitch reports whether a player can take the weapon of another slot in hand.
func (*World) canSwitch(*Player) bool { return true }

// canBeHit reports whether bullets, blows, projectiles and blasts can reach a player. vehicle is theirs, or nil.
func (*World) canBeHit(p *Player, _ *Entity) bool { return p.Alive() }

// CanBeHit is for a client, which has only part of a remote player.
func (internal) CanBeHit(w *World, p *Player, vehicle *Entity) bool { return w.canBeHit(p, vehicle) }
