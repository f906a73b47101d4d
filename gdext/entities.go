package main

import (
	"fmt"
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/gdext/internal/godot"
	"github.com/salient-net/salient/gdext/internal/link"
)

// An entity is one of a frame's, with what it takes to describe it.
type entity struct {
	*sim.Entity
	frame *link.Frame
}

// entityColumn makes a method that returns one field of every changed entity in a single crossing.
func entityColumn[T any](field func(entity) T) func(*salientLink) []T {
	return func(c *salientLink) []T {
		values := make([]T, len(c.entities.Changed))
		for i, change := range c.entities.Changed {
			values[i] = field(entity{&c.frame.Entities[change.Index], c.frame})
		}
		return values
	}
}

// describeChangedEntity returns what stays the same for as long as an entity lives.
func (c *salientLink) describeChangedEntity(row int) (godot.Dictionary, error) {
	if row < 0 || row >= len(c.entities.Changed) {
		return nil, fmt.Errorf("there is no row %d of %d", row, len(c.entities.Changed))
	}
	change := c.entities.Changed[row]
	e := entity{&c.frame.Entities[change.Index], c.frame}
	box := c.frame.Bounds[change.Index]
	var vehicle rules.Vehicle
	if e.Kind == sim.Vehicle {
		vehicle = c.frame.Rules.Vehicles[e.Variant]
	}
	return godot.Dictionary{
		"replaces": change.Replaces, "kind": e.Kind, "name": e.design().name, "fixture": e.Fixture,
		"rgba": e.design().color<<8 | 0xff, "min": godot.Vector3(box.Min), "max": godot.Vector3(box.Max),
		"wheels": wheels(&vehicle, c.frame.Rules.Movement.GravityMps2), "seats": points(vehicle.Seats, 0),
	}, nil
}

func ids(from []sim.ID) []int64 {
	to := make([]int64, len(from))
	for i, id := range from {
		to[i] = int64(id)
	}
	return to
}

// A design is what the rules or the map say of an entity.
type design struct {
	name  string
	color uint32
	// health is zero for what cannot be harmed.
	health int
}

func (e entity) design() design {
	const white = 0xffffff
	switch r, fixtures := &e.frame.Rules, e.frame.Level.Fixtures(); e.Kind {
	case sim.Projectile:
		return design{r.Projectiles[e.Variant].Name, white, 0}
	case sim.Vehicle:
		return design{r.Vehicles[e.Variant].Name, white, r.Vehicles[e.Variant].Health}
	case sim.Buildable:
		return design{r.Buildables[e.Variant].Name, white, r.Buildables[e.Variant].Health}
	case sim.Destructible:
		wall := &fixtures.Destructibles[e.Fixture]
		return design{wall.Name, wall.Color, int(wall.Health)}
	default:
		mover := &fixtures.Movers[e.Fixture]
		return design{mover.Name, mover.Color, 0}
	}
}

func (e entity) healthShare() float32 {
	if whole := e.design().health; whole > 0 {
		return float32(e.Health) / float32(whole)
	}
	return 1
}

// euler returns a pose's axes as a Node3D's rotation, whose order is YXZ.
func euler(p geom.Pose) godot.Vector3 {
	angle := func(y, x float32) float32 { return float32(math.Atan2(float64(y), float64(x))) }
	flat := float32(math.Hypot(float64(p.Z.X), float64(p.Z.Z)))
	if flat < 1e-3 {
		// Pointing straight up or down, as a raised bridge may, yaw and roll are the same turn.
		return godot.Vector3{X: angle(-p.Z.Y, flat), Y: angle(-p.X.Z, p.X.X)}
	}
	return godot.Vector3{X: angle(-p.Z.Y, flat), Y: angle(p.Z.X, p.Z.Z), Z: angle(p.X.Y, p.Y.Y)}
}
