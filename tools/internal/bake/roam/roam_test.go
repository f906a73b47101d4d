package roam

import (
	"math"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

var (
	v     = geom.V
	short = Config{Players: 8, Duration: time.Minute, Seed: 1}
)

type scene []level.Face

func (s scene) quad(a, b, c, d geom.Vec3) scene {
	return append(s, level.Face{Triangle: geom.Triangle{A: a, B: b, C: c}}, level.Face{Triangle: geom.Triangle{A: a, B: c, C: d}})
}

func (s scene) floor(middle geom.Vec3, halfX, halfZ float32) scene {
	return s.quad(middle.Add(v(halfX, 0, halfZ)), middle.Add(v(halfX, 0, -halfZ)), middle.Add(v(-halfX, 0, -halfZ)), middle.Add(v(-halfX, 0, halfZ)))
}

// walls stand round a rectangle at its bottom, and round another at their top.
func (s scene) walls(middle, bottom, top geom.Vec3) scene {
	signs := [...][2]float32{{1, 1}, {1, -1}, {-1, -1}, {-1, 1}, {1, 1}}
	corner := func(i int, p geom.Vec3) geom.Vec3 { return middle.Add(v(signs[i][0]*p.X, p.Y, signs[i][1]*p.Z)) }
	for i := range 4 {
		s = s.quad(corner(i, bottom), corner(i+1, bottom), corner(i+1, top), corner(i, top))
	}
	return s
}

// pit is too deep to jump out of.
func (s scene) pit(middle geom.Vec3, halfX, halfZ float32) scene {
	return s.floor(middle, halfX, halfZ).walls(middle, v(halfX, 0, halfZ), v(halfX, 4, halfZ))
}

func (s scene) bake(t *testing.T) *level.Level {
	t.Helper()
	l, err := level.Bake(level.Source{Faces: s})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func (s scene) roam(t *testing.T, move moveFunc) Report {
	t.Helper()
	report, err := run(s.bake(t), rules.Default(), short, move)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestPitsSealedRoomsAndHollowPillarsAreNoFault(t *testing.T) {
	s := scene{}.pit(v(0, 0, 0), 5, 5).pit(v(10, 0, 0), 1, 1).pit(v(20, 0, 0), 0.4, 0.8).pit(v(30, 0, 0), 0.36, 0.36)
	s = s.floor(v(40, 0, 0), 2, 2).walls(v(40, 0, 0), v(2, 0, 2), v(0, 6, 0))
	if r := s.roam(t, (*sim.World).Move); r.Faults != 0 || r.Falls != 0 || r.Drops != 16 || r.DistanceM < 300 {
		t.Errorf("got %+v", r)
	}
}

func TestAWalkerWhoFallsOffIsCountedAndDroppedAgain(t *testing.T) {
	if r := (scene{}).floor(v(0, 0, 0), 3, 3).roam(t, (*sim.World).Move); r.Faults != 0 || r.Falls < 50 || r.Drops < r.Falls {
		t.Errorf("got %+v", r)
	}
}

func TestWalkersReachEveryFloorAndUseEveryMove(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // the move function below is for one goroutine
	floors, buttons := map[int32]bool{}, sim.Buttons(0)
	scene{}.pit(v(0, 0, 0), 5, 5).pit(v(20, 10, 0), 5, 5).pit(v(40, 20, 0), 5, 5).roam(t, func(w *sim.World, p *sim.Player, in sim.Input) {
		w.Move(p, in)
		floors[geom.Round(p.Feet.Y/10)] = true
		buttons |= in.Buttons
	})
	if len(floors) != 3 || buttons != sim.Jump|sim.Sprint|sim.Crouch|sim.Prone {
		t.Errorf("reached the floors %v with the buttons %#x", floors, buttons)
	}
}

func TestEachPlantedFaultIsFoundWhereItIs(t *testing.T) {
	for fault, spoil := range map[Fault]func(p *sim.Player, before sim.Player){
		Inside:     func(p *sim.Player, _ sim.Player) { p.Feet.Y = -0.01 },
		Crossed:    func(p *sim.Player, _ sim.Player) { p.Feet.X = 6 },
		NotANumber: func(p *sim.Player, _ sim.Player) { p.Velocity.Z = float32(math.NaN()) },
		Wedged: func(p *sim.Player, before sim.Player) {
			p.Feet = before.Feet
			p.Grounded = true
		},
		Hanging: func(p *sim.Player, before sim.Player) {
			p.Feet = before.Feet
			p.Grounded = false
		},
	} {
		report := scene{}.pit(v(0, 0, 0), 5, 5).roam(t, func(w *sim.World, p *sim.Player, in sim.Input) {
			before := *p
			w.Move(p, in)
			if before.Feet.X > 3 {
				spoil(p, before)
			}
		})
		listed := 0
		for _, location := range report.Locations {
			listed += location.Count
			if location.Fault != fault || location.Feet[0] <= 3 || location.Feet[0] > 5 {
				t.Errorf("planted %s beyond x = 3, and found %+v", fault, location)
			}
		}
		if report.Faults == 0 || listed != report.Faults {
			t.Errorf("planted %s, and got %+v", fault, report)
		}
	}
}

func TestAShaftTooTightToMoveInIsFound(t *testing.T) {
	// A funnel leads from the edge of a floor down into the shaft.
	shaft := v(6, -12, 0)
	s := scene{}.floor(v(0, 0, 0), 3, 3).pit(shaft, 0.4, 0.4).walls(shaft, v(0.4, 4, 0.4), v(3, 12, 3))
	r := s.roam(t, (*sim.World).Move)
	if len(r.Locations) != 1 || r.Locations[0].Fault != Wedged || r.Locations[0].feet().Narrow().Sub(shaft).Flat().Length() > 0.1 {
		t.Errorf("got %+v", r)
	}
}

func TestTheSeedAloneDecidesTheReport(t *testing.T) {
	l := scene{}.floor(v(0, 0, 0), 9, 9).bake(t)
	report := func(seed uint64, processors int) Report {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(processors))
		r, err := Run(l, rules.Default(), Config{Players: 5, Duration: 20 * time.Second, Seed: seed})
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
	if diff := cmp.Diff(report(1, 1), report(1, 3)); diff != "" {
		t.Error(diff)
	}
	if report(1, 1).DistanceM == report(2, 1).DistanceM {
		t.Error("two seeds gave the same walk")
	}
}

func TestALevelWithNowhereToWalkIsAnError(t *testing.T) {
	for name, s := range map[string]scene{
		"walls alone": scene{}.walls(v(0, 0, 0), v(5, 0, 5), v(5, 4, 5)),
		"a tiny room": scene{}.pit(v(0, 0, 0), 0.2, 0.2),
		"a tight one": scene{}.pit(v(0, 0, 0), 0.5, 0.5),
	} {
		if _, err := Run(s.bake(t), rules.Default(), short); err == nil || !strings.Contains(err.Error(), "--scale") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
