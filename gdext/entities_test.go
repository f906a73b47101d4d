package gdext

import (
	"math"
	"testing"

	"github.com/salient-net/salient/core/geom"
)

// turned applies a Node3D's rotation: roll, then pitch, then yaw.
func turned(v, rotation geom.Vec3) geom.Vec3 {
	spin := func(a, b, radians float32) (float32, float32) {
		sin, cos := math.Sincos(float64(radians))
		return a*float32(cos) - b*float32(sin), a*float32(sin) + b*float32(cos)
	}
	v.X, v.Y = spin(v.X, v.Y, rotation.Z)
	v.Y, v.Z = spin(v.Y, v.Z, rotation.X)
	v.Z, v.X = spin(v.Z, v.X, rotation.Y)
	return v
}

func TestAnEntitysRotationGivesItsAxesBackEvenPointingStraightUp(t *testing.T) {
	poseOf := func(r geom.Vec3) geom.Pose {
		return geom.Pose{X: turned(geom.V(1, 0, 0), r), Y: turned(geom.V(0, 1, 0), r), Z: turned(geom.V(0, 0, 1), r)}
	}
	for _, r := range []geom.Vec3{{}, {X: 0.3, Y: -2.5, Z: 1}, {X: 2, Y: 1, Z: 3}, {X: math.Pi / 2, Y: 1}, {X: -math.Pi / 2, Y: 2, Z: 0.5}} {
		want := poseOf(r)
		if got := poseOf(geom.Vec3(euler(want))); !got.X.Sub(want.X).Within(1e-3) || !got.Y.Sub(want.Y).Within(1e-3) {
			t.Errorf("the rotation %v has the axes %v, and comes back as %v", r, want, got)
		}
	}
}
