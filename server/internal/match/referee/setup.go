package referee

import (
	"errors"
	"fmt"
	"maps"
	"runtime/debug"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/mode"
)

// Seeds are the referee's random seeds for one match. No client may learn them.
type Seeds struct {
	SpawnOrder, BuiltSpawns, Mode uint64
}

// A Setup is a match that is ready to be refereed. Making one runs the mode's New, which may be slow.
type Setup struct {
	world           *sim.World
	spawnPoints     spawnPoints
	builtSpawnsSeed uint64

	// mode is nil for a match that has no phases and never ends.
	mode     mode.Mode
	modeName string
	settings mode.Settings
	// match is what the mode is shown.
	match mode.Match
}

// NewSetup prepares a match. The world's level must have a spawn point for each team. With a zero kind it has no mode.
func NewSetup(world *sim.World, seeds Seeds, kind mode.Kind, settings mode.Settings) (Setup, error) {
	points, err := newSpawnPoints(world.Level().Spawns(), seeds.SpawnOrder)
	if err != nil {
		return Setup{}, err
	}
	setup := Setup{world: world, spawnPoints: points, builtSpawnsSeed: seeds.BuiltSpawns}
	if kind.New == nil {
		return setup, nil
	}
	setup.mode, err = newMode(world, kind, settings)
	if err != nil {
		return Setup{}, fmt.Errorf("the mode %q on the map %q: %w", kind.Name, world.Level().Name(), err)
	}
	setup.modeName = kind.Name
	setup.settings = settings
	setup.match = mode.Match{World: world, Random: geom.Random(seeds.Mode)}
	return setup, nil
}

func newMode(world *sim.World, kind mode.Kind, settings mode.Settings) (m mode.Mode, err error) {
	if err := errors.Join(wire.CheckLabel("its name", kind.Name), settings.Validate()); err != nil {
		return nil, err
	}
	settings.RoleLimits = maps.Clone(settings.RoleLimits) // another match may be reading it
	if failure := catchPanic(func() { m, err = kind.New(world, settings) }); failure != nil {
		return nil, failure
	}
	if err == nil && m == nil {
		err = errors.New("it made no mode")
	}
	return m, err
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
