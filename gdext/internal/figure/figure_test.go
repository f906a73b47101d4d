package figure

import (
	"fmt"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// outsideM returns how far a point is outside a capsule.
func outsideM(point, from, to geom.Vec3, fromRadiusM, toRadiusM float32) float32 {
	axis := to.Sub(from)
	share := geom.Clamp(point.Sub(from).Dot(axis)/max(axis.Dot(axis), 1e-9), 0, 1)
	return point.Sub(from.AddScaled(axis, share)).Length() - fromRadiusM - (toRadiusM-fromRadiusM)*share
}

// eachPose visits seeded poses of every stance, lean and action.
func eachPose(t *testing.T, r rules.Rules, visit func(name string, p *Pose, m *Model)) {
	t.Helper()
	floor, err := level.Bake(level.Source{Name: "floor", Faces: []level.Face{{Triangle: geom.Triangle{B: geom.V(1, 0, 0), C: geom.V(0, 0, 1)}}}})
	if err != nil {
		t.Fatal(err)
	}
	world, err := game.NewWorld(floor, r, 1)
	if err != nil {
		t.Fatal(err)
	}
	random := geom.Random(1)
	share := func() float32 { return float32(random.Uint64()%1000) / 1000 }
	var m Model
	for i := range 3000 {
		body := sim.Figure{Stance: sim.Stance(i % 3), Lean: int8(i/3%3-1) * sim.MaxLean}
		p := Pose{
			Hitboxes: world.AppendHitboxes(nil, body), Aim: geom.Direction(0, geom.Degrees(178*share()-89)),
			Velocity: geom.Direction(geom.Degrees(360*share()), 0).Scale(7 * share()), Stride: share(), Reload: share() * float32(i%2),
			WallDistanceM: 1.5, Action: Action(i / 9 % 5), Airborne: i%7 == 0, Weapon: rifle, Distant: i%11 == 0,
		}
		m.Build(&p)
		visit(fmt.Sprintf("pose %d, %+v, action %d", i, body, p.Action), &p, &m)
	}
}

func TestTheBodyStaysOnItsHitboxesAndCoversThem(t *testing.T) {
	const trunkSlackM = 0.04
	pill := rules.Default()
	pill.Stand.Hitboxes = []rules.Hitbox{{Zone: "torso", From: geom.V(0, 0.4, 0), To: geom.V(0, 1.4, 0), RadiusM: 0.4}}
	for _, r := range []rules.Rules{rules.Default(), pill} {
		eachPose(t, r, func(name string, p *Pose, m *Model) {
			var trunkParts Model
			for i := range p.Hitboxes {
				switch box := &p.Hitboxes[i]; box.Zone {
				case "head":
					trunkParts.addHead(p, box, trunkOf(p.Hitboxes))
				case "torso":
					trunkParts.addTorso(p, box, trunkOf(p.Hitboxes))
				}
			}
			checkInside(t, name, p, trunkParts.Body, trunkSlackM)
			checkInside(t, name, p, m.Body, MaxSwayM)
			for _, box := range p.Hitboxes {
				slackM := float32(0)
				if box.Zone == "limb" {
					slackM = MaxSwayM
				}
				for _, point := range []geom.Vec3{box.From, middle(&box), box.To} {
					nearestM := float32(100)
					for _, c := range m.Body {
						nearestM = min(nearestM, outsideM(point, c.From, c.To, c.FromRadiusM, c.ToRadiusM))
					}
					if !(nearestM <= slackM) {
						t.Fatalf("%s: nothing is drawn within %v m of %v, in %+v", name, nearestM, point, box)
					}
				}
			}
		})
	}
}

// checkInside tries points all round each capsule.
func checkInside(t *testing.T, name string, p *Pose, parts []Capsule, slackM float32) {
	t.Helper()
	for _, c := range parts {
		y := unit(c.To.Sub(c.From), up)
		z := unit(right.Cross(y), forward)
		for _, outward := range []geom.Vec3{y, y.Cross(z), z.Scale(c.Depth)} {
			for i := range 6 {
				share := float32(i/2) / 2
				point := c.From.Lerp(c.To, share).AddScaled(outward, float32(i%2*2-1)*(c.FromRadiusM+(c.ToRadiusM-c.FromRadiusM)*share))
				nearestM := float32(100)
				for _, box := range p.Hitboxes {
					nearestM = min(nearestM, outsideM(point, box.From, box.To, box.RadiusM, box.RadiusM))
				}
				if !(nearestM <= slackM) {
					t.Fatalf("%s: %+v is %v m outside the hitboxes at %v", name, c, nearestM, point)
				}
			}
		}
	}
}

func TestLimbsMoveWithTheStrideTheAimAndAReload(t *testing.T) {
	still := Pose{Hitboxes: rules.Default().Stand.Hitboxes, Aim: forward, Velocity: forward.Scale(4), WallDistanceM: 1.5, Weapon: rifle}
	var before, after Model
	before.Build(&still)
	for name, change := range map[string]func(*Pose){
		"half a stride": func(p *Pose) { p.Stride = 0.5 },
		"a reload":      func(p *Pose) { p.Reload = 0.5 },
		"looking up":    func(p *Pose) { p.Aim = geom.Direction(0, geom.Degrees(60)) },
		"swimming":      func(p *Pose) { p.Action = Swimming },
	} {
		p := still
		change(&p)
		after.Build(&p)
		var movedM float32
		for i := range after.Body {
			movedM = max(movedM, after.Body[i].To.Sub(before.Body[i].To).Length())
		}
		if movedM < 0.1 {
			t.Errorf("%s moves no part by more than %v m", name, movedM)
		}
	}
}

func TestNothingReachesThroughAWallAhead(t *testing.T) {
	const wallM = 0.36
	var m Model
	for _, weapon := range []Weapon{rifle, scoped, tube, bundle} {
		m.Build(&Pose{Hitboxes: rules.Default().Stand.Hitboxes, Aim: forward, WallDistanceM: wallM, Weapon: weapon})
		for _, c := range m.Body {
			if min(c.From.Z-c.FromRadiusM, c.To.Z-c.ToRadiusM) < -wallM {
				t.Errorf("%+v is through the wall", c)
			}
		}
		for _, box := range m.Gear {
			if box.To.Z < -wallM {
				t.Errorf("%+v is through the wall", box)
			}
		}
	}
}
