package gdext

import (
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/gdext/internal/godot"
	"github.com/salient-net/salient/gdext/internal/link"
)

// An entity is one of a frame's entities, with the data needed to describe it to Godot.
type entity struct {
	*sim.Entity
	frame *link.Frame
}

// entityColumn makes a method that returns one field of every changed entity, in a single call from Godot.
func entityColumn[T any](field func(entity) T) func(*salientLink) []T {
	return func(c *salientLink) []T {
		values := make([]T, len(c.entities.changed))
		for i, change := range c.entities.changed {
			values[i] = field(entity{&c.frame.Entities[change.index], c.frame})
		}
		return values
	}
}

// describeChangedEntity returns what stays the same for as long as an entity lives.
func (c *salientLink) describeChangedEntity(row int) (godot.Dictionary, error) {
	change, err := c.entities.row(row)
	if err != nil {
		return nil, err
	}
	e := entity{&c.frame.Entities[change.index], c.frame}
	box := c.frame.Bounds[change.index]
	var vehicle rules.Vehicle
	if e.Kind == sim.Vehicle {
		vehicle = c.frame.Rules.Vehicles[e.Variant]
	}
	return godot.Dictionary{
		"replaces": change.replaces, "kind": e.godotKind(), "kind_name": c.frame.Declaration.Kinds[e.Kind].Name,
		"name": e.variant().name, "fixture": e.Fixture,
		"rgba": e.variant().color<<8 | 0xff, "min": godot.Vector3(box.Min), "max": godot.Vector3(box.Max),
		"wheels": wheels(&vehicle, c.frame.Rules.Movement.GravityMps2), "seats": points(vehicle.Seats, 0),
	}, nil
}

// changedVehicle returns the throttle and the occupied seats as X and Y of one vector, and then the aim of each turret.
func (c *salientLink) changedVehicle(row int) ([]godot.Vector3, error) {
	change, err := c.entities.row(row)
	if err != nil {
		return nil, err
	}
	e := &c.frame.Entities[change.index]
	values := []godot.Vector3{{X: float32(e.Throttle) / sim.MaxAxis, Y: float32(e.Seats)}}
	for turret := range rules.MaxTurrets {
		values = append(values, rotation(e.TurretAim(turret)))
	}
	return values, nil
}

// declaredKind is the value of NetEntity.kind for each kind of a game's own. Their numbers differ from game to game.
const declaredKind sim.EntityKind = decl.MaxKinds

func (e entity) godotKind() sim.EntityKind {
	if e.Kind > sim.Mover {
		return declaredKind
	}
	return e.Kind
}

func ids(from []sim.ID) []int64 {
	to := make([]int64, len(from))
	for i, id := range from {
		to[i] = int64(id)
	}
	return to
}

// A variant is what the rules, the map or the game say about an entity.
type variant struct {
	name  string
	color uint32
	// health is zero for an entity that cannot be damaged.
	health int
}

func (e entity) variant() variant {
	const white = 0xffffff
	switch r, fixtures := &e.frame.Rules, e.frame.Level.Fixtures(); e.Kind {
	case sim.Projectile:
		return variant{r.Projectiles[e.Variant].Name, white, 0}
	case sim.Vehicle:
		return variant{r.Vehicles[e.Variant].Name, white, r.Vehicles[e.Variant].Health}
	case sim.Destructible:
		wall := &fixtures.Destructibles[e.Fixture]
		return variant{wall.Name, wall.Color, int(wall.Health)}
	case sim.Mover:
		mover := &fixtures.Movers[e.Fixture]
		return variant{mover.Name, mover.Color, 0}
	default:
		declared := &e.frame.Declaration.Kinds[e.Kind].Variants[e.Variant]
		return variant{declared.Name, white, declared.Health}
	}
}

func (e entity) healthShare() float32 {
	if whole := e.variant().health; whole > 0 {
		return float32(e.Health) / float32(whole)
	}
	return 1
}

// euler returns a pose's axes as a Node3D's rotation, whose order is YXZ.
func euler(p geom.Pose) godot.Vector3 {
	angle := func(y, x float32) float32 { return float32(math.Atan2(float64(y), float64(x))) }
	flat := float32(math.Hypot(float64(p.Z.X), float64(p.Z.Z)))
	if flat < 1e-3 {
		// Gimbal lock: when pointing straight up or down, as a raised bridge may, yaw and roll are the same rotation.
		return godot.Vector3{X: angle(-p.Z.Y, flat), Y: angle(-p.X.Z, p.X.X)}
	}
	return godot.Vector3{X: angle(-p.Z.Y, flat), Y: angle(p.Z.X, p.Z.Z), Z: angle(p.X.Y, p.Y.Y)}
}

// wheels returns where the tyres meet the ground, once the springs have taken the weight.
func wheels(v *rules.Vehicle, gravityMps2 float32) []godot.Vector3 {
	if v.Fixed {
		return nil
	}
	rate := 2 * math.Pi * v.SpringHz
	return points(v.Wheels, gravityMps2/(rate*rate)-v.SuspensionM)
}

func points(from []geom.Vec3, raisedM float32) []godot.Vector3 {
	to := make([]godot.Vector3, len(from))
	for i, point := range from {
		to[i] = godot.Vector3(point.Raised(raisedM))
	}
	return to
}
