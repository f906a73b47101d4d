package session

import (
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/referee"
	"github.com/salient-net/salient/server/mode"
)

// An Arena is one match, ready to be played. Making one is slow, and needs no session.
type Arena struct {
	// Navigation returns the level's navigation mesh, or nil while there is none. It does not wait, and its first call
	// may start a bake.
	Navigation func() *nav.Mesh

	world     *sim.World
	seeds     seeds
	setup     referee.Setup
	welcome   wire.Welcome
	mapStream []byte
	// scripts is nil, and so is its stream, unless SetScripts has been called.
	scripts       *scripted.Game
	scriptsStream []byte
}

// NewArena prepares a match. The seed decides everything random in it, and no client learns it. With a zero kind it
// has no mode, and never ends.
func NewArena(world *sim.World, seed uint64, kind mode.Kind, settings mode.Settings) (*Arena, error) {
	file := world.Level().Encode()
	hash, stream, err := wire.PackMap(file)
	if err != nil {
		return nil, err
	}
	packed := Arena{mapStream: stream, welcome: wire.Welcome{MapHash: hash, MapFileBytes: len(file)}}
	return packed.Again(world, seed, kind, settings)
}

// Again is NewArena for a world that has this arena's level, which need not be packed a second time.
func (a *Arena) Again(world *sim.World, seed uint64, kind mode.Kind, settings mode.Settings) (*Arena, error) {
	seeds := newSeeds(seed)
	setup, err := referee.NewSetup(world, seeds.referee, kind, settings)
	if err != nil {
		return nil, err
	}
	return &Arena{Navigation: func() *nav.Mesh { return nil }, world: world, seeds: seeds, setup: setup, mapStream: a.mapStream, welcome: wire.Welcome{
		MatchSeed: seeds.inputs, Rules: *world.Rules(), Document: world.Rules().ShortTOML(),
		Teams: setup.Teams(), Scoring: setup.Scoring(),
		MapName: world.Level().Name(), MapHash: a.welcome.MapHash, MapStreamBytes: len(a.mapStream), MapFileBytes: a.welcome.MapFileBytes,
	}}, nil
}

// SetScripts says which scripts the arena's world was made from, so that clients and replays get its mechanics. They
// may be nil.
func (a *Arena) SetScripts(scripts *scripted.Game) (err error) {
	a.scripts = scripts
	a.welcome.Scripts, a.scriptsStream, err = wire.PackScripts(a.clientFiles())
	return err
}

func (a *Arena) clientFiles() []script.File {
	if a.scripts == nil {
		return nil
	}
	return a.scripts.ClientFiles
}

// World returns the arena's world.
func (a *Arena) World() *sim.World { return a.world }
