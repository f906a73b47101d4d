package referee

import (
	"testing"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/matchtest"
	"github.com/salient-net/salient/server/mode"
)

// A busyMode has a say in all that happens in a tick.
type busyMode struct{ lives int }

func (*busyMode) Tick(*mode.Match) {}

func (*busyMode) JudgeDamage(_ *mode.Match, d *sim.PendingDamage) { d.Amount = 1000 }

func (*busyMode) Spawn(*mode.Match, *mode.Player) mode.Spawn { return mode.Spawn{} }

func (*busyMode) OfferSpawns(_ *mode.Match, _ *mode.Player, offers []match.SpawnOffer) []match.SpawnOffer {
	return append(offers, match.SpawnOffer{SpawnChoice: match.SpawnChoice{Name: "hill"}})
}

func (b *busyMode) Equip(m *mode.Match, p *mode.Player, _ level.Spawn) {
	if m.SetWeapons(p.ID, "rifle") == nil {
		b.lives++
	}
}

func TestADeathAndARespawnAllocateNothing(t *testing.T) {
	s, busy := newScene(t), &busyMode{}
	kind := mode.Kind{Name: "busy", Teams: match.FreeForAll, New: func(*sim.World, mode.Settings) (mode.Mode, error) { return busy, nil }}
	setup, err := NewSetup(s.World, Seeds{}, kind, mode.DefaultSettings())
	matchtest.Check(t, err)
	s.r.Begin(setup)
	c := s.join(sim.NoTeam)
	inputs := make([]sim.Input, matchtest.Slots)
	tick := func() {
		s.r.Respawn(0)
		next, current := s.History.Push()
		events := s.World.Advance(next, current, inputs, s.r.Commands())
		s.r.Simulated()
		s.r.ClearCommands()
		s.r.Observe(events)
		s.r.RunMode(events, nil)
		s.r.TakeNews()
		s.r.published.age = next.Age // the state's message, every few seconds, does allocate
	}
	life := func() {
		tick()
		s.r.Order(sim.Command{Kind: sim.Damage, Entity: c.ID, Amount: 1})
		for range 10 * sim.TickRate {
			tick()
		}
	}
	if allocations := testing.AllocsPerRun(3, life); allocations != 0 || busy.lives != 5 {
		t.Errorf("%v allocations in each of %d lives", allocations, busy.lives)
	}
}
