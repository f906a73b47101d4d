package sim_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

func TestATankTurnsOnTheSpotAndWhileItDrives(t *testing.T) {
	for _, c := range []struct {
		in       sim.Input
		mps, dps float32
	}{
		{sim.Input{Right: sim.MaxAxis}, 0, -45},
		{sim.Input{Right: -sim.MaxAxis / 2}, 0, 22.3},
		{sim.Input{Forward: sim.MaxAxis}, 10, 0},
		{sim.Input{Forward: sim.MaxAxis, Right: sim.MaxAxis}, 10, -45},
		{sim.Input{Forward: -sim.MaxAxis, Right: sim.MaxAxis}, -5, -45},
		{sim.Input{Right: sim.MaxAxis, Buttons: sim.Jump}, 0, 0},
	} {
		g := crewed(t, "tank", nil)
		g.inputs[crewman] = c.in
		g.run(2 * sim.TickRate)
		before, _ := geom.Aim(g.car(0).Pose().X)
		g.run(sim.TickRate)
		e := g.car(0)
		after, _ := geom.Aim(e.Pose().X)
		mps, dps := -e.Velocity.Dot(e.Pose().Z), degrees(after-before)
		if abs(mps-c.mps) > 0.3 || abs(dps-c.dps) > 1 || upright(e) < 0.99 || c.mps == 0 && e.Position.Flat().Length() > 0.1 {
			t.Errorf("%+v: %.2f m/s and %.1f degrees a second, at %v", c.in, mps, dps, e.Position)
		}
	}
}

func TestAFixedMountNeverMovesAndRespawns(t *testing.T) {
	g := crewed(t, "machine_gun_nest", func(s *scene.Scene) {
		s.Fixtures.Vehicles = append(s.Fixtures.Vehicles, level.VehicleSpawn{Vehicle: "truck", Ground: v(0, 0, 12)})
	})
	nest := *g.car(0)
	g.add(secondCrewman, sim.TeamA, v(-1.8, 0, 12))
	g.run(5)
	g.use(secondCrewman)
	g.inputs[secondCrewman].Forward = sim.MaxAxis
	g.inputs[crewman] = sim.Input{Forward: sim.MaxAxis, Right: sim.MaxAxis}
	for range 3 * sim.TickRate {
		g.commands = append(g.commands, sim.Command{Kind: sim.Push, Entity: nest.ID, Velocity: v(3, 3, 0)})
		g.tick()
		if e := g.car(0); e.Position != nest.Position || e.Rotation != nest.Rotation || !e.Resting || e.Throttle != 0 || g.player(crewman).Velocity != (geom.Vec3{}) {
			t.Fatalf("it moved: %+v", *e)
		}
	}
	if truck := g.car(1); truck.Health == 1400 {
		t.Errorf("the truck did not crash into it: %+v", *truck)
	}
	g.commands = append(g.commands, sim.Command{Kind: sim.Remove, Entity: g.car(1).ID}, sim.Command{Kind: sim.Leave, Player: id(secondCrewman)})

	if hit := first(g.shootAs("rifleman", 0, v(0, 0, -20), g.world.Eye(g.player(crewman)).Raised(-0.35)), sim.Hit); hit.Target != id(crewman) {
		t.Errorf("a shot at the gunner gave %+v", hit)
	}
	g.commands = append(g.commands, sim.Command{Kind: sim.Damage, Entity: nest.ID, Amount: 9999})
	g.run(61 * sim.TickRate)
	if e := g.car(0); e.ID == nest.ID || e.Health != nest.Health || e.Position != nest.Position {
		t.Errorf("after its wreck there is %+v", *e)
	}
}

func TestAVehicleUnderWaterLosesItsEngineAndStops(t *testing.T) {
	for depthM, drowns := range map[float32]bool{0.3: false, 0.8: true} {
		g := crewed(t, "jeep", func(s *scene.Scene) {
			s.Fixtures.Waters = []level.Water{{Name: "ford", Block: s.Block(v(-20, -1, -50), v(20, depthM, -10))}}
		})
		g.inputs[crewman].Forward = sim.MaxAxis
		g.run(4 * sim.TickRate)
		if mps := g.car(0).Velocity.Length(); drowns && mps > 0.1 || !drowns && mps < 15 {
			t.Errorf("in %v m of water it goes at %v m/s", depthM, mps)
		}
	}
}

func TestASpawnStaysEmptyIfTheRulesLeaveItsDefaultVehicleOut(t *testing.T) {
	var s scene.Scene
	s.Floor(64, 32)
	for i, name := range []string{"tank", "truck", "machine_gun_nest", "jeep"} {
		s.Fixtures.Vehicles = append(s.Fixtures.Vehicles, level.VehicleSpawn{Vehicle: name, Ground: v(float32(8*i), 0, 0)})
	}
	for document, want := range map[string][]string{
		"version = 2": {"tank", "truck", "machine_gun_nest", "jeep"},
		"":            {"truck", "jeep"},
		"version = 2\nonly.vehicles = ['jeep', 'truck']":                                        {"truck", "jeep"},
		"only.weapons = ['rifle']\nonly.loadouts = ['mine']\nloadouts.mine.weapons = ['rifle']": {"truck", "jeep"},
	} {
		r, err := rules.Parse("", []byte(document))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, e := range newMatch(t, &s, r, 1).entities(sim.Vehicle) {
			got = append(got, r.Vehicles[e.Variant].Name)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q has %v, and should have %v", document, got, want)
		}
	}
	s.Fixtures.Vehicles[0].Vehicle = "tnak"
	if _, err := game.NewWorld(s.Bake(t), rules.Default(), 1); err == nil || !strings.Contains(err.Error(), "no [vehicles.tnak]") {
		t.Errorf("a misspelt vehicle gave %v", err)
	}
}
