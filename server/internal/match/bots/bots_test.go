package bots

import (
	"testing"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/matchtest"
	"github.com/salient-net/salient/server/internal/match/roster"
)

func TestBotsAreWantedOnlyForTheSlotsThatClientsLeave(t *testing.T) {
	f := matchtest.New(t)
	filler := New(f.Roster, 4, bot.Normal)
	filler.Begin(f.World, 1, nil)
	if filler.Shortfall() != 0 {
		t.Error("an empty server wants bots")
	}
	f.Player(sim.TeamA)
	for filler.Shortfall() > 0 {
		f.Roster.Enter(filler.NewBot(0))
	}
	f.Player(sim.TeamA)
	if leaver := filler.NextToLeave(); f.Roster.Bots() != 3 || filler.Shortfall() != -1 || !leaver.Bot || leaver.Team != sim.TeamA {
		t.Errorf("of %d bots, %+v would leave", f.Roster.Bots(), leaver)
	}
}

func TestOnlyTheBotsInputsAreSetAndTheirSeedsStay(t *testing.T) {
	f := matchtest.New(t)
	filler := New(f.Roster, 2, bot.Normal)
	filler.Begin(f.World, 1, nil)
	human := f.Player(sim.TeamA)
	b := filler.NewBot(0)
	f.Roster.Enter(b)
	for _, c := range []*roster.Client{human, b} {
		f.Step(sim.Command{Kind: sim.Join, Player: c.ID, Team: c.Team}, sim.Command{Kind: sim.Spawn, Player: c.ID, Feet: geom.V(0, 0, -20*float32(c.ID.Slot()))})
	}
	given := sim.Input{Seed: 5}
	acted := false
	for range sim.TickRate {
		all := []sim.Input{given, given}
		filler.SetInputs(all, f.History.Newest(), func(*roster.Client) []match.Goal { return nil })
		if all[0] != given || all[1].Seed != given.Seed {
			t.Fatalf("%+v", all)
		}
		acted = acted || all[1] != given
		f.Step()
	}
	if !acted {
		t.Error("the bot did nothing for a second")
	}
}
