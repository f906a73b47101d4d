package client

import (
	"context"
	"fmt"
	"time"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

// A mapLoad is what came of looking for a map, or of unpacking one.
type mapLoad struct {
	level *level.Level
	// With no level, the session ends with ending if that is set, or else downloads the map from the end of part.
	ending *Ending
	part   []byte
}

// findMap gets the match's map from the store or from Config.FindMap, or else downloads it. known is the
// map if the session has it already, and else nil.
func (s *Session) findMap(now time.Duration, known *level.Level) {
	if s.chores.loadingMap {
		return // the end of that load comes back here
	}
	w := s.welcome
	spec := MapSpec{Name: w.MapName, Hash: w.MapHash, FileBytes: w.MapFileBytes, Rules: &w.Rules}
	maps := s.config.Maps
	find := s.config.FindMap
	parts := s.store()
	written := s.chores.lastWrite
	s.loadMap(now, func(ctx context.Context) mapLoad {
		l := known
		if l == nil && maps != nil {
			l = maps.Load(spec.Hash)
		}
		if l == nil && find != nil {
			l = find(ctx, spec)
		}
		if l != nil {
			return mapLoad{level: l}
		}
		written.wait()
		return mapLoad{part: parts.LoadPart(spec.Hash)}
	})
}

// unpackMap checks, decodes and stores a whole download.
func (s *Session) unpackMap(now time.Duration, d download) {
	maps := s.config.Maps
	parts := s.store()
	written := s.chores.lastWrite
	s.loadMap(now, func(context.Context) mapLoad {
		written.wait()
		if maps != nil {
			// Sessions that share a store and change map together would otherwise hold a level each.
			if l := maps.Load(d.offer.Hash); l != nil {
				return mapLoad{level: l}
			}
		}
		file, err := d.unpack(parts)
		if err != nil && d.resumed {
			return mapLoad{}
		}
		var l *level.Level
		if err == nil {
			l, err = level.Decode(file)
		}
		if err != nil {
			return mapLoad{ending: &Ending{Reason: BadMap, Text: fmt.Sprintf("the server's map %q: %v", d.offer.Name, err)}}
		}
		if maps != nil {
			maps.Store(d.offer.Hash, file, l)
		}
		return mapLoad{level: l}
	})
}

// loadMap runs load, which must not touch the session, and makes the world of the level that it gives.
func (s *Session) loadMap(now time.Duration, load func(context.Context) mapLoad) {
	welcome := s.welcome
	work := func(ctx context.Context) func(time.Duration) {
		result := load(ctx)
		var world *sim.World
		if result.level != nil {
			var err error
			world, err = sim.NewWorld(result.level, welcome.Rules, 1)
			if err != nil {
				result.ending = &Ending{Reason: VersionMismatch, Text: fmt.Sprintf("the server's map and rules: %v", err)}
			}
		}
		return func(now time.Duration) { s.finishLoad(now, welcome, result, world) }
	}
	s.chores.loadingMap = true
	if s.loadsInline() {
		work(s.chores.context())(now)
	} else {
		s.startChore(work)
	}
}

// finishLoad takes the result of a load for the match of a Welcome, which may be over by now.
func (s *Session) finishLoad(now time.Duration, welcome *wire.Welcome, result mapLoad, world *sim.World) {
	s.chores.loadingMap = false
	s.heardAt = now
	switch {
	case welcome != s.welcome && welcome.MapHash == s.welcome.MapHash:
		s.findMap(now, result.level)
	case welcome != s.welcome:
		s.findMap(now, nil)
	case result.ending != nil:
		s.end(*result.ending)
	case world != nil:
		s.enter(world)
	default:
		s.state = Downloading
		offer := wire.Offer{Name: welcome.MapName, Hash: welcome.MapHash, StreamBytes: welcome.MapStreamBytes, FileBytes: welcome.MapFileBytes}
		s.startDownload(now, wire.MapStream, offer, result.part)
	}
}
