package bot_test

import (
	"testing"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// play runs a bot against one enemy who stands still, and calls each with every tick.
func play(t *testing.T, s *scene.Scene, seed uint64, enemy geom.Vec3, seconds int, each func(c client.Controls, view *client.View)) {
	playGame(t, nil, [2]sim.Team{sim.TeamA, sim.TeamB}, s, seed, enemy, seconds, each)
}

// playGame is play for a game, and for the teams of the bot and of the other player.
func playGame(t *testing.T, g *game.Game, teams [2]sim.Team, s *scene.Scene, seed uint64, enemy geom.Vec3, seconds int, each func(client.Controls, *client.View)) {
	world, err := g.NewWorld(s.Bake(t), rules.Default(), 1)
	if err != nil {
		t.Fatal(err)
	}
	b := bot.New(seed)
	view := client.View{
		Local:  sim.Internal.NewLife(world, &sim.Player{Team: teams[0], Life: 1}, 0),
		Others: []client.Other{{ID: sim.NewID(1, 1), Team: teams[1], Alive: true, Figure: sim.Figure{Feet: enemy}}},
	}
	for range seconds * sim.TickRate {
		view.Eye = world.Eye(&view.Local)
		c := b.Think(world, &view)
		each(c, &view)
		world.Move(&view.Local, sim.Input{Buttons: c.Buttons, Right: int8(c.Right * 127), Forward: int8(c.Forward * 127), Yaw: c.Yaw, Pitch: c.Pitch})
	}
}

func TestABotPlaysLikeAPerson(t *testing.T) {
	var s scene.Scene
	s.Floor(500, 500)
	var last client.Controls
	tick := 0
	strafedAt := 0
	pressedAt := 0
	strafes := 0
	bursts := 0
	jumps := 0
	aimed := 0
	firing := 0
	play(t, &s, 1, geom.V(200, 0, 100), 180, func(c client.Controls, view *client.View) {
		tick++
		if c.Yaw == last.Yaw || c.Pitch == last.Pitch {
			t.Fatalf("the aim stood still on tick %d", tick)
		}
		if c.Right != last.Right {
			if held := tick - strafedAt; held > 90 {
				t.Fatalf("a strafe lasted %d ticks", held)
			} else if held >= 18 {
				strafes++
			}
			strafedAt = tick
		}
		switch fire, was := c.Buttons&sim.Fire != 0, last.Buttons&sim.Fire != 0; {
		case fire && !was:
			pressedAt, bursts = tick, bursts+1
		case fire:
			firing++
			yaw, _ := geom.Aim(view.Others[0].Feet.Sub(view.Eye))
			if off := (yaw - c.Yaw).Signed(); max(off, -off) < int32(geom.Degrees(5)) {
				aimed++
			}
			if tick-pressedAt > 45 {
				t.Fatalf("a burst lasted %d ticks", tick-pressedAt)
			}
		}
		if c.Buttons&sim.Jump != 0 {
			jumps++
		}
		last = c
	})
	if strafes < 150 || bursts < 100 || jumps < 20 || aimed < firing*9/10 {
		t.Errorf("%d strafes, %d bursts, %d jumps; on target for %d of %d ticks of fire", strafes, bursts, jumps, aimed, firing)
	}
}

func TestABotGoesRoundAWallAndFiresOnlyOnceItSees(t *testing.T) {
	var s scene.Scene
	s.Floor(500, 500)
	s.Wall(geom.V(-8, 0, -20), geom.V(8, 0, -20), 4)
	l, enemy := s.Bake(t), geom.V(0, 0, -24)
	for seed := range uint64(10) {
		seen, fired := false, false
		play(t, &s, seed, enemy, 60, func(c client.Controls, view *client.View) {
			seen = seen || !l.Blocked(view.Eye, enemy.Raised(1.65))
			fired = fired || c.Buttons&sim.Fire != 0
			if fired && !seen {
				t.Fatalf("seed %d: fired through the wall from %v", seed, view.Eye)
			}
		})
		if !fired {
			t.Errorf("seed %d: never found the enemy", seed)
		}
	}
}
