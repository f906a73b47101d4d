package client

import (
	"cmp"
	"time"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// A RejoinKey is the secret by which a server knows a player who returns. Zero is none.
type RejoinKey [16]byte

// RejoinKey returns what a later session on this server needs to keep the player's team and score,
// for 60 s after this one ends. Whoever holds it can take the player's place.
func (s *Session) RejoinKey() RejoinKey { return s.config.RejoinKey }

func (s *Session) receiveWelcome(now time.Duration, m *wire.Welcome) bool {
	var known *level.Level
	switch {
	case s.welcome == nil:
		s.pulse.measure(now - s.pulse.greetedAt)
	case m.Match.Since(s.welcome.Match) > 0:
		if m.MapHash == s.welcome.MapHash {
			known = s.Level()
		}
		s.leaveMatch()
	default:
		return false
	}
	welcome := *m
	s.welcome = &welcome
	s.heardAt = now
	s.config.RejoinKey = RejoinKey(m.RejoinKey)
	s.config.Loadout = cmp.Or(m.Loadout, s.config.Loadout)
	s.state = Connecting
	s.findMap(now, known)
	return true
}

func (s *Session) enter(world *sim.World) {
	s.world = world
	s.state = Joining
	s.sendLoadout()
	s.send(&wire.Ready{MapHash: s.welcome.MapHash, Match: s.welcome.Match})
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
