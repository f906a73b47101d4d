package bot_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

var (
	mapFiles = flag.String("maps", "", "a pattern of further maps for bots to fight on")
	minutes  = flag.Int("minutes", 1, "how long each of those fights is")
	botCount = flag.Int("bots", 16, "how many bots each of those has")
)

// A mishaps counts what should not happen to bots.
type mishaps struct {
	deaths int
	// falls and stuck have the places.
	falls, stuck []string
}

// watch plays a match. A bot is stuck if it stays within a metre of one point for 10 s, on its feet.
func watch(m *match, ticks int) (seen mishaps) {
	type trail struct {
		anchor, ground geom.Vec3
		since          int
	}
	aid := library.AidOf(m.Declaration())
	trails := make([]trail, len(m.bots))
	for tick := range ticks {
		for _, e := range m.tick() {
			if e.Kind == sim.Killed {
				seen.deaths++
			}
			if e.Kind == sim.Killed && e.Cause == sim.ByFall {
				seen.falls = append(seen.falls, fmt.Sprintf("%.1f at tick %d in slot %d", trails[e.Target.Slot()].ground, tick, e.Target.Slot()))
			}
		}
		for slot := range trails {
			p, t := &m.now.Players[slot], &trails[slot]
			if p.Alive() && p.Grounded {
				t.ground = p.Feet
			}
			if !p.Alive() || aid.IsDowned(p) || p.Feet.Sub(t.anchor).Length() > 1 {
				t.anchor = p.Feet
				t.since = tick
			} else if tick-t.since == 10*sim.TickRate {
				seen.stuck = append(seen.stuck, fmt.Sprintf("%.1f at tick %d in slot %d, vehicle %d", p.Feet, tick, slot, p.Vehicle))
			}
		}
	}
	return seen
}

// bridge is two platforms, high in the air, and a bridge of 3 m between them.
func bridge(t *testing.T, yaw geom.Angle) *level.Level {
	s := scene.Scene{Yaw: yaw}
	s.Box(geom.V(-25, -1, -6), geom.V(-13, 0, 6))
	s.Box(geom.V(13, -1, -6), geom.V(25, 0, 6))
	s.Box(geom.V(-13, -1, -1.5), geom.V(13, 0, 1.5))
	var spawns []level.Spawn
	for z := float32(-4); z <= 4; z += 2 {
		spawns = append(spawns, level.Spawn{Team: 1, Feet: s.World(geom.V(-22, 0, z))}, level.Spawn{Team: 2, Feet: s.World(geom.V(22, 0, z))})
	}
	l, err := s.Bake(t).WithSpawns(spawns)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// withLibrary returns a world that has some of the library's mechanics, and those that its level needs.
func withLibrary(t *testing.T, l *level.Level, names ...string) *sim.World {
	files, err := library.With(nil, append(library.ForLevel(l), names...)...)
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := scripted.Compile(nil, files)
	if err != nil {
		t.Fatal(err)
	}
	world, err := compiled.Game.NewWorld(l, rules.Default(), 1)
	if err != nil {
		t.Fatal(err)
	}
	return world
}

func TestBotsNeitherFallNorGetStuck(t *testing.T) {
	worlds := map[string]*sim.World{
		"bridge":                withLibrary(t, bridge(t, 0)),
		"bridge with mechanics": withLibrary(t, bridge(t, 5000), "dash", "double_jump", "slide", "vault"),
	}
	paths, _ := filepath.Glob(*mapFiles)
	for _, name := range append(paths, "courtyard") {
		l, err := maps.Open(name, rules.Default())
		if err != nil {
			t.Fatal(err)
		}
		worlds[filepath.Base(name)] = withLibrary(t, l)
	}
	for name, world := range worlds {
		for _, skill := range []bot.Skill{bot.Normal, bot.Hard} {
			t.Run(name+"/"+skill.String(), func(t *testing.T) {
				m := matchIn(t, world, *botCount, 1)
				for _, b := range m.bots {
					b.SetSkill(skill)
				}
				seen := watch(m, *minutes*60*sim.TickRate)
				t.Logf("%d deaths, %d falls, %d stuck", seen.deaths, len(seen.falls), len(seen.stuck))
				if seen.deaths == 0 || 50*len(seen.falls) >= seen.deaths || len(seen.stuck) > 0 {
					t.Errorf("fell from %q\nstuck at %q", seen.falls, seen.stuck)
				}
			})
		}
	}
}
