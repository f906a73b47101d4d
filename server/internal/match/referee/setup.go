package referee

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/spawns"
	"github.com/salient-net/salient/server/mode"
)

// Seeds are the referee's random seeds for one match. No client may learn them.
type Seeds struct {
	SpawnOrder, BuiltSpawns, Mode, ModeSetup uint64
}

// A Setup is a match that is ready to be refereed. Making one runs the mode's New, which may be slow.
type Setup struct {
	world           *sim.World
	teams           match.Teams
	scoring         match.Scoring
	spawnPoints     *spawns.Points
	builtSpawnsSeed uint64

	// mode is nil for a match that has no phases and never ends.
	mode     mode.Mode
	modeName string
	settings mode.Settings
	// match is what the mode is shown.
	match mode.Match
}

// NewSetup prepares a match. With a zero kind it has no mode, and of the settings only Teams counts.
func NewSetup(world *sim.World, seeds Seeds, kind mode.Kind, settings mode.Settings) (Setup, error) {
	teams, err := kind.TeamsFor(settings.Teams)
	if err != nil {
		return Setup{}, err
	}
	points, err := spawns.New(world, teams, seeds.SpawnOrder)
	if err != nil {
		return Setup{}, err
	}
	setup := Setup{world: world, teams: teams, scoring: match.DefaultScoring(), spawnPoints: points, builtSpawnsSeed: seeds.BuiltSpawns}
	if kind.New == nil {
		return setup, nil
	}
	if settings.Seed != 0 {
		seeds.Mode = ^settings.Seed
	}
	settings.Seed = cmp.Or(settings.Seed, seeds.ModeSetup)
	failure := catchPanic(func() { err = setup.makeMode(kind, settings) })
	if err := cmp.Or(failure, err); err != nil {
		return Setup{}, fmt.Errorf("the mode %q on the map %q: %w", kind.Name, world.Level().Name(), err)
	}
	setup.match = mode.Match{World: world, Random: geom.Random(seeds.Mode), TeamBalance: settings.TeamBalance}
	copy(setup.match.State.TeamNames[:], settings.TeamNames)
	return setup, nil
}

// Teams returns those of the match.
func (s *Setup) Teams() match.Teams { return s.teams }

// Scoring returns the match's rule of scoring.
func (s *Setup) Scoring() match.Scoring { return s.scoring }

func (s *Setup) makeMode(kind mode.Kind, settings mode.Settings) (err error) {
	if err := wire.CheckLabel("its name", kind.Name); err != nil {
		return err
	}
	s.modeName = kind.Name
	s.settings, err = kind.Prepare(settings, s.world.Rules())
	if err != nil {
		return err
	}
	s.mode, err = kind.New(s.world, s.settings)
	if err != nil {
		return err
	}
	if s.mode == nil {
		return errors.New("it made no mode")
	}
	if scorer, ok := s.mode.(mode.Scorer); ok {
		s.scoring = scorer.Scoring()
	}
	return s.scoring.Check()
}

func catchPanic(run func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	run()
	return nil
}
