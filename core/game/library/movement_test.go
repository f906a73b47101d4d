package library_test

import (
	"fmt"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// wall stands across the way of a player at the origin who faces -Z.
func wall(distanceM, depthM, heightM float32) geom.Box {
	return geom.Box{Min: geom.V(-50, 0, -distanceM-depthM), Max: geom.V(50, heightM, -distanceM)}
}

func (p *played) speed(id sim.ID) float32 { return p.Player(id).Velocity.Flat().Length() }

func TestADoubleJumpComesOnceInEachFlight(t *testing.T) {
	m := scene{}.play(t, "double_jump")
	id := m.Add(sim.TeamA, geom.Vec3{})
	for range 2 {
		events := append(m.hold(id, sim.Jump, 15), m.hold(id, sim.Jump, 15)...)
		within(t, "the height", m.Player(id).Feet.Y, 1.5, 2)
		events = append(events, m.hold(id, sim.Jump, 1)...)
		equal(t, "jumps in the air", m.count(events, "double_jump.jumped_again"), 1)
		m.Run(2 * second)
	}
}

func TestADashGoesWhereThePlayerSteersAndThenWaits(t *testing.T) {
	m := scene{}.play(t, "dash")
	id := m.Add(sim.TeamA, geom.Vec3{})
	m.Input(id).Right = sim.MaxAxis
	m.hold(id, m.Button("dash"), 11)
	within(t, "the way of 0.2 s at 18 m/s", m.Player(id).Feet.X, 3.55, 3.65)
	m.Run(1)
	within(t, "the speed after it", m.speed(id), 4.5, 6.5)
	equal(t, "dashes within the wait", m.count(m.hold(id, m.Button("dash"), 90), "dash.dashed"), 0)
	equal(t, "dashes after it", m.count(m.hold(id, m.Button("dash"), 1), "dash.dashed"), 1)
}

func (p *played) sprint(id sim.ID, ticks int) []sim.Event {
	p.Input(id).Forward = sim.MaxAxis
	p.Input(id).Buttons |= sim.Sprint
	return p.Run(ticks)
}

func TestASlideNeedsASprintAndOutrunsIt(t *testing.T) {
	m := scene{}.play(t, "slide")
	id := m.Add(sim.TeamA, geom.Vec3{})
	m.Input(id).Forward = sim.MaxAxis
	m.Run(second)
	equal(t, "slides from a walk", m.count(m.hold(id, sim.Crouch, 10), "slide.slid"), 0)
	m.sprint(id, second)
	m.Input(id).Buttons |= sim.Crouch
	equal(t, "slides from a sprint", m.count(m.Run(second/3), "slide.slid"), 1)
	equal(t, "the stance", m.Player(id).Stance, sim.Crouching)
	within(t, "the speed after a third of a second", m.speed(id), 7.4, 7.6)
	m.Run(second)
	equal(t, "sliding at its end", m.flag(id, "slide.is_sliding"), false)
	within(t, "the speed of a crouch", m.speed(id), 2.4, 2.5)
}

func TestOneWhoIsWindedWalksAndCannotDashUntilRested(t *testing.T) {
	m := scene{rules: "[game.stamina]\nsprint_time = 2\nrest_time = 5"}.play(t, "stamina", "dash", "slide")
	id := m.Add(sim.TeamA, geom.Vec3{})
	equal(t, "exhaustions", m.count(m.sprint(id, 2*second+20), "stamina.exhausted"), 1)
	within(t, "the speed", m.speed(id), 4.4, 4.6)
	equal(t, "dashes", m.count(m.hold(id, m.Button("dash"), second), "dash.dashed"), 0)
	m.Run(second)
	within(t, "the speed after resting", m.speed(id), 6.4, 6.6)
	before := m.number(id, "stamina.fatigue")
	m.Press(id, sim.Crouch)
	within(t, "what a slide costs", m.number(id, "stamina.fatigue")-before, 0.15, 0.16)
}

// climb walks forward, and jumps at whatever is 2 m ahead.
func (p *played) climb(id sim.ID) []sim.Event {
	p.Input(id).Forward = sim.MaxAxis
	return append(p.Run(second/2), p.hold(id, sim.Jump, 2*second)...)
}

func TestALedgeIsVaultedOrMantledByItsHeight(t *testing.T) {
	for _, c := range []struct {
		heightM, depthM float32
		signal          string
	}{
		{0.7, 50, "vaulted"}, {1.1, 0.05, "vaulted"}, {1.2, 50, "vaulted"}, {1.5, 0.3, "mantled"}, {1.95, 50, "mantled"},
		// This is caught at the top of a jump.
		{2.6, 50, "mantled"}, {3, 50, ""},
	} {
		t.Run(fmt.Sprint(c.heightM), func(t *testing.T) {
			m := scene{boxes: []geom.Box{wall(2, c.depthM, c.heightM)}}.play(t, "vault", "double_jump")
			id := m.Add(sim.TeamA, geom.Vec3{})
			events := m.climb(id)
			equal(t, "over the wall", m.Player(id).Feet.Z < -3, c.signal != "")
			for _, signal := range []string{"vaulted", "mantled"} {
				equal(t, signal, m.count(events, "vault."+signal) == 1, signal == c.signal)
			}
			equal(t, "standing again", m.Player(id).Stance, sim.Standing)
			equal(t, "jumps in the air", m.count(events, "double_jump.jumped_again"), 0)
		})
	}
}

func TestAWindowIsVaultedOnlyIfACrouchFits(t *testing.T) {
	for gapM, fits := range map[float32]bool{1.5: true, 1.2: false} {
		lintel := wall(2, 0.2, 6)
		lintel.Min.Y = 1 + gapM
		m := scene{boxes: []geom.Box{wall(2, 0.2, 1), lintel}}.play(t, "vault")
		id := m.Add(sim.TeamA, geom.Vec3{})
		m.climb(id)
		equal(t, fmt.Sprintf("through a gap of %v m", gapM), m.Player(id).Feet.Z < -3, fits)
	}
}

func TestAJumpInTheOpenOrAtAStepStaysAJump(t *testing.T) {
	m := scene{boxes: []geom.Box{wall(3, 50, 0.3)}}.play(t, "vault")
	id := m.Add(sim.TeamA, geom.Vec3{})
	m.Input(id).Forward = sim.MaxAxis
	m.Run(second / 2)
	equal(t, "vaults", m.count(m.hold(id, sim.Jump, 12), "vault.vaulted"), 0)
	within(t, "the height", m.Player(id).Feet.Y, 0.6, 0.9)
}

func TestAPingMarksWhatThePlayerLooksAtAndThenWaits(t *testing.T) {
	m := scene{boxes: []geom.Box{wall(30, 1, 5)}}.play(t, "ping")
	id := m.Add(sim.TeamA, geom.Vec3{})
	ping := func() (z float64, onEnemy bool) {
		pings := m.Named(m.hold(id, m.Button("ping"), 1), "ping.pinged")
		if len(pings) == 0 {
			return 0, false
		}
		fields := m.World.Declaration().Event(uint8(pings[0].Kind)).Arguments.Fields
		return fields[0].Float(pings[0].Words[:], 2), fields[1].Bits(pings[0].Words[:], 0) != 0
	}
	z, onEnemy := ping()
	within(t, "the mark on the wall", z, -30.01, -29.99)
	equal(t, "on an enemy", onEnemy, false)
	z, _ = ping()
	equal(t, "a mark within the wait", z, 0)
	m.Add(sim.TeamB, geom.V(0, 0, -10))
	m.Run(second)
	z, onEnemy = ping()
	within(t, "the mark on the enemy", z, -10, -9.5)
	equal(t, "on an enemy", onEnemy, true)
}

func TestAPingGivesAwayNoEnemyInSmoke(t *testing.T) {
	m := scene{boxes: []geom.Box{wall(30, 1, 5)}}.play(t, "ping")
	id := m.Add(sim.TeamA, geom.Vec3{})
	m.Add(sim.TeamB, geom.V(0, 0, -20))
	smoke := rules.Index(m.World.Rules().Projectiles, "smoke_grenade")
	m.Commands = append(m.Commands, sim.Command{Kind: sim.Place, What: sim.Projectile, Variant: uint8(smoke), Feet: geom.V(1, 0.2, -15)})
	m.Run(10 * second)
	ping := m.Named(m.Press(id, m.Button("ping")), "ping.pinged")[0]
	within(t, "the mark", m.World.Declaration().Event(uint8(ping.Kind)).Arguments.Fields[0].Float(ping.Words[:], 2), -30.01, -29.99)
}

func TestAPingGivesAwayNoVehicleThatItsPlayerCannotSee(t *testing.T) {
	for name, s := range map[string]scene{"in smoke": {}, "out of range": {rules: "[interest]\nrange_m = 10"}} {
		s.boxes = []geom.Box{wall(30, 1, 5)}
		m := s.play(t, "ping")
		id := m.Add(sim.TeamA, geom.Vec3{})
		r := m.World.Rules()
		m.Commands = append(m.Commands, sim.Command{Kind: sim.Place, What: sim.Vehicle, Variant: uint8(rules.Index(r.Vehicles, "tank")), Feet: geom.V(0, 0, -20)})
		if s.rules == "" {
			smoke := uint8(rules.Index(r.Projectiles, "smoke_grenade"))
			m.Commands = append(m.Commands, sim.Command{Kind: sim.Place, What: sim.Projectile, Variant: smoke, Feet: geom.V(1, 0.2, -12)})
		}
		m.Run(10 * second)
		ping := m.Named(m.Press(id, m.Button("ping")), "ping.pinged")[0]
		within(t, "the mark "+name, m.World.Declaration().Event(uint8(ping.Kind)).Arguments.Fields[0].Float(ping.Words[:], 2), -30.01, -29.99)
	}
}

func TestEachJumpCostsStaminaOnce(t *testing.T) {
	const neverRests = "[game.stamina]\nrest_time = 600"
	m := scene{rules: neverRests}.play(t, "stamina")
	id := m.Add(sim.TeamA, geom.Vec3{})
	m.hold(id, sim.Jump, 10)
	m.hold(id, sim.Jump, second) // pressed in the air, so it acts on landing
	within(t, "the cost of two jumps", m.number(id, "stamina.fatigue"), 0.15, 0.16)

	m = scene{rules: neverRests, boxes: []geom.Box{wall(0.6, 1, 1)}}.play(t, "stamina", "vault")
	id = m.Add(sim.TeamA, geom.Vec3{})
	m.Input(id).Forward = sim.MaxAxis
	equal(t, "vaults", m.count(m.hold(id, sim.Jump, 10), "vault.vaulted"), 1)
	within(t, "the cost of a vault", m.number(id, "stamina.fatigue"), 0.09, 0.1)
}
