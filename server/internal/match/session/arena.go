package session

import (
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/referee"
	"github.com/salient-net/salient/server/mode"
)

// An Arena is one match, ready to be played. Making one is slow, and needs no session.
type Arena struct {
	world     *sim.World
	seeds     seeds
	setup     referee.Setup
	welcome   wire.Welcome
	mapStream []byte
}

// NewArena prepares a match. The seed decides everything random in it, and no client learns it. With a zero kind it
// has no mode, and never ends.
func NewArena(world *sim.World, seed uint64, kind mode.Kind, settings mode.Settings) (*Arena, error) {
	seeds := newSeeds(seed)
	setup, err := referee.NewSetup(world, seeds.referee, kind, settings)
	if err != nil {
		return nil, err
	}
	file := world.Level().Encode()
	hash, stream, err := wire.PackMap(file)
	if err != nil {
		return nil, err
	}
	return &Arena{world: world, seeds: seeds, setup: setup, mapStream: stream, welcome: wire.Welcome{
		MatchSeed: seeds.inputs, Rules: *world.Rules(), Document: world.Rules().TOML(),
		Teams: setup.Teams(), Scoring: setup.Scoring(),
		MapName: world.Level().Name(), MapHash: hash, MapStreamBytes: len(stream), MapFileBytes: len(file),
	}}, nil
}

// World returns the arena's world.
func (a *Arena) World() *sim.World { return a.world }
