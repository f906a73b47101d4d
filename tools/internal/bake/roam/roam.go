// Package roam checks a level's collision by moving random walkers over it, with the game's own move function and
// in simulated time. It knows no file format, network or clock.
package roam

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// Limits of a run.
const (
	MaxPlayers  = 4096
	MinDuration = time.Second
	MaxDuration = 24 * time.Hour
)

// A Config says how much roaming to do. With the level and the rules, it decides the report.
type Config struct {
	Players int
	// Duration is the simulated time of each walker.
	Duration time.Duration
	Seed     uint64
}

// Validate names the first field that is out of its limits.
func (c Config) Validate() error {
	switch {
	case c.Players < 1 || c.Players > MaxPlayers:
		return fmt.Errorf("players is %d, and must be from 1 to %d", c.Players, MaxPlayers)
	case c.Duration < MinDuration || c.Duration > MaxDuration:
		return fmt.Errorf("duration is %v, and must be from %v to %v", c.Duration, MinDuration, MaxDuration)
	}
	return nil
}

// A moveFunc advances one player by one tick.
type moveFunc func(w *sim.World, p *sim.Player, in sim.Input)

// Run drops walkers all over the level, and reports what went wrong for them. They do not meet
// each other. An error means that the level could not be checked.
func Run(l *level.Level, r rules.Rules, c Config) (Report, error) {
	return run(l, r, c, (*sim.World).Move)
}

func run(l *level.Level, r rules.Rules, c Config, move moveFunc) (Report, error) {
	if err := c.Validate(); err != nil {
		return Report{}, err
	}
	worlds := make([]*sim.World, min(runtime.GOMAXPROCS(0), c.Players))
	for i := range worlds {
		var err error
		worlds[i], err = game.NewWorld(l, r, 1)
		if err != nil {
			return Report{}, err
		}
	}
	ground, seeds := newGround(l, r), geom.Random(c.Seed)
	walkers := make([]walker, c.Players)
	for i := range walkers {
		walkers[i] = walker{number: i, world: worlds[i%len(worlds)], move: move, ground: ground, random: geom.Random(seeds.Uint64())}
	}
	var group sync.WaitGroup
	for first := range worlds {
		group.Go(func() {
			for i := first; i < len(walkers); i += len(worlds) {
				walkers[i].roam(int(c.Duration * sim.TickRate / time.Second))
				if walkers[i].noGround {
					return
				}
			}
		})
	}
	group.Wait()

	report := Report{Players: c.Players, Seconds: c.Duration.Seconds(), Seed: c.Seed, Locations: []Location{}}
	for i := range walkers {
		if walkers[i].noGround {
			return Report{}, errors.New("found no walkable ground with room for a player; check that Y is up, and that --scale gives metres")
		}
		report.add(&walkers[i].report)
	}
	return report, nil
}
