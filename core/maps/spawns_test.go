package maps

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/rules"
)

func findSpawns(t *testing.T, s scene, least int) [2][]level.Spawn {
	t.Helper()
	l := s.bake(t)
	spawns, err := FindSpawns(l, rules.Default())
	if err != nil {
		t.Fatal(err)
	}
	return checkSpawns(t, l, spawns, least)
}

func TestSpawnsAreWhereTheLevelIsPlayed(t *testing.T) {
	onFloor := func(p geom.Vec3) bool { return p.Y > -0.1 && p.Y < 0.1 }
	inside := func(half float32) func(geom.Vec3) bool {
		return func(p geom.Vec3) bool { return onFloor(p) && p.Within(half) }
	}
	outside := func(half float32) func(geom.Vec3) bool {
		return func(p geom.Vec3) bool { return onFloor(p) && !p.Within(half) }
	}
	for _, c := range []struct {
		name    string
		scene   scene
		allowed func(geom.Vec3) bool
	}{
		{"bare ground", floor(20), inside(19.5)},
		{"under a wider roof", slices.Concat(floor(20), walls(20, 4), block(-30, 4, -30, 30, 4.5, 30)), inside(20)},
		{"in a shell with no thickness", slices.Concat(block(-20, 0, -20, 20, 5, 20).flipped(), someCrates()), inside(20)},
		{"on a thick slab, not in it", slices.Concat(block(-20, -5, -20, 20, 0, 20), someCrates()), onFloor},
		{"not in a sealed room", slices.Concat(floor(30), walls(5, 3), block(-6, 3, -6, 6, 3.5, 6)), outside(6)},
		{"not in or on a large solid", slices.Concat(floor(30), block(-20, -1, -20, 20, 6, 20), block(24, 0, 0, 25, 1, 1)), outside(20)},
		{"in the arena, not the land round it", slices.Concat(floor(70), walls(20, 5), someCrates()), inside(20)},
		{"not beyond a gap", slices.Concat(floor(20), block(23, -1, -8, 38, 0, 8)), inside(20)},
		{"not in a pit with no way out", slices.Concat(floor(20), block(20, -2, -8, 35, -1, 8)), inside(20)},
	} {
		for winding, s := range map[string]scene{"counter-clockwise": c.scene, "clockwise": c.scene.flipped()} {
			t.Run(c.name+"/"+winding, func(t *testing.T) {
				teams := findSpawns(t, s, 64)
				for _, spawn := range slices.Concat(teams[:]...) {
					if !c.allowed(spawn.Feet) {
						t.Fatalf("there is a spawn at %v", spawn.Feet)
					}
				}
			})
		}
	}
}

// terraces are two floors at different heights, joined by stairs a metre wide.
func terraces() scene {
	s := slices.Concat(block(-30, -1, -10, 0, 0, 10), block(4.2, 2, -10, 34, 3, 10))
	for step := float32(0); step < 14; step++ {
		s = append(s, block(step*3/10, -1, 0.3, (step+1)*3/10, (step+1)/5, 1.3)...)
	}
	return s
}

func TestTeamsStartAtOppositeEndsAndFaceEachOther(t *testing.T) {
	for _, team := range findSpawns(t, terraces(), leastHidden) {
		upstairs := team[0].Feet.Y > 1
		for _, s := range team {
			if s.Feet.Y > 1 != upstairs || geom.Direction(s.Yaw, 0).X < 0 != upstairs {
				t.Fatalf("spawn %v is on the wrong floor or faces away; its team's first is %v", s, team[0])
			}
		}
	}
}

func complete(t *testing.T, s scene) (*level.Level, Report) {
	t.Helper()
	l, report, err := Complete(t.Context(), s.bake(t), nil, rules.Default(), nav.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return l, report
}

func TestTeamsStartOutOfSightWhereTheLevelAllows(t *testing.T) {
	// The wall hides only a part of each end, and runs along the longer side.
	l, report := complete(t, slices.Concat(block(-32, -1, -28, 32, 0, 28), block(-15, 0, -0.5, 15, 4, 0.5)))
	teams := checkSpawns(t, l, l.Spawns(), 64)
	eyeM := rules.Default().Stand.EyeHeightM
	for _, a := range teams[0] {
		for _, b := range teams[1] {
			if !l.Blocked(a.Feet.Raised(eyeM), b.Feet.Raised(eyeM)) {
				t.Fatalf("%v sees %v", a.Feet, b.Feet)
			}
		}
	}
	if report.Exposed != 0 || report.ApartM < 15 || len(report.Warnings)+len(report.Unreachable) > 0 || len(l.Navigation()) == 0 {
		t.Errorf("the report is %+v", report)
	}
	if _, report := complete(t, floor(20)); report.Exposed != 2*spawnsPerTeam {
		t.Errorf("on bare ground, %d points are reported to be in sight", report.Exposed)
	}
}

func TestPlatformsThatAJumpJoinsAreOnePlayingArea(t *testing.T) {
	platforms := func(gapM float32) (s scene) {
		for i := range 6 {
			x := float32(i) * (5 + gapM)
			s = append(s, block(x, -1, 0, x+5, 0, 5)...)
		}
		return s
	}
	if _, report := complete(t, platforms(2)); report.ApartM < 9 || len(report.Warnings) > 0 {
		t.Errorf("with gaps that can be jumped, the report is %+v", report)
	}
	if _, report := complete(t, platforms(9)); len(report.Warnings) != 1 || !strings.Contains(report.Warnings[0], "m apart") {
		t.Errorf("with gaps that cannot, the report is %+v", report)
	}
}

func TestTeamsDoNotShareASmallPlatform(t *testing.T) {
	// The middle one has most of the ground.
	l, report := complete(t, slices.Concat(block(-9, -1, -2, -5, 0, 2), block(-3, -1, -5, 3, 0, 5), block(5, -1, -2, 9, 0, 2)))
	for _, spawn := range l.Spawns() {
		if spawn.Feet.Flat().Within(3) || report.ApartM < 8 {
			t.Fatalf("a spawn is at %v, and the teams are %v m apart", spawn.Feet, report.ApartM)
		}
	}
}

func TestALevelWithMarkedSpawnsAndNoGroundBakesWithAWarning(t *testing.T) {
	wall, err := quad(geom.V(0, 0, 0), geom.V(20, 0, 0), geom.V(20, 20, 0), geom.V(0, 20, 0)).bake(t).WithSpawns([]level.Spawn{{}})
	if err != nil {
		t.Fatal(err)
	}
	_, report, err := Complete(t.Context(), wall, nil, rules.Default(), nav.Options{})
	if err != nil || !strings.Contains(fmt.Sprint(report.Warnings), "no walkable ground") {
		t.Errorf("got %v and %+v", err, report)
	}
}

func TestFoundSpawnsAreTheSameEverywhere(t *testing.T) {
	type place struct {
		feet geom.Vec3
		yaw  geom.Angle
		team uint8
	}
	var places [2][]place
	for i, team := range findSpawns(t, terraces(), leastHidden) {
		for _, s := range team {
			places[i] = append(places[i], place{s.Feet, s.Yaw, s.Team})
		}
	}
	if got := crc32.ChecksumIEEE(fmt.Append(nil, places)); got != 0xdb286b15 {
		t.Errorf("the checksum of the spawns is %#x", got)
	}
}

func TestTeamsOnAHugeMapAreNearEnoughToMeet(t *testing.T) {
	teams := findSpawns(t, floor(4000), 96)
	for _, a := range teams[0] {
		for _, b := range teams[1] {
			if d := a.Feet.Sub(b.Feet).Length(); d < 40 || d > 360 {
				t.Fatalf("enemies at %v and %v are %v m apart", a.Feet, b.Feet, d)
			}
		}
	}
}

func TestASmallRoomGetsTheSpawnsThatFit(t *testing.T) {
	findSpawns(t, slices.Concat(floor(3), walls(3, 3)), 2)
}

func TestNoWalkableGround(t *testing.T) {
	for name, s := range map[string]scene{
		"a wall":        quad(geom.V(0, 0, 0), geom.V(20, 0, 0), geom.V(20, 20, 0), geom.V(0, 20, 0)),
		"a steep slope": quad(geom.V(0, 0, 0), geom.V(20, 0, 0), geom.V(20, 40, -20), geom.V(0, 40, -20)),
		"a tiny model":  block(0, 0, 0, 0.5, 0.1, 0.5),
	} {
		if _, err := FindSpawns(s.bake(t), rules.Default()); err == nil || !strings.Contains(err.Error(), "--scale") {
			t.Errorf("%s: got %v, want an error that suggests --scale", name, err)
		}
	}
}

func TestAStackOfLongTrianglesIsNotSearched(t *testing.T) {
	var stack scene
	for i := range 600 {
		stack = append(stack, floor(130+float32(i)/100)...)
	}
	if _, err := FindSpawns(stack.bake(t), rules.Default()); err == nil || !strings.Contains(err.Error(), "too many long triangles") {
		t.Errorf("got %v", err)
	}
}
