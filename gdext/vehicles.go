package main

import (
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/gdext/internal/godot"
)

// vehicle returns the one of a name in the rules; the zero Vehicle if there is none.
func (c *netClient) vehicle(name string) rules.Vehicle {
	if i := rules.Index(c.frame.Rules.Vehicles, name); i >= 0 {
		return c.frame.Rules.Vehicles[i]
	}
	return rules.Vehicle{}
}

// vehicleWheels returns where the tyres meet the ground, once the springs have taken the weight.
func (c *netClient) vehicleWheels(name string) []godot.Vector3 {
	v := c.vehicle(name)
	if v.Wheels == nil {
		return nil
	}
	rate := 2 * math.Pi * v.SpringHz
	return points(v.Wheels, c.frame.Rules.Movement.GravityMps2/(rate*rate)-v.SuspensionM)
}

func points(from []geom.Vec3, raisedM float32) []godot.Vector3 {
	to := make([]godot.Vector3, len(from))
	for i, point := range from {
		to[i] = godot.Vector3(point.Raised(raisedM))
	}
	return to
}
