package sim_test

import (
	"slices"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// ofVersion1 gives a match the rules of a file of version 1, in which players start with a rocket launcher.
func ofVersion1(t *testing.T) func(*rules.Rules) {
	old, err := rules.Parse("", []byte("[loadouts.rifleman]\nweapons = ['rocket_launcher']"))
	if err != nil {
		t.Fatal(err)
	}
	return func(r *rules.Rules) { *r = old }
}

func TestARocketOfVersion1DoesNotDependOnItsOwnersLag(t *testing.T) {
	for name, start := range map[string]func() *match{
		"at a runner": func() *match {
			g := duel(t, nil, ofVersion1(t))
			g.inputs[enemy].Right = sim.MaxAxis
			return g
		},
		"from a moving seat": func() *match {
			g := crewed(t, "jeep", nil, ofVersion1(t))
			g.board(t, secondCrewman)
			g.inputs[crewman].Forward = -sim.MaxAxis
			return g
		},
	} {
		fire := func(age uint8) []sim.Event {
			g := start()
			g.run(30)
			shooter := crewman
			if g.player(crewman).Driving() {
				shooter = secondCrewman
			}
			g.inputs[shooter].ViewTime.Age = age
			g.inputs[shooter].Yaw, g.inputs[shooter].Pitch = geom.Aim(g.player(enemy).Feet.Sub(g.world.Eye(g.player(shooter))))
			return append(g.press(shooter, sim.Fire), g.run(sim.TickRate)...)
		}
		if late, prompt := fire(20), fire(0); count(prompt, sim.Hit) == 0 || !slices.Equal(late, prompt) {
			t.Errorf("%s, with lag: %+v\nwithout: %+v", name, late, prompt)
		}
	}
}

func TestNoOneChangesSeatsUnderVersion1(t *testing.T) {
	g := crewed(t, "jeep", nil, ofVersion1(t))
	g.press(crewman, sim.SwitchSeat)
	if p := g.player(crewman); !p.Driving() {
		t.Errorf("the driver is now in seat %d", p.Seat)
	}
}
