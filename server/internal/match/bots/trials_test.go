package bots_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/bot/bottest"
	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/mode"
)

var (
	mapFiles  = flag.String("maps", "", "a pattern of map files for bots to fight on, in place of the courtyard")
	minutes   = flag.Int("minutes", 1, "how long each of those fights is")
	seeds     = flag.Int("seeds", 1, "how many fights there are of each kind")
	firstSeed = flag.Int("seed", 1, "the seed of the first")
	meshS     = flag.Int("mesh-seconds", 0, "how long the bots play before the navigation mesh is ready")
)

func TestBotsNeitherFallNorGetStuck(t *testing.T) {
	names := []string{"courtyard"}
	if *mapFiles != "" {
		names, _ = filepath.Glob(*mapFiles)
	}
	if len(names) == 0 {
		t.Fatalf("no file matches %s", *mapFiles)
	}
	for _, name := range names {
		for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
			for _, skill := range []bot.Skill{bot.Normal, bot.Hard} {
				c := setup{mode: "deathmatch", bots: 8 << (seed % 3), skill: skill, seed: uint64(seed), meshTicks: *meshS * sim.TickRate}
				t.Run(fmt.Sprintf("%s/%v/bots=%d/seed=%d", filepath.Base(name), skill, c.bots, seed), func(t *testing.T) {
					c.level = open(t, name)
					s := newServer(t, c)
					w := s.watch()
					s.play(*minutes * 60 * sim.TickRate)
					w.Check(t)
				})
			}
		}
	}
}

func (s *server) watch() *bottest.Watcher {
	w := bottest.NewWatcher(s.world)
	w.Human = s.human
	s.onTick = w.Observe
	return w
}

// deeds counts what a match of Warfare should have.
type deeds struct{ revives, smokes, killsByTanks, tanksDestroyed int }

func (d *deeds) count(world *sim.World, f *sim.Frame, events []sim.Event) {
	r := world.Rules()
	isTank := func(id sim.ID) bool {
		e := f.Entity(id)
		return e != nil && e.Kind == sim.Vehicle && r.Vehicles[e.Variant].Name == "tank"
	}
	for i := range events {
		switch e, actor := &events[i], f.Player(events[i].Actor); {
		case e.Kind == sim.Launched && int(e.Weapon) == 1+rules.Index(r.Weapons, "smoke_grenade"):
			d.smokes++
		case e.Kind == sim.Killed && actor != nil && e.Actor != e.Target && isTank(actor.Vehicle):
			d.killsByTanks++
		case e.Kind == sim.Destroyed && isTank(e.Target):
			d.tanksDestroyed++
		case e.Kind > sim.Impact && e.Kind == library.AidOf(world.Declaration()).Revived:
			d.revives++
		}
	}
}

// BenchmarkWarfareToAWin plays the demo's match until a team has won, and reports what happened in it.
func BenchmarkWarfareToAWin(b *testing.B) {
	for _, skill := range []bot.Skill{bot.Normal, bot.Hard} {
		b.Run(skill.String(), func(b *testing.B) {
			s := newServer(b, setup{
				level: open(b, "valley"), mode: "warfare", library: demoLibrary, bots: 127, skill: skill, seed: uint64(*firstSeed),
				settings: func(settings *mode.Settings) { settings.LengthS = mode.DefaultSettings().LengthS },
			})
			var seen deeds
			w := s.watch()
			s.onTick = func(f *sim.Frame, events []sim.Event) {
				w.Observe(f, events)
				seen.count(s.world, f, events)
			}
			for s.State().Phase != match.Results {
				s.play(sim.TickRate)
				if s.ticks%(60*sim.TickRate) == 0 {
					fmt.Printf("minute %d: %d deaths, %+v, sectors %v\n", s.ticks/60/sim.TickRate, w.Deaths, seen, s.State().Holds)
				}
			}
			w.Check(b)
			b.ReportMetric(float64(s.ticks)/sim.TickRate, "match-s")
			if s.State().Winner == sim.NoTeam || min(seen.revives, seen.smokes, seen.killsByTanks, seen.tanksDestroyed) == 0 {
				b.Errorf("the match ended as %+v, with %+v", s.State(), seen)
			}
		})
	}
}

// BenchmarkFullServer is the whole tick of a server with 127 bots and one client, once the fight is on. A fifth of a core
// is 3.3 ms a tick.
func BenchmarkFullServer(b *testing.B) {
	for _, c := range []setup{{mode: "deathmatch"}, {mode: "warfare", library: demoLibrary}} {
		b.Run(c.mode, func(b *testing.B) {
			c.level = open(b, "valley")
			c.bots = 127
			c.skill = bot.Normal
			s := newServer(b, c)
			s.play(60 * sim.TickRate)
			b.ReportAllocs()
			for b.Loop() {
				s.play(1)
			}
			b.ReportMetric(100*b.Elapsed().Seconds()*sim.TickRate/float64(b.N), "%core")
		})
	}
}
