// Package client is the client's side of a match: joining, clock synchronisation, prediction,
// reconciliation and interpolation.
//
// A Session does no I/O and reads no clock: transport events and the time go in, and messages and
// game events come out. The same code therefore runs in Godot, in the bots and in virtual time.
// Package dial connects one to a real server.
package client

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/names"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
)

// A State is how far a session has come. It goes back only at a MapChanged.
type State uint8

// The states.
const (
	// Connecting waits for the server's Welcome, or looks for its map on this machine.
	Connecting State = iota
	// Downloading waits for its turn, receives the map, or unpacks it.
	Downloading
	// Joining has the map, and waits for the first snapshot.
	Joining
	Playing
	Closed
)

// A Config is what a session needs from its owner.
type Config struct {
	// Name is shown to other players: 1 to 32 printable characters, of any script. The server adds a number
	// if it looks like another in the match.
	Name string
	// Password is for a server that asks for one: up to 64 bytes. It is proven, and never sent.
	Password string
	// Cosmetics is for the game to dress the player by, on every client: up to 64 bytes of printable UTF-8.
	Cosmetics string
	// Loadout is as for SetLoadout.
	Loadout string
	// Others is as for SetOthers.
	Others Mode
	// Maps keeps what is downloaded, and may be nil.
	Maps MapStore
	// FindMap is asked for a map that Maps lacks, before it is downloaded. It may be nil; dial.LocalMaps makes one.
	FindMap MapFinder
	// LoadInline keeps the work on maps, on the parts of downloads and on the password out of Background.
	// A join in virtual time then repeats exactly.
	LoadInline bool
	// Ticket is what a lobby gave for this server. It decides the name, the cosmetics, the team and the
	// first loadout, so Name may then be empty. It works once; after that RejoinKey stands in for it.
	Ticket string
	// RejoinKey is that of an earlier session, to get its team and score back.
	RejoinKey RejoinKey
	// Resources may be nil, and then a server with a manifest finds them all missing.
	Resources Resources
	// Background runs slow work, such as hashing, away from the session's goroutine. With nil it is
	// done on the spot, which holds up the session but repeats exactly.
	Background func(work func())
}

// A Session is one visit to one server, for one goroutine at a time. Each now is the time since
// any fixed origin, and never goes back.
type Session struct {
	config Config
	state  State
	ending *Ending
	stats  Stats
	events eventQueue

	out     transport.Sender
	server  transport.Peer // zero until connected
	encoder wire.Encoder
	decoder wire.Decoder
	heardAt time.Duration
	watch   watch
	pulse   pulse
	login   login

	welcome  *wire.Welcome
	download download
	blobs    blobs
	audit    audit
	chores   chores
	world    *sim.World
	roster   roster
	post     post
	standing match.State

	snapshots snapshot.Decoder
	controls  latch
	predictor predictor
	viewer    viewer
	ledger    ledger
}

// NewSession returns a session that waits for its transport to connect.
func NewSession(config Config, out transport.Sender) (*Session, error) {
	err := errors.Join(wire.CheckCosmetics(config.Cosmetics), wire.CheckPassword(config.Password), wire.CheckTicket(config.Ticket), config.Others.check())
	if config.Name != "" || config.Ticket == "" {
		var badName error
		config.Name, badName = names.Normalize(config.Name)
		err = errors.Join(badName, err)
	}
	if err != nil {
		return nil, err
	}
	return &Session{config: config, out: out, decoder: wire.FromServer()}, nil
}

// Handle takes one event from the transport.
func (s *Session) Handle(now time.Duration, event transport.Event) {
	if s.state == Closed {
		return
	}
	switch event.Kind {
	case transport.Connected:
		s.server = event.Peer
		s.heardAt = now
		s.sendHello(now, event.Handshake)
	case transport.Disconnected:
		s.end(endingOf(event.Cause))
	case transport.Received:
		kind := kindOf(event)
		if !s.admit(now, kind) {
			return
		}
		if message, err := s.decoder.Decode(event.Channel, event.Data); err != nil {
			s.refuse(now, kind, err)
		} else if !s.receive(now, message) {
			s.stats.Malformed++
		}
	case transport.Moved: // only a server is told
	}
}

// receive reports whether the message made sense.
func (s *Session) receive(now time.Duration, message wire.Message) bool {
	switch m := message.(type) {
	case *wire.Goodbye:
		s.end(endingOfGoodbye(m))
	case *wire.Challenge:
		return s.receiveChallenge(now)
	case *wire.Welcome:
		return s.receiveWelcome(now, m)
	case *wire.StreamFragment:
		return s.receiveFragment(now, m)
	case *wire.StreamWait:
		return s.receiveWait(now, m)
	case *wire.Offers:
		return s.receiveOffers(m)
	case *wire.Audit:
		s.receiveAudit(now, m)
	case *wire.Notes:
		return s.receiveNotes(m)
	case *wire.Scores:
		s.roster.receive(m)
	case *wire.Heartbeat:
		s.pulse.receive(now, m)
	case *wire.Snapshot:
		return s.receiveSnapshot(now, m)
	case *wire.Relay:
		return s.receiveRelay(m)
	case *wire.Events:
		if s.state == Joining {
			s.heardAt = now // those ahead in the queue are entering the match
		}
		s.receiveEvents(m)
	}
	return true
}

// Update runs the ticks that are due and sends their inputs. Call it every few milliseconds:
// a late call makes late inputs.
func (s *Session) Update(now time.Duration) {
	if s.state == Closed || s.server == 0 {
		return
	}
	s.post.now = now
	s.watch.snapshots = 0
	s.finishChores(now)
	s.checkProgress(now)
	if s.state == Closed {
		return
	}
	if beat := s.pulse.due(now); beat != nil {
		s.send(beat)
	}
	if s.state == Playing {
		s.predict(now)
	}
}

// Leave ends the session.
func (s *Session) Leave() { s.end(Ending{Left, "left the match"}) }

func (s *Session) end(ending Ending) {
	if s.state == Closed {
		return
	}
	// An error may quote the server's rules or its map.
	ending.Text = wire.Printable(fmt.Sprintf("%.400s", cmp.Or(ending.Text, "the server gave no reason")))
	s.state = Closed
	s.ending = &ending
	s.stopChores()
	s.out.Disconnect(s.server)
	s.cancelAll()
	s.leaveTriggers()
	s.events.add(Event{Kind: Ended})
}

func (s *Session) send(m wire.Message) { s.encoder.Send(s.out, s.server, m) }

// State returns how far the session has come.
func (s *Session) State() State { return s.state }

// Ending returns why the session is Closed, or nil while it is not.
func (s *Session) Ending() *Ending { return s.ending }

// World returns the map and the rules as the simulation has them, or nil before Joining. It is for
// questions, such as World.Weapon and World.Bounds, on the session's goroutine.
func (s *Session) World() *sim.World { return s.world }

// Level returns the map, or nil before Joining.
func (s *Session) Level() *level.Level {
	if s.world == nil {
		return nil
	}
	return s.world.Level()
}

// Rules returns the rules of the match, or nil before Joining. The caller must not change them.
func (s *Session) Rules() *rules.Rules {
	if s.world == nil {
		return nil
	}
	return s.world.Rules()
}
