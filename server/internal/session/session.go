// Package session is the server's side of a match: who is in it, their inputs, the tick, and what
// each is told. It does no I/O and reads no clock: transport events and the time go in, and
// messages come out. So a whole match runs the same in virtual time, repeatably from a seed.
package session

import (
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/salient-net/salient/core/manifest"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/snapshot"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/wire"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/interest"
)

// A Config describes a match.
type Config struct {
	// World's level must have a spawn point for each team.
	World      *sim.World
	MaxPlayers int
	// Seed decides all the chance in the match.
	Seed uint64
	// FirstTick lets a test start just below the wrap.
	FirstTick sim.Tick
	Log       *slog.Logger
	// Game is as in server.Config.
	Game func(frame *sim.Frame, events []sim.Event) []sim.Command
	// Mail is as in server.Config.
	Mail func(post Post, received []Message)
	// Blobs and Manifest are as in server.Config.
	Blobs    map[string][]byte
	Manifest manifest.Manifest
	// Secret is what tickets are made from. Unlike Seed, no client may know it.
	Secret [32]byte
}

// Counters are a session's totals.
type Counters struct {
	Players int
	// Kills is by the killer's team.
	Kills [2]uint64
	// Malformed counts messages that were dropped as unreadable or out of place.
	Malformed uint64
	// UntimelyInputs counts messages whose inputs were all too late, or too early to hold.
	// MissingInputs counts the ticks that a player went without one.
	UntimelyInputs, MissingInputs uint64
	// ImpossibleInputs counts those that no real client sends, which are clamped: an axis or a pitch
	// out of range, or a view that is in the future or far older than the client's own acks.
	ImpossibleInputs uint64
}

// A Session runs one match, for one goroutine at a time.
type Session struct {
	config   Config
	counters Counters

	out       transport.Sender
	encoder   wire.Encoder
	decoder   wire.Decoder
	welcome   wire.Welcome
	stream    streamer
	mail      mailroom
	returns   returns
	audited   []resource
	auditTurn int

	// clients is in order of arrival, so that no map's order reaches a result.
	clients     []*client
	byPeer      map[transport.Peer]*client
	bySlot      [sim.MaxPlayers]*client
	generations [sim.MaxPlayers]uint16

	history sim.History
	// tickAt is when the newest frame's tick was due.
	tickAt   time.Duration
	inputs   [sim.MaxPlayers]sim.Input
	commands []sim.Command
	spawner  spawner

	archive  snapshot.Archive
	scene    *interest.Scene
	interest snapshot.Interest
	snapshot wire.Snapshot
	relayed  wire.Relay
	events   wire.Events
}

// New returns a match with no one in it.
func New(config Config, out transport.Sender) (*Session, error) {
	if config.MaxPlayers < 1 || config.MaxPlayers > sim.MaxPlayers {
		return nil, fmt.Errorf("the player limit is %d, and must be from 1 to %d", config.MaxPlayers, sim.MaxPlayers)
	}
	if config.Log == nil {
		return nil, errors.New("no logger")
	}
	l := config.World.Level()
	spawner, err := newSpawner(l.Spawns(), config.Seed)
	if err != nil {
		return nil, err
	}
	file := l.Encode()
	hash, stream, err := wire.PackMap(file)
	if err != nil {
		return nil, err
	}
	streams, err := newStreamer(stream, config.Blobs)
	if err = errors.Join(err, config.Manifest.Validate()); err != nil {
		return nil, err
	}
	s := &Session{
		config: config, out: out, decoder: wire.FromClient(), spawner: spawner, scene: interest.NewScene(config.World),
		byPeer: map[transport.Peer]*client{},
		stream: streams, audited: listResources(config.Manifest),
		welcome: wire.Welcome{
			MatchSeed: config.Seed, Rules: *config.World.Rules(),
			MapName: l.Name(), MapHash: hash, MapStreamBytes: len(stream), MapFileBytes: len(file),
		},
	}
	s.config.Blobs = nil // only their streams are needed from here on
	s.history.Reset(config.World.NewFrame(config.FirstTick))
	return s, nil
}

// History returns the recent frames, which the caller must not change.
func (s *Session) History() *sim.History { return &s.history }

// Counters returns the totals so far.
func (s *Session) Counters() Counters { return s.counters }

// Handle takes one event from the transport, with the time when it arrived.
func (s *Session) Handle(at time.Duration, event transport.Event) {
	c := s.byPeer[event.Peer]
	switch {
	case event.Kind == transport.Connected:
		c = &client{peer: event.Peer, deadline: at + greetingLimit}
		s.clients, s.byPeer[event.Peer] = append(s.clients, c), c
	case c == nil: // already dismissed
	case event.Kind == transport.Disconnected:
		s.remove(c, event.Cause.String())
	default:
		if message, err := s.decoder.Decode(event.Channel, event.Data); err != nil || !s.receive(at, c, message) {
			s.counters.Malformed++
		}
	}
}

// receive reports whether the message made sense.
func (s *Session) receive(at time.Duration, c *client, message wire.Message) bool {
	switch m := message.(type) {
	case *wire.Hello:
		return s.receiveHello(at, c, m)
	case *wire.StreamRequest:
		return s.receiveStreamRequest(at, c, m)
	case *wire.Ready:
		return s.receiveReady(c, m)
	case *wire.Proof:
		return s.receiveProof(at, c, m)
	case *wire.Note:
		return s.receiveNote(c, m)
	case *wire.Loadout:
		if int(m.Index) >= len(s.welcome.Rules.Loadouts) {
			return false
		}
		c.loadout = m.Index
	case *wire.Inputs:
		return s.receiveInputs(at, c, m)
	case *wire.Heartbeat:
		s.send(c, m)
	}
	return true
}

// Tick runs the tick that was due at a time, and tells the clients.
func (s *Session) Tick(due time.Duration) {
	s.tickAt = due
	s.dismissOverdue(due)
	s.gatherInputs()
	s.respawn()

	next, current := s.history.Push()
	events := s.config.World.Advance(next, current, s.inputs[:], s.commands)
	s.commands = s.commands[:0]

	s.scene.Fill(next)
	s.announce(next, events)
	s.countKills(events)
	s.replicate(next)
	s.sendStreams()
	s.sendAudits()
	if s.config.Game != nil {
		s.Order(s.config.Game(next, events)...)
	}
	s.sortMail(due)
}

// Order has the next tick carry out some commands. Who is in the match is the session's own
// business, so it drops Join and Leave.
func (s *Session) Order(commands ...sim.Command) {
	for _, command := range commands {
		if command.Kind != sim.Join && command.Kind != sim.Leave {
			s.commands = append(s.commands, command)
		}
	}
}

// Stop dismisses everyone.
func (s *Session) Stop() {
	s.flushNotes()
	for len(s.clients) > 0 {
		s.dismiss(s.clients[len(s.clients)-1], schema.ReasonShuttingDown, "the server is shutting down")
	}
}
