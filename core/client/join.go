package client

import (
	"cmp"
	"fmt"
	"time"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/wire"
)

// A RejoinKey is the secret by which a server knows a player who returns. Zero is none.
type RejoinKey [16]byte

// RejoinKey returns what a later session on this server needs to keep the player's team and score,
// for 60 s after this one ends. Whoever holds it can take the player's place.
func (s *Session) RejoinKey() RejoinKey { return s.config.RejoinKey }

func (s *Session) receiveWelcome(now time.Duration, m *wire.Welcome) bool {
	switch {
	case s.state == Connecting:
		s.pulse.measure(now - s.pulse.greetedAt)
	case m.Match.Since(s.welcome.Match) > 0:
		s.leaveMatch()
	default:
		return false
	}
	welcome := *m
	s.welcome, s.heardAt = &welcome, now
	s.config.RejoinKey, s.config.Loadout = RejoinKey(m.RejoinKey), cmp.Or(m.Loadout, s.config.Loadout)
	if !s.enterKnownMap() {
		s.state = Downloading
		s.startDownload(now, wire.MapStream, s.mapOffer(), s.store().LoadPart(m.MapHash))
	}
	return true
}

func (s *Session) mapOffer() wire.Offer {
	w := s.welcome
	return wire.Offer{Name: w.MapName, Hash: w.MapHash, StreamBytes: w.MapStreamBytes, FileBytes: w.MapFileBytes}
}

// enterKnownMap reports whether the store has the match's map.
func (s *Session) enterKnownMap() bool {
	if s.config.Maps == nil {
		return false
	}
	l := s.config.Maps.Load(s.welcome.MapHash)
	if l != nil {
		s.enter(l)
	}
	return l != nil
}

func (s *Session) finishMap(now time.Duration, d download) {
	// Sessions that share a store and change map together would otherwise hold a level each.
	if s.enterKnownMap() {
		return
	}
	file, err := d.unpack(s.store())
	if err != nil && d.resumed {
		s.startDownload(now, wire.MapStream, d.offer, nil)
		return
	}
	var l *level.Level
	if err == nil {
		l, err = level.Decode(file)
	}
	if err != nil {
		s.end(Ending{BadMap, fmt.Sprintf("the server's map %q: %v", d.offer.Name, err)})
		return
	}
	if s.config.Maps != nil {
		s.config.Maps.Store(d.offer.Hash, file, l)
	}
	s.enter(l)
}

func (s *Session) enter(l *level.Level) {
	world, err := sim.NewWorld(l, s.welcome.Rules, 1)
	if err != nil {
		s.end(Ending{VersionMismatch, fmt.Sprintf("the server's map and rules: %v", err)})
		return
	}
	s.world, s.state = world, Joining
	s.sendLoadout()
	s.send(&wire.Ready{MapHash: s.welcome.MapHash, Match: s.welcome.Match})
}

// Download returns the progress of the map's download. Both are zero outside Downloading.
func (s *Session) Download() (receivedBytes, totalBytes int) {
	if s.state != Downloading {
		return 0, 0
	}
	return len(s.download.held), s.welcome.MapStreamBytes
}

// SetLoadout chooses, by its name in the rules, what the player spawns with from now on. With a
// name that the server's rules lack, that is their first.
func (s *Session) SetLoadout(name string) {
	if name != s.config.Loadout {
		s.config.Loadout = name
		s.sendLoadout()
	}
}

// Loadout returns the name last given to SetLoadout, or else by the ticket, or else in the Config.
func (s *Session) Loadout() string { return s.config.Loadout }

func (s *Session) sendLoadout() {
	if s.world != nil {
		s.send(&wire.Loadout{Index: uint8(max(rules.Index(s.world.Rules().Loadouts, s.config.Loadout), 0))})
	}
}
