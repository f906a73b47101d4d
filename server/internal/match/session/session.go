// Package session is the server's side of a match: who is in it, their inputs, the tick, and what
// each is told. It does no I/O and reads no clock: transport events and the time go in, and
// messages come out. So a whole match runs the same in virtual time, repeatably from a seed.
package session

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"time"

	core "github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/common/workers"
	"github.com/salient-net/salient/core/manifest"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/interest"
)

// A Config describes what stays the same from one match to the next.
type Config struct {
	// Arena is the first match.
	Arena      *Arena
	MaxPlayers int
	// Workers is how many goroutines make snapshots. With more than one, the session must be closed.
	Workers int
	// FirstTick lets a test start just below the wrap.
	FirstTick sim.Tick
	// EnterAtOnce lets a benchmark fill the largest match before its first tick.
	EnterAtOnce bool
	Log         *slog.Logger
	// Mail is as in server.Config.
	Mail func(post Post, received []Message)
	// Blobs and Manifest are as in server.Config.
	Blobs    map[string][]byte
	Manifest manifest.Manifest
	// Password, Admit, FillBots, DownKbps and DownloadMbps are as in server.Config.
	Password                         string
	Admit                            func(addr netip.Addr, name string) error
	FillBots, DownKbps, DownloadMbps int
	// ServerKey is the public key of the transport, with which clients salt the password.
	ServerKey [32]byte
	// Tickets says whether players need a lobby's ticket. They are checked against what Trust was given.
	Tickets TicketPolicy
	// Finished, if set, is given each match that got past its warm-up, when it ends or is cut short, and
	// must not block. No one is told of the end until saved is closed, or for 2 s.
	Finished func(Result) (saved <-chan struct{})
	// Lap, if set, is called after each stage of a tick and each group of the simulation's systems.
	Lap func(stage string)
	// Recorder may be nil.
	Recorder Recorder
	// Secret is what rejoin keys are made from. No client may know it.
	Secret [32]byte
}

// Counters are a session's totals.
type Counters struct {
	// Players counts the clients in the match, and Bots the server's own.
	Players, Bots int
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
	// SightLines counts those tried between players, and Deltas those written: the two great costs of a tick.
	SightLines, Deltas uint64
	// Dismissals counts the goodbyes, by their reason.
	Dismissals [schema.ReasonTicketUsed + 1]uint64
}

// A Session runs one match after another, for one goroutine at a time.
type Session struct {
	config   Config
	counters Counters
	draining bool

	world   *sim.World
	seeds   seeds
	referee referee
	journal journal
	botView core.View

	out       transport.Sender
	encoder   wire.Encoder
	decoder   wire.Decoder
	welcome   wire.Welcome
	stream    streamer
	mail      mailroom
	door      door
	returns   returns
	tickets   tickets
	audited   []resource
	auditTurn int
	// loadingIDs counts the ids given to clients that were loading.
	loadingIDs uint32

	// clients is in order of arrival, so that no map's order reaches a result.
	clients     []*client
	byPeer      map[transport.Peer]*client
	bySlot      []*client
	generations [sim.MaxPlayers]uint16
	departures  []departure

	history sim.History
	// tickAt is when the newest frame's tick was due.
	tickAt   time.Duration
	inputs   [sim.MaxPlayers]sim.Input
	commands []sim.Command
	spawner  spawner

	pool     *workers.Pool
	archive  snapshot.Baselines
	scene    *interest.Scene
	round    round
	sighting sighting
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
	config.DownKbps = cmp.Or(config.DownKbps, MaxDownKbps)
	if config.DownKbps < MinDownKbps || config.DownKbps > MaxDownKbps {
		return nil, fmt.Errorf("the bandwidth for a client is %d kbps, and must be from %d to %d", config.DownKbps, MinDownKbps, MaxDownKbps)
	}
	if config.FillBots < 0 || config.FillBots > sim.MaxPlayers {
		return nil, fmt.Errorf("the number of slots to fill is %d, and must be from 0 to %d", config.FillBots, sim.MaxPlayers)
	}
	if config.Lap == nil {
		config.Lap = func(string) {}
	}
	streams, err := newStreamer(config.Blobs)
	err = errors.Join(err, config.Manifest.Validate(), wire.CheckPassword(config.Password), checkDownloadMbps(config.DownloadMbps))
	if err != nil {
		return nil, err
	}
	s := &Session{
		config: config, out: out, decoder: wire.FromClient(), byPeer: map[transport.Peer]*client{}, bySlot: make([]*client, config.MaxPlayers),
		stream: streams, audited: listResources(config.Manifest), journal: journal{recorder: config.Recorder},
		door: newDoor(config), pool: workers.New(config.Workers),
	}
	s.open(config.Arena, config.FirstTick)
	s.config.Arena = nil
	s.config.Blobs = nil // they must not outlast their use
	return s, nil
}

// Close ends the workers.
func (s *Session) Close() { s.pool.Close() }

// History returns the recent frames, which the caller must not change.
func (s *Session) History() *sim.History { return &s.history }

// Counters returns the totals so far.
func (s *Session) Counters() Counters { return s.counters }

// Handle takes one event from the transport, with the time when it arrived.
func (s *Session) Handle(at time.Duration, event transport.Event) {
	c := s.byPeer[event.Peer]
	switch {
	case event.Kind == transport.Connected:
		s.connect(at, event)
	case c == nil: // already dismissed
	case event.Kind == transport.Disconnected:
		c.standing.dropped = event.Cause != transport.Closed && event.Cause != transport.Flooded
		s.remove(c, event.Cause.String())
	case event.Kind == transport.Moved:
		s.migrate(at, c, event.Addr)
	default:
		if message, err := s.decoder.Decode(event.Channel, event.Data); err != nil || !s.receive(at, c, message, event.RoundTrip) {
			s.counters.Malformed++
		}
	}
}

// receive reports whether the message made sense.
func (s *Session) receive(at time.Duration, c *client, message wire.Message, roundTrip time.Duration) bool {
	switch m := message.(type) {
	case *wire.Hello:
		return s.receiveHello(at, c, m)
	case *wire.Response:
		return s.receiveResponse(at, c, m)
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
		c.askFor(m.Index)
	case *wire.Inputs:
		return s.receiveInputs(at, c, m, roundTrip)
	case *wire.Heartbeat:
		if (wire.Quota{PerSecond: echoesPerSecond, Burst: burstEchoes}).Spend(&c.echoesPaidUntil, at) {
			s.send(c, m)
		}
	}
	return true
}

// Tick runs the tick that was due at a time, and tells the clients.
func (s *Session) Tick(due time.Duration) {
	s.tickAt = due
	s.dismissOverdue(due)
	s.turnDoor()
	s.fill()
	s.gatherInputs()
	s.respawn()
	s.config.Lap("inputs")

	departing := len(s.departures)
	next, current := s.history.Push()
	inputs := s.inputs[:s.config.MaxPlayers]
	events := s.world.Advance(next, current, inputs, s.commands)
	s.journal.tick(next, inputs, s.commands, events)
	s.commands = s.commands[:0]
	s.config.Lap("replay")

	s.scene.Fill(next)
	s.announce(next, events)
	s.countKills(events)
	s.noteAttacks(next, events)
	s.config.Lap("events")
	s.replicate(next)
	s.config.Lap("snapshots")
	s.sendStreams()
	s.sendAudits()
	s.config.Lap("streams")
	s.judge(next, events, s.sortMail(due))
	s.finishDepartures(departing)
	s.config.Lap("mode")
}

// Stop dismisses everyone.
func (s *Session) Stop() {
	s.reportUnfinished()
	s.flushNotes()
	s.journal.end()
	for len(s.clients) > 0 {
		s.dismiss(s.clients[len(s.clients)-1], schema.ReasonShuttingDown, "the server is shutting down")
	}
	s.finishDepartures(len(s.departures))
}
