package walk

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/internal/scene"
)

// The limit is a tenth over what was measured.
func TestAMoveTestsFewTrianglesExactly(t *testing.T) {
	const moves, mostEach = 5000, 2.4
	var s scene.Scene
	random := geom.Random(1)
	s.Floor(20, 0.5)
	s.Rubble(&random, 200, 18, 1)
	space := solid.NewSpace(s.Bake(t))
	shape := Shape{RadiusM: 0.35, HeightM: 1.8, StepM: 0.4, SlopeLimit: geom.Degrees(46)}
	var w Walker
	var body Body
	var heading geom.Vec3
	tested := 0
	for move := range moves {
		if move%100 == 0 {
			body, heading = Body{Feet: geom.V(random.Between(-10, 10), 0, random.Between(-10, 10)), Grounded: true}, geom.Direction(random.Angle(), 0)
		}
		body.Velocity = heading.Scale(5).Raised(body.Velocity.Y - 0.3)
		w.Move(space, shape, &body, 1.0/60)
		tested += w.nearby.Prepared()
	}
	if each := float64(tested) / moves; each < 1 || each > mostEach {
		t.Errorf("a move tested %.2f triangles; the limit is %v", each, mostEach)
	}
}
