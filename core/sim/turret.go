package sim

import (
	"fmt"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/rules"
)

// A turret is stabilized: where it points is its gunner's GunYaw and GunPitch, in the world. So a passenger, who cannot
// predict the hull, still predicts the gun. The hull matters only at the turret's limits, and there both sides use the
// hull that the gunner saw. The vehicle keeps a copy of the aim in its own axes, for others to draw and to hit.

// turretAims has the yaw of each turret of a vehicle in a word's low half, and its pitch in the high one.
type turretAims [rules.MaxTurrets]uint32

// turretAims returns the first of a vehicle's Words, which no game can declare state in.
func (e *Entity) turretAims() *turretAims { return (*turretAims)(e.Words[:rules.MaxTurrets]) }

func (a *turretAims) get(turret int) (yaw, pitch geom.Angle) {
	return geom.Angle(a[turret]), geom.Angle(a[turret] >> 16)
}

// TurretAim returns where one of a vehicle's turrets points, relative to its hull.
func (e *Entity) TurretAim(turret int) (yaw, pitch geom.Angle) { return e.turretAims().get(turret) }

// SetTurretAim sets what TurretAim returns. It is for drawing: in a frame, the gunner aims the turret.
func (e *Entity) SetTurretAim(turret int, yaw, pitch geom.Angle) {
	e.turretAims()[turret] = uint32(yaw) | uint32(pitch)<<16
}

// BlendTurrets points the turrets of e between those of two states of it, unless it is no vehicle.
func (s ViewTime) BlendTurrets(e, older, newer *Entity) {
	if e.Kind == Vehicle {
		s.blendAims(e, *older.turretAims(), *newer.turretAims())
	}
}

func (s ViewTime) blendAims(e *Entity, older, newer turretAims) {
	*e.turretAims() = older
	for i := range older {
		if older[i] != newer[i] {
			fromYaw, fromPitch := older.get(i)
			toYaw, toPitch := newer.get(i)
			e.SetTurretAim(i, fromYaw.Lerp(toYaw, s.Share()), fromPitch.Lerp(toPitch, s.Share()))
		}
	}
}

// TurretPoses returns the poses, in the world, of a vehicle's turret with a pivot: of its body, which has its yaw, and
// of its guns, which have its pitch too.
func TurretPoses(e *Entity, turret int, pivot geom.Vec3) (body, gun geom.Pose) {
	hull := e.Pose()
	yaw, pitch := e.TurretAim(turret)
	sin, cos := yaw.SinCos()
	body = geom.Pose{Origin: hull.World(pivot), X: hull.Turn(geom.V(cos, 0, -sin)), Y: hull.Y, Z: hull.Turn(geom.V(sin, 0, cos))}
	sin, cos = pitch.SinCos()
	return body, geom.Pose{Origin: body.Origin, X: body.X, Y: body.Turn(geom.V(0, cos, sin)), Z: body.Turn(geom.V(0, -sin, cos))}
}

// A turretType is a turret of the rules with its shapes built. Its angles are in units of geom.Angle.
type turretType struct {
	*rules.Turret
	// index is its place among its vehicle's turrets.
	index int
	// hull is nil if the turret has no body.
	hull *solid.Hull
	guns []gunType

	facing                   geom.Angle
	halfArc, lowest, highest int32
	// yawStep and pitchStep are how far it turns in a tick.
	yawStep, pitchStep int32
}

// newTurretType builds a turret whose first gun has a number among those of its vehicle.
func newTurretType(v *rules.Vehicle, index, firstGun int, r *rules.Rules, weapons []*weapon) (turretType, error) {
	units := func(degrees float32) int32 { return geom.Round(float32(degrees * (float32(geom.HalfTurn) / 180))) }
	from := &v.Turrets[index]
	t := turretType{
		Turret: from, index: index,
		facing: geom.Degrees(from.FacingDeg), halfArc: units(from.ArcDeg / 2), lowest: -units(from.DownDeg), highest: units(from.UpDeg),
		yawStep: units(from.TraverseDps / TickRate), pitchStep: units(from.ElevateDps / TickRate),
	}
	for i, gun := range from.Guns {
		t.guns = append(t.guns, newGunType(gun, firstGun+i, from.BarrelRadiusM, weapons[rules.Index(r.Weapons, gun.Weapon)]))
	}
	if len(from.Hull) == 0 {
		return t, nil
	}
	var err error
	t.hull, err = solid.NewHull(from.Hull)
	if err != nil {
		return t, fmt.Errorf("vehicles.%s.turrets[%d].hull %w", v.Name, index, err)
	}
	return t, nil
}

// turretOf returns the turret that a seat of a vehicle works, or nil. The vehicle may be nil.
func (w *World) turretOf(e *Entity, seat uint8) *turretType {
	if e == nil || e.Kind != Vehicle {
		return nil
	}
	v := &w.vehicles[e.Variant]
	if i := v.TurretOf(int(seat)); i >= 0 {
		return &v.turrets[i]
	}
	return nil
}

// A bearing is a direction as a turret counts it: relative to the hull, and with the yaw from the middle of its arc.
type bearing struct{ yaw, pitch int32 }

// nearestBearing returns the bearing within the turret's limits that is nearest to a direction in the world, and
// whether the direction itself is within them.
func (t *turretType) nearestBearing(hull *geom.Pose, direction geom.Vec3) (nearest bearing, within bool) {
	yaw, pitch := geom.Aim(hull.Unturn(direction))
	wanted := bearing{(yaw - t.facing).Signed(), pitch.Signed()}
	nearest = bearing{min(max(wanted.yaw, -t.halfArc), t.halfArc), min(max(wanted.pitch, t.lowest), t.highest)}
	return nearest, nearest == wanted
}

// limit returns an aim in the world moved to within the turret's limits, and its bearing. An aim that is within them
// keeps its bits.
func (t *turretType) limit(hull *geom.Pose, yaw, pitch geom.Angle) (limitedYaw, limitedPitch geom.Angle, at bearing) {
	at, within := t.nearestBearing(hull, geom.Direction(yaw, pitch))
	if !within {
		yaw, pitch = geom.Aim(hull.Turn(geom.Direction(t.facing+geom.Angle(at.yaw), geom.Angle(at.pitch))))
	}
	return yaw, pitch, at
}

// traverse turns a player's gun towards their aim, for one tick.
func (t *turretType) traverse(p *Player, hull *geom.Pose) {
	aimYaw, aimPitch := p.Aim()
	goalYaw, goalPitch, goal := t.limit(hull, aimYaw, aimPitch)
	turn := (goalYaw - p.GunYaw).Signed()
	if t.halfArc > int32(geom.QuarterTurn) && t.halfArc < int32(geom.HalfTurn) {
		// The shorter way may lead through the gap in the arc.
		now, _ := t.nearestBearing(hull, geom.Direction(p.GunYaw, p.GunPitch))
		if way := goal.yaw - now.yaw; max(way, -way) > int32(geom.HalfTurn) {
			turn = way
		}
	}
	yaw := p.GunYaw + geom.Angle(approach(0, turn, t.yawStep))
	pitch := geom.Angle(approach(p.GunPitch.Signed(), goalPitch.Signed(), t.pitchStep))
	p.GunYaw, p.GunPitch, _ = t.limit(hull, yaw, pitch)
}

// runTurrets aims each turret that has a gunner, and works its guns.
func (w *World) runTurrets() {
	f := w.frame
	for slot := range f.Players {
		p := &f.Players[slot]
		if !p.OnGun() {
			continue
		}
		e, in := f.Entity(p.Vehicle), &w.actions[slot].input
		t := w.turretOf(e, p.Seat)
		if t == nil {
			continue
		}
		before := *e.turretAims()
		hull := w.seenHull(slot, e)
		t.traverse(p, &hull)
		w.PointTurret(e, p)
		if *e.turretAims() != before {
			w.recordLatePose(e) // only an entity with a history of poses is rewound
		}
		w.workGuns(p, e, t, in.Slot)
	}
	w.recordTurretAims()
}

// PointTurret turns the turret that a player works, in a state of their vehicle, to where their gun points.
func (w *World) PointTurret(vehicle *Entity, gunner *Player) {
	if t := w.turretOf(vehicle, gunner.Seat); t != nil && gunner.OnGun() {
		hull := vehicle.Pose()
		at, _ := t.nearestBearing(&hull, geom.Direction(gunner.GunYaw, gunner.GunPitch))
		vehicle.SetTurretAim(t.index, t.facing+geom.Angle(at.yaw), geom.Angle(at.pitch))
	}
}

// followTurret points a player's gun where a vehicle's turret points, with the hull at a pose.
func (p *Player) followTurret(vehicle *Entity, t *turretType, hull *geom.Pose) {
	p.GunYaw, p.GunPitch = geom.Aim(hull.Turn(geom.Direction(vehicle.TurretAim(t.index))))
}

// FollowTurret gives a remote gunner the GunYaw and GunPitch that snapshots leave out. The vehicle may be nil.
func (internal) FollowTurret(w *World, gunner *Player, vehicle *Entity) {
	if t := w.turretOf(vehicle, gunner.Seat); t != nil && gunner.OnGun() {
		gunner.followTurret(vehicle, t, new(vehicle.Pose()))
	}
}

// GunReaches reports whether a direction in the world is within the limits of one of a vehicle's turrets.
func (w *World) GunReaches(vehicle *Entity, turret int, direction geom.Vec3) bool {
	_, within := w.vehicles[vehicle.Variant].turrets[turret].nearestBearing(new(vehicle.Pose()), direction)
	return within
}
