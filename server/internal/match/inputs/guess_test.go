package inputs

import (
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/server/internal/match/matchtest"
)

// edges counts what a hook sees of one button, and the shots that are fired.
type edges struct{ pressed, taken, released, shots int }

// holdThroughLoss holds a button for a tick, loses some inputs, holds it for another tick, and releases it.
func holdThroughLoss(t *testing.T, button sim.Buttons, lost int) (seen edges) {
	g := game.New("edges")
	g.Button("held", game.Held)
	g.Button("one_shot", game.OneShot)
	g.OnPlayer(game.AfterWeapons, func(p *game.Player) {
		if p.JustPressed(button) {
			seen.pressed++
		}
		if p.JustReleased(button) {
			seen.released++
		}
		if button != sim.Fire && p.TakePress(button) {
			seen.taken++
		}
	})
	f := matchtest.New(t)
	world, err := g.NewWorld(f.World.Level(), rules.Default(), 1)
	matchtest.Check(t, err)
	f.World = world
	f.History.Reset(world.NewFrame(0))
	all, c := New(f.Roster), f.Player(sim.TeamA)
	all.Begin(world.Declaration(), 0)
	all.Enter(c, 0)
	f.Step(sim.Command{Kind: sim.Join, Player: c.ID, Team: sim.TeamA}, sim.Command{Kind: sim.Spawn, Player: c.ID})
	for range sim.TickRate { // the weapon is drawn
		f.Step()
	}
	for tick := range lost + 3 {
		newest := f.History.Newest()
		switch tick {
		case 0, lost + 1:
			all.Receive(c, &wire.Inputs{Tick: newest.Tick + 1, Inputs: []sim.Input{{Buttons: button}}}, Arrival{Newest: newest.Tick})
		case lost + 2:
			all.Receive(c, &wire.Inputs{Tick: newest.Tick + 1, Inputs: []sim.Input{{}}}, Arrival{Newest: newest.Tick})
		}
		all.Advance(newest)
		next, current := f.History.Push()
		world.Advance(next, current, all.Current(), nil)
	}
	seen.shots = int(f.History.Newest().Player(c.ID).Shots)
	return seen
}

func TestLostInputsNeitherPressNorReleaseAnyButton(t *testing.T) {
	for bit := range decl.FirstButtonBit + 2 {
		want := holdThroughLoss(t, 1<<bit, 0)
		if want.pressed != 1 || want.released != 1 {
			t.Fatalf("button %d with no loss: %+v", bit, want)
		}
		for _, lost := range []int{1, repeatTicks, 3 * repeatTicks} {
			if 1<<bit == sim.Fire && lost > 1 {
				want.shots = 2 // one for each real input, and none for a guess
			}
			if got := holdThroughLoss(t, 1<<bit, lost); got != want {
				t.Errorf("button %d with %d lost: %+v, want %+v", bit, lost, got, want)
			}
		}
	}
}
