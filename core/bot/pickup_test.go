package bot_test

import (
	"slices"
	"testing"

	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// withPickup returns a match in which a pickup lies behind a wall, at the bot's back, and an enemy stands ahead of it.
func withPickup(t *testing.T, kind library.PickupKind, weapon string) *match {
	var s scene.Scene
	s.Box(geom.V(-5, 0, 8), geom.V(5, 3, 8.5))
	s.Fixtures.Triggers = []level.Trigger{{
		Name: "Pickup", Block: s.Block(geom.V(-0.5, 0, 11.5), geom.V(0.5, 1, 12.5)),
		Values: []level.Value{{Name: "kind", Number: float64(kind)}, {Name: "weapon", Kind: level.TextValue, Text: weapon}},
	}}
	return pair(t, withLibrary(t, field(t, &s)), 1, sim.TeamB, geom.V(0, 0, -30))
}

// within plays until something holds, and keeps the enemy alive meanwhile.
func within(m *match, seconds int, holds func(p *sim.Player, events []sim.Event) bool) bool {
	for range seconds * sim.TickRate {
		m.now.Players[1].Health = 255
		if events := m.tick(); holds(&m.now.Players[0], events) {
			return true
		}
	}
	return false
}

func TestABotFetchesHealthAndAmmunitionOnlyWhenItNeedsThem(t *testing.T) {
	for kind, hurt := range map[library.PickupKind]func(*sim.Player){
		library.HealthPickup: func(p *sim.Player) { p.Health = 40 },
		library.AmmoPickup:   func(p *sim.Player) { p.Spare[0] = 0 },
	} {
		m := withPickup(t, kind, "")
		if within(m, 4, func(p *sim.Player, _ []sim.Event) bool { return p.Feet.Z > 7 }) {
			t.Errorf("it went for kind %d with no need", kind)
		}
		hurt(&m.now.Players[0])
		if !within(m, 15, func(p *sim.Player, _ []sim.Event) bool { return p.Health > 40 && p.Spare[0] > 0 }) {
			t.Errorf("for kind %d it is at %v", kind, m.now.Players[0].Feet)
		}
	}
}

func TestABotHitsWithTheWeaponThatItPicksUp(t *testing.T) {
	for _, weapon := range []string{"sniper_rifle", "rocket_launcher"} {
		m := withPickup(t, library.WeaponPickup, weapon)
		hits := func(_ *sim.Player, events []sim.Event) bool {
			return slices.ContainsFunc(events, func(e sim.Event) bool {
				return e.Kind == sim.Hit && e.Target.Slot() == 1 && int(e.Weapon) == 1+rules.Index(m.Rules().Weapons, weapon)
			})
		}
		if !within(m, 25, hits) {
			t.Errorf("no hit with the %s; the bot is at %v", weapon, m.now.Players[0].Feet)
		}
	}
}
