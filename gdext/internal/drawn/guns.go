package drawn

import (
	"slices"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/gdext/internal/link"
)

// A Gun is the mounted gun that a player fires.
type Gun struct {
	Turret *rules.Turret
	// Index is its place among the turret's guns.
	Index int
	// Muzzle is the tip of its barrel, and Direction where that points.
	Muzzle, Direction geom.Vec3
}

// GunOf reports false unless a player works a turret of a vehicle that is drawn.
func GunOf(f *link.Frame, o *client.Other) (gun Gun, ok bool) {
	if !o.State.OnGun() {
		return Gun{}, false
	}
	e := f.Entity(o.Vehicle)
	if e == nil || e.Kind != sim.Vehicle {
		return Gun{}, false
	}
	vehicle := &f.Rules.Vehicles[e.Variant]
	turret := vehicle.TurretOf(int(o.Seat))
	if turret < 0 {
		return Gun{}, false
	}
	gun.Turret = &vehicle.Turrets[turret]
	gun.Index = max(slices.IndexFunc(gun.Turret.Guns, func(g rules.Gun) bool { return g.Weapon == o.Weapon.Name }), 0)
	_, pose := sim.TurretPoses(e, turret, gun.Turret.Pivot)
	gun.Muzzle = pose.World(gun.Turret.Guns[gun.Index].Muzzle)
	gun.Direction = pose.Z.Neg()
	return gun, true
}
