package gdext

import (
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

func TestTheLinesLieOnTheHitboxesThatBulletsAreTestedAgainst(t *testing.T) {
	floor, err := level.Bake(level.Source{Name: "floor", Faces: []level.Face{{Triangle: geom.Triangle{B: geom.V(1, 0, 0), C: geom.V(0, 0, 1)}}}})
	if err != nil {
		t.Fatal(err)
	}
	drawn := rules.Default()
	drawn.Stand.Hitboxes = append(drawn.Stand.Hitboxes, rules.Hitbox{Zone: "head", From: geom.V(1, 1, 0), To: geom.V(1, 1, 0), RadiusM: 0.1})
	for stance, pick := range []func(*rules.Rules) *rules.Stance{
		sim.Standing:  func(r *rules.Rules) *rules.Stance { return &r.Stand },
		sim.Crouching: func(r *rules.Rules) *rules.Stance { return &r.Crouch },
		sim.Lying:     func(r *rules.Rules) *rules.Stance { return &r.Prone },
	} {
		figure := sim.Figure{Feet: geom.V(3, 1, -7), Yaw: geom.Radians(0.9), Stance: sim.Stance(stance), Lean: int8(9 * (stance % 2))}
		for _, box := range pick(&drawn).Hitboxes {
			one := drawn
			pick(&one).Hitboxes = []rules.Hitbox{box}
			exact, err := game.NewWorld(floor, one, 1)
			if err != nil {
				t.Fatal(err)
			}
			lines := appendHitboxes(nil, exact, figure)
			if len(lines) == 0 {
				t.Fatal("no lines")
			}
			// Each point is inside a hitbox that is 2 mm fatter, and outside one that is 2 mm thinner.
			for _, growthM := range []float32{0.002, -0.002} {
				pick(&one).Hitboxes[0].RadiusM = box.RadiusM + growthM
				world, err := game.NewWorld(floor, one, 1)
				if err != nil {
					t.Fatal(err)
				}
				for _, point := range lines {
					distance, _, hit := world.RayPlayer(point, geom.V(0, 1, 0), figure)
					if inside := hit && distance == 0; inside != (growthM > 0) {
						t.Fatalf("%v is not on %+v of stance %d", point, box, stance)
					}
				}
			}
		}
	}
}
