package sim

import (
	"fmt"
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
)

const (
	// steerStep is how far the steering moves in a tick, out of MaxAxis. Full left to full right takes half a second.
	steerStep = 9
	// A vehicle comes to rest once its speed and its spin, in radians a second, have been below stillMps for
	// stillTicks.
	stillMps   = 0.05
	stillTicks = 20
	// parkedRadiusM is how far from its spawn an empty vehicle may stand without counting as abandoned.
	parkedRadiusM = 3
)

type vehicleType struct {
	*rules.Vehicle
	hull *solid.Hull
	// inverseInertia is about the hull's own axes, taking it as a uniform box.
	inverseInertia geom.Vec3
	// spring is in N/m and damper in N s/m, for one wheel.
	spring, damper float32
	// rideHeightM is the height of the origin over the ground, at rest.
	rideHeightM float32
	blast       uint8
	turrets     []turretType
	// turretReachM is how far from the centre a part of a turret can be, or 0 if none can be hit.
	turretReachM float32
}

func newVehicleType(r *rules.Rules, index int, weapons []*weapon) (vehicleType, error) {
	v := vehicleType{Vehicle: &r.Vehicles[index]}
	v.blast = uint8(rules.Index(r.Projectiles, v.ExplodesAs))
	var err error
	v.hull, err = solid.NewHull(v.Hull)
	if err != nil {
		return v, fmt.Errorf("vehicles.%s.hull %w", v.Name, err)
	}
	guns := 0
	for i := range v.Turrets {
		t, err := newTurretType(v.Vehicle, i, guns, r, weapons)
		if err != nil {
			return v, err
		}
		guns += len(t.guns)
		v.turrets = append(v.turrets, t)
		v.turretReachM = max(v.turretReachM, t.reachM())
	}
	if v.Fixed {
		v.rideHeightM = -v.hull.Bounds.Min.Y
		return v, nil
	}
	size := v.hull.Bounds.Max.Sub(v.hull.Bounds.Min)
	about := func(a, b float32) float32 { return 12 / float32(v.MassKg*(float32(a*a)+float32(b*b))) }
	v.inverseInertia = geom.V(about(size.Y, size.Z), about(size.X, size.Z), about(size.X, size.Y))
	load := v.MassKg / float32(len(v.Wheels))
	rate := float32(2 * math.Pi * v.SpringHz)
	v.spring = float32(load*rate) * rate
	v.damper = float32(float32(load*rate)*v.Damping) * 2
	v.rideHeightM = max(v.SuspensionM-v.Wheels[0].Y-r.Movement.GravityMps2/float32(rate*rate), -v.hull.Bounds.Min.Y)
	return v, nil
}

// checkVehicleSpawns refuses a spawn for a vehicle that the rules have never had, as it is likely a typo. One for a
// default vehicle that they leave out stays empty, so that a map can offer more than a game uses.
func checkVehicleSpawns(r *rules.Rules, spawns []level.VehicleSpawn) error {
	var defaults []rules.Vehicle
	for i, spawn := range spawns {
		if rules.Index(r.Vehicles, spawn.Vehicle) >= 0 {
			continue
		}
		if defaults == nil {
			defaults = rules.Default().Vehicles
		}
		if rules.Index(defaults, spawn.Vehicle) < 0 {
			return fmt.Errorf("vehicle spawn %d of the map is for %q, and the rules have no [vehicles.%s]", i, spawn.Vehicle, spawn.Vehicle)
		}
	}
	return nil
}

func (w *World) newVehicle(variant uint8, ground geom.Vec3, yaw geom.Angle) Entity {
	v := &w.vehicles[variant]
	e := Entity{
		Kind: Vehicle, Variant: variant, Health: uint16(v.Health), Braking: true,
		Position: ground.Raised(v.rideHeightM), Rotation: geom.YawQuat(yaw),
	}
	for i := range v.turrets {
		t := &v.turrets[i]
		e.SetTurretAim(i, t.facing, geom.Angle(min(max(0, t.lowest), t.highest)))
	}
	if v.Fixed {
		e.putToRest()
	}
	return e
}

// parkVehicles puts a vehicle on each of the map's spawns for one that the rules have.
func (w *World) parkVehicles(f *Frame) {
	for i, spawn := range w.level.Fixtures().Vehicles {
		if rules.Index(w.rules.Vehicles, spawn.Vehicle) >= 0 {
			f.insert(w.parkedVehicle(i))
		}
	}
}

func (w *World) parkedVehicle(fixture int) Entity {
	spawn := &w.level.Fixtures().Vehicles[fixture]
	e := w.newVehicle(uint8(rules.Index(w.rules.Vehicles, spawn.Vehicle)), spawn.Ground, spawn.Yaw)
	e.Fixture = uint16(fixture + 1)
	return e
}

// wake keeps a vehicle awake. A wreck's Timer counts towards its removal, so it is not reset, and the wreck rests again
// as soon as it is still.
func (e *Entity) wake() {
	e.Resting = false
	if e.Health > 0 {
		e.Timer = 0
	}
}

func (w *World) drive(v *Entity, in Input) {
	kind := &w.vehicles[v.Variant]
	if kind.Fixed {
		return
	}
	v.Throttle = max(in.Forward, -MaxAxis)
	v.Braking = in.Buttons&Jump != 0
	v.Steer = int8(approach(int32(v.Steer), int32(max(in.Right, -MaxAxis)), steerStep))
	if v.Throttle != 0 || kind.Tracked && v.Steer != 0 {
		v.wake()
	}
}

func (w *World) runVehicles() {
	for _, i := range w.vehicleIndices {
		if e := &w.frame.Entities[i]; !e.Resting && e.Kind != 0 {
			w.runVehicle(i, e)
		}
	}
}

func (w *World) runVehicle(index int, e *Entity) {
	v := &w.vehicles[e.Variant]
	if v.Fixed { // whatever has woken or pushed it
		e.putToRest()
		e.clearAttributionAtRest()
		return
	}
	before := *e
	from := *w.space.Solid(index)
	impactMps := w.vehicleSolver.advance(w, index)
	if excess := impactMps - v.SafeImpactMps; excess > 0 {
		w.queueDamage(PendingDamage{Target: e.ID, Amount: scaleDamage(v.CrashDamage, excess), Cause: ByVehicle})
	}
	if !e.Velocity.Within(stillMps) || !e.Spin.Within(stillMps) {
		e.wake()
	} else if e.Timer >= stillTicks {
		e.putToRest()
		e.clearAttributionAtRest()
	}
	moved := w.moveSolid(index, &from)
	for _, victim := range w.displacements {
		w.runOver(e, victim.slot)
	}
	if !moved {
		e.Position = before.Position
		e.Rotation = before.Rotation
		e.Velocity = geom.Vec3{}
		e.Spin = geom.Vec3{}
		e.Resting = false
	}
}

// runOver hurts a player whom a vehicle has met, and throws them ahead of it.
func (w *World) runOver(e *Entity, slot int) {
	p, v := &w.frame.Players[slot], &w.vehicles[e.Variant]
	if p.Carrier == e.ID {
		return
	}
	body := w.solidOf(e)
	chest := p.Feet.Raised(w.rules.Body.RadiusM)
	touch := body.Nearest(chest)
	if w.protrudesThroughWall(e, touch) || w.wallBetween(chest, touch, w.currentWalls) {
		return
	}
	away := chest.Sub(touch).Flat().Unit()
	if away == (geom.Vec3{}) {
		away = e.Velocity.Flat().Unit()
	}
	closing := e.Velocity.Dot(away) - max(p.Velocity.Dot(away), 0)
	if closing <= 0 {
		return
	}
	p.Velocity = p.Velocity.AddScaled(away, closing)
	if closing > v.SafeImpactMps {
		w.queueDamage(PendingDamage{Actor: e.Owner, Team: e.Team, Target: w.frame.ID(slot), Amount: scaleDamage(v.RunOverDamage, closing-v.SafeImpactMps), Cause: ByVehicle})
	}
}

// runVehicleTimer removes a vehicle that has fallen off the map, or has been a wreck for long enough. One of the map's
// own vehicles respawns instead, also after standing abandoned. If it was abandoned at its spawn, it is rearmed there.
func (w *World) runVehicleTimer(e *Entity) {
	v := &w.vehicles[e.Variant]
	e.Timer = min(e.Timer+1, math.MaxInt32)
	if w.frame.partial {
		return
	}
	lost := e.Position.Y < w.killY()
	wrecked := e.Health == 0 && e.Timer >= ticksIn(v.WreckS)
	if e.Fixture == 0 {
		if lost || wrecked {
			w.remove(e)
		}
		return
	}
	if !lost && !wrecked && (e.Health == 0 || e.Seats != 0 || e.Timer < ticksIn(v.AbandonS)) {
		return
	}
	spawned := w.parkedVehicle(int(e.Fixture) - 1)
	pose := e.Pose()
	if !lost && !wrecked && spawned.Position.Sub(e.Position).Within(parkedRadiusM) && pose.Y.Y > 0.5 {
		e.rearm()
		return
	}
	e.Position.Y = max(e.Position.Y, w.killY()-1)
	if w.isPlacementFree(w.solidOf(&spawned), w.frame.indexOf(e.ID)) {
		w.remove(e)
		w.pendingSpawns = append(w.pendingSpawns, spawned)
	}
}

// destroyVehicle explodes a vehicle that has lost its health, and kills everyone aboard.
func (w *World) destroyVehicle(e *Entity, by PendingDamage) {
	f := w.frame
	for slot := range f.Players {
		if f.Players[slot].Vehicle == e.ID {
			death := PendingDamage{Actor: by.Actor, Target: f.ID(slot), Cause: ByBlast, Weapon: by.Weapon}
			// No hook hears of this death as a damage, so none could pass a promised kill on to whoever caused it.
			if death.Actor == 0 || death.Actor == death.Target {
				death = w.credited(death)
			}
			w.kill(death)
		}
	}
	e.Timer = 0
	e.Resting = false
	if by.Actor == 0 && by.Team == NoTeam { // no attacker, as in a crash
		by.Actor = e.Owner
		by.Team = e.Team
	}
	w.explode(&w.rules.Projectiles[w.vehicles[e.Variant].blast], e.Position, by, f.indexOf(e.ID), 0)
}
