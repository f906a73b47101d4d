package interest

import (
	"slices"
	"testing"

	"github.com/salient-net/salient/core/common/workers"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// A fixture has slot 0 at the origin looking along -Z, its enemy in slot 1, and a wall at x = 5.
type fixture struct {
	frame    sim.Frame
	scene    *Scene
	observer Observer
	interest snapshot.Interest
}

func newFixture(t testing.TB) *fixture {
	t.Helper()
	wall := geom.Triangle{A: geom.V(5, -900, -2000), B: geom.V(5, -900, 2000), C: geom.V(5, 900, 0)}
	l, err := level.Bake(level.Source{Faces: []level.Face{{Triangle: wall}}})
	if err != nil {
		t.Fatal(err)
	}
	r := rules.Default()
	r.Loadouts[0].Weapons = []string{"rifle", "sniper_rifle"}
	world, err := game.NewWorld(l, r, 1)
	if err != nil {
		t.Fatal(err)
	}
	players := []sim.Player{{Team: sim.TeamA, Health: 1, Generation: 1}, {Team: sim.TeamB, Health: 1, Generation: 1, Feet: geom.V(9000, 0, 0)}}
	w := &fixture{frame: sim.Frame{Players: players}, scene: NewScene(world, workers.New(1))}
	w.run(1)
	return w
}

// run passes some snapshots, and reports whether the enemy is in the last.
func (w *fixture) run(snapshots int) bool {
	for range snapshots {
		for range snapshot.Interval {
			w.scene.Fill(&w.frame)
		}
		w.observer.Update(&w.interest, w.scene, Viewpoint{})
		w.scene.Share(&w.observer)
	}
	return len(w.interest.Players) == 1
}

// listed returns the indices of the relevant entities.
func (w *fixture) listed() (indices []int) {
	for i, e := range w.frame.Entities {
		if w.interest.Entities.Has(e.ID.Slot()) {
			indices = append(indices, i)
		}
	}
	return indices
}

func TestWhoIsRelevant(t *testing.T) {
	left := func(degrees, distanceM float32) geom.Vec3 {
		return geom.Direction(geom.Degrees(degrees), 0).Scale(distanceM)
	}
	for name, c := range map[string]struct {
		at        geom.Vec3
		fires     bool
		aimedSlot int
		relevant  bool
	}{
		"ahead":                       {left(0, 249), false, -1, true},
		"too far":                     {left(0, 252), true, -1, false},
		"in the margin":               {left(78, 100), false, -1, true},
		"beyond the margin":           {left(83, 100), false, -1, false},
		"behind and near":             {left(180, 48), false, -1, true},
		"behind and firing":           {left(180, 200), true, -1, true},
		"footsteps through a wall":    {geom.V(14, 0, 0), false, -1, true},
		"quiet behind a wall":         {geom.V(10, 0, -20), false, -1, false},
		"gunfire through a wall":      {geom.V(10, 0, -40), true, -1, true},
		"distant gunfire, and a wall": {geom.V(10, 0, -50), true, -1, false},
		"in a scope":                  {left(10, 900), false, 1, true},
		"beside a scope":              {left(20, 300), false, 1, false},
		"beyond the weapon":           {left(0, 1010), false, 1, false},
		"iron sights are not a scope": {left(0, 300), false, 0, false},
	} {
		w := newFixture(t)
		w.frame.Players[1].Feet = c.at
		if c.fires {
			w.frame.Players[1].Shots++
		}
		if c.aimedSlot >= 0 {
			w.frame.Players[0].Slot = uint8(c.aimedSlot)
			w.frame.Players[0].AimTicks = 1
		}
		if w.run(1) != c.relevant {
			t.Errorf("%s: relevant is %v", name, !c.relevant)
		}
	}
}

func TestRelevanceOutlastsItsCauseButFollowsNoOneToASpawn(t *testing.T) {
	w := newFixture(t)
	enemy := &w.frame.Players[1]
	enemy.Feet = geom.V(0, 0, -249)
	w.run(1)
	enemy.Feet.Z = -260
	if !w.run(100) {
		t.Error("lost just beyond the range")
	}
	enemy.Feet = geom.V(20, 0, -100)
	if !w.run(HoldTicks/snapshot.Interval-1) || w.run(visibleSnapshots+envelopeTicks/snapshot.Interval+2) {
		t.Error("not held for a moment behind the wall, or for longer")
	}
	enemy.Feet = geom.V(0, 0, -20)
	if !w.run(4) {
		t.Error("not found again")
	}
	enemy.Feet = geom.V(20, 0, -100)
	enemy.Life = 1
	if w.run(1) {
		t.Error("a hidden spawn was given away")
	}
}

func TestEntitiesAreRelevantByRangeUnlessTheyGiveAnEnemyAway(t *testing.T) {
	w, random := newFixture(t), geom.Random(1)
	var want []int
	for i := range 400 {
		e := sim.Entity{
			ID: sim.NewID(sim.FirstEntitySlot+20*i, 1), Kind: sim.Projectile + sim.EntityKind(random.Below(3)), Team: sim.Team(random.Below(3)),
			Position: geom.V(random.Between(20, 300)*float32(2*random.Below(2)-1), 0, random.Between(-300, 300)), Resting: true,
		}
		if e.Kind == sim.Vehicle && e.Team != sim.NoTeam {
			e.Seats = 1
		}
		if e.Position.Sub(geom.V(0, 1.65, 0)).Length() <= 250 && e.Seats == 0 && (e.Team != sim.TeamB || e.Position.X < 5) {
			want = append(want, i)
		}
		w.frame.Entities = append(w.frame.Entities, e)
	}
	w.run(100)
	if got := w.listed(); !slices.Equal(got, want) || len(want) < 100 {
		t.Errorf("got  %v\nwant %v", got, want)
	}

	occupied := &w.frame.Entities[slices.IndexFunc(w.frame.Entities, func(e sim.Entity) bool { return e.Seats != 0 && e.Position.Within(150) })]
	w.frame.Players[1].Vehicle = occupied.ID
	w.frame.Players[1].Feet = geom.V(0, 0, -100)
	w.run(8)
	if !w.observer.Knows(occupied.ID) {
		t.Error("a vehicle did not come with its crew")
	}
}

func TestAHiddenStructureIsNotKnownForTakingTheSlotOfAKnownOne(t *testing.T) {
	w := newFixture(t)
	w.frame.Entities = []sim.Entity{{ID: sim.NewID(sim.FirstEntitySlot, 1), Kind: sim.Buildable, Team: sim.TeamA}}
	w.run(1)
	if len(w.listed()) != 1 {
		t.Fatal("the team's own is not known")
	}
	hidden := sim.Entity{ID: sim.NewID(sim.FirstEntitySlot, 2), Kind: sim.Buildable, Team: sim.TeamB, Position: geom.V(40, 0, -40)}
	w.frame.Entities[0] = hidden
	if known := w.observer.Knows(hidden.ID); w.run(10) || known || len(w.listed()) != 0 {
		t.Errorf("known at once: %v; relevant: %+v", known, w.listed())
	}
}

func TestAScanIsTheSameOnEveryProcessor(t *testing.T) {
	random := geom.Random(1)
	for range 200 {
		within := func(m float32) geom.Vec3 {
			return geom.V(random.Between(-m, m), random.Between(-m, m)/9, random.Between(-m, m))
		}
		f := viewVolume{
			eye: within(50), facing: within(1).Unit(), viewCos: random.Between(-2, 1), scopeCos: random.Between(0, 1),
			rangeM: 250, keepRangeM: 266, scopeRangeM: 500 * float32(random.Below(2)), footstepsM: 15, noiseM: 45, allRoundM: 50,
		}
		var feet positionBlock
		for i := range blockSlots {
			feet.set(i, f.eye.Add(within(float32(i*i)/8)))
		}
		var fast, portable rangeScan
		fast.measure(&f, &feet)
		portable.measurePortable(&f, &feet)
		if fast != portable || fast.touching == 0 || ^fast.inKeepRange == 0 {
			t.Fatalf("got  %+v\nwant %+v", fast, portable)
		}
	}
}
