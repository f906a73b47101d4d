package main

import (
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/gdext/internal/godot"
)

// wheels returns where the tyres meet the ground, once the springs have taken the weight.
func wheels(v *rules.Vehicle, gravityMps2 float32) []godot.Vector3 {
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
