package client

import (
	"fmt"
	"time"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/wire"
)

// A MapStore keeps maps by the SHA-256 of their files.
type MapStore interface {
	// Load returns nil for a map that it does not have.
	Load(hash [32]byte) *level.Level
	// Store is given a checked file, and the level in it.
	Store(hash [32]byte, file []byte, l *level.Level)
}

// A Ticket is the secret by which a server knows a player who returns. Zero is none.
type Ticket [16]byte

// Ticket returns what a later session on this server needs to keep the player's team and score,
// for 60 s after this one ends. Whoever holds it can take the player's place.
func (s *Session) Ticket() Ticket { return s.config.Ticket }

type download struct {
	stream   []byte
	reported int
}

func (s *Session) receiveWelcome(now time.Duration, m *wire.Welcome) bool {
	if s.state != Connecting {
		return false
	}
	welcome := *m
	s.welcome, s.heardAt = &welcome, now
	s.config.Ticket = Ticket(m.Ticket)
	s.pulse.measure(now - s.pulse.greetedAt)
	if s.config.Maps != nil {
		if l := s.config.Maps.Load(m.MapHash); l != nil {
			s.enter(l)
			return true
		}
	}
	s.state = Downloading
	s.send(&wire.StreamRequest{})
	return true
}

func (s *Session) receiveFragment(now time.Duration, m *wire.StreamFragment) bool {
	d := &s.download
	if s.state != Downloading || int(m.Offset) != len(d.stream) || len(m.Data) == 0 ||
		len(d.stream)+len(m.Data) > s.welcome.MapStreamBytes {
		return false
	}
	d.stream, s.heardAt = append(d.stream, m.Data...), now
	switch {
	case len(d.stream) == s.welcome.MapStreamBytes:
		if err := s.finishDownload(); err != nil {
			s.end(Ending{BadMap, fmt.Sprintf("the server's map %q: %v", s.welcome.MapName, err)})
		}
	case len(d.stream)-d.reported >= wire.StreamStepBytes:
		d.reported = len(d.stream)
		s.send(&wire.StreamRequest{ReceivedBytes: uint32(d.reported)})
	}
	return true
}

func (s *Session) finishDownload() error {
	file, err := wire.UnpackMap(s.welcome.MapHash, s.welcome.MapFileBytes, s.download.stream)
	if err != nil {
		return err
	}
	l, err := level.Decode(file)
	if err != nil {
		return err
	}
	if s.config.Maps != nil {
		s.config.Maps.Store(s.welcome.MapHash, file, l)
	}
	s.download = download{}
	s.enter(l)
	return nil
}

func (s *Session) enter(l *level.Level) {
	world, err := sim.NewWorld(l, s.welcome.Rules, 1)
	if err != nil {
		s.end(Ending{VersionMismatch, fmt.Sprintf("the server's map and rules: %v", err)})
		return
	}
	s.world, s.state = world, Joining
	s.sendLoadout()
	s.send(&wire.Ready{MapHash: s.welcome.MapHash})
}

// Download returns the progress of the map's download. Both are zero outside Downloading.
func (s *Session) Download() (receivedBytes, totalBytes int) {
	if s.state != Downloading {
		return 0, 0
	}
	return len(s.download.stream), s.welcome.MapStreamBytes
}

// SetLoadout chooses, by its name in the rules, what the player spawns with from now on. With a
// name that the server's rules lack, that is their first.
func (s *Session) SetLoadout(name string) {
	if name != s.config.Loadout {
		s.config.Loadout = name
		s.sendLoadout()
	}
}

// Loadout returns the name last given to SetLoadout, or in the Config.
func (s *Session) Loadout() string { return s.config.Loadout }

func (s *Session) sendLoadout() {
	if s.world != nil {
		s.send(&wire.Loadout{Index: uint8(max(rules.Index(s.world.Rules().Loadouts, s.config.Loadout), 0))})
	}
}
