package session

import (
	"fmt"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/interest"
	"github.com/salient-net/salient/server/mode"
)

// An Arena is one match, ready to be played. Making one is slow, and needs no session.
type Arena struct {
	world   *sim.World
	seeds   seeds
	spawner spawner
	welcome wire.Welcome
	stream  []byte
	referee referee
}

// NewArena prepares a match. The world's level must have a spawn point for each team. The seed decides
// all the chance in it, and no client learns it. With a zero kind it has no mode, and never ends.
func NewArena(world *sim.World, seed uint64, kind mode.Kind, settings mode.Settings) (*Arena, error) {
	l, seeds := world.Level(), newSeeds(seed)
	spawner, err := newSpawner(l.Spawns(), seeds.spawnOrder)
	if err != nil {
		return nil, err
	}
	referee, err := newReferee(world, kind, settings)
	if err != nil {
		return nil, fmt.Errorf("the mode %q on the map %q: %w", kind.Name, l.Name(), err)
	}
	referee.match.Random = geom.Random(seeds.mode)
	file := l.Encode()
	hash, stream, err := wire.PackMap(file)
	if err != nil {
		return nil, err
	}
	return &Arena{world, seeds, spawner, wire.Welcome{
		MatchSeed: seeds.inputs, Rules: *world.Rules(), Document: world.Rules().TOML(),
		MapName: l.Name(), MapHash: hash, MapStreamBytes: len(stream), MapFileBytes: len(file),
	}, stream, referee}, nil
}

// World returns what the arena was made of.
func (a *Arena) World() *sim.World { return a.world }

func (s *Session) open(a *Arena, first sim.Tick) {
	s.world = a.world
	s.seeds = a.seeds
	s.spawner = a.spawner
	s.welcome = a.welcome
	s.referee = a.referee
	s.welcome.Match = first
	s.stream.streams[wire.MapStream] = a.stream
	s.scene = interest.NewScene(a.world, s.pool)
	s.archive = snapshot.Baselines{}
	s.commands = s.commands[:0]
	s.round = s.newRound()
	s.sighting.job = s.tellWitness
	s.history.Reset(a.world.NewFrame(first))
	sim.Internal.OnSystem(a.world, s.config.Lap)
	s.journal.begin(s)
}

// Change starts another match. Everyone stays connected and keeps their team, and loads its map.
func (s *Session) Change(a *Arena) {
	s.finishDepartures(len(s.departures))
	s.reportUnfinished()
	s.journal.end()
	for _, c := range s.clients {
		s.sendEvents(c)
	}
	s.flushNotes()
	clear(s.bySlot)
	s.door.queue = nil
	s.door.debtBytes = 0
	s.counters.Players = 0
	s.counters.Bots = 0
	s.clearAbsentStandings()
	s.open(a, s.history.Newest().Tick+1)
	for _, c := range s.clients {
		if c.stage != greeting {
			c.seat = seat{}
			c.standing = standing{rejoinKey: c.standing.rejoinKey, until: s.tickAt + returnLimit}
			s.greet(s.tickAt, c)
		}
	}
}
