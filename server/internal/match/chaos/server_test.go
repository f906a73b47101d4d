//go:build cgo

package chaos

import (
	"bytes"
	"context"
	"crypto/sha256"
	"log/slog"
	"slices"
	"time"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/manifest"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/enet"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/core/transport/secure"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/roster"
	"github.com/salient-net/salient/server/internal/match/session"
)

// maxCatchUp is how many late ticks the tick loop runs before it gives up the time.
const maxCatchUp = 15

var blobNames = []string{"small", "large"}

// blob returns the file of a name, which does not compress.
func blob(name string) []byte {
	d := newDice(uint64(name[0]))
	file := make([]byte, 500+50_000*slices.Index(blobNames, name))
	for i := range file {
		file[i] = byte(d.Uint32())
	}
	return file
}

// resources are files that hold their own paths.
type resources struct{}

func (resources) Hash(_ context.Context, path string) ([32]byte, error) {
	return sha256.Sum256([]byte(path)), nil
}

// A server does for a real session what package server does in real time: it is the gate, the tick loop and
// the rotation.
type server struct {
	*session.Session
	*run
	dice   dice
	socket *netsim.Socket
	host   transport.Host
	byPeer map[transport.Peer]*visit

	// Ticks are due at origin + sim.Duration(ticks).
	origin time.Duration
	ticks  int64
	// While the tick loop is stalled, the gate goes on filling arrivals if gateRuns is set.
	stalledUntil time.Duration
	gateRuns     bool
	arrivals     []arrival
	// turnAt is when the rotation's next map will have loaded, or zero.
	turnAt time.Duration

	lifetime

	groundTruth
}

type arrival struct {
	at time.Duration
	transport.Event
}

func (r *run) startServer(socket *netsim.Socket, seed uint64) {
	s := &server{run: r, dice: newDice(seed), socket: socket, byPeer: map[transport.Peer]*visit{}}
	plain, err := enet.Listen(s.socket, 32, s.dice.Uint32())
	r.must(err)
	r.server, s.host = s, secure.Server(plain, r.key, r.entropy)
	s.host.Poll(0) // ENet's clock counts from here
	config := session.Config{
		Arena: s.load(pick(s.dice, yards()...)), MaxPlayers: r.maxPlayers, FillBots: r.fillBots, DownKbps: r.downKbps, FirstTick: r.firstTick,
		Game: r.game, ServerKey: r.key.Public(), Recorder: s, Mail: s.sortMail, Blobs: map[string][]byte{}, Log: slog.New(slog.DiscardHandler),
	}
	_, _ = r.entropy.Read(config.Secret[:]) // never fails
	for _, name := range blobNames {
		config.Blobs[name] = blob(name)
	}
	if r.audited {
		config.Manifest = manifest.Manifest{"wall.png": sha256.Sum256([]byte("wall.png"))}
	}
	s.Session, err = session.New(config, (*sender)(s))
	r.must(err)
	r.counts["mode: "+r.kind.Name]++
	r.countIf(r.settings.Teams > 2, "more than two teams")
	r.countIf(r.game != nil, "the example game")
}

func (s *server) load(l *level.Level) *session.Arena {
	world, err := s.game.NewWorld(l, s.rules, 1)
	s.must(err)
	arena, err := session.NewArena(world, s.dice.Uint64(), s.kind, s.settings)
	s.must(err)
	return arena
}

func (s *server) change(l *level.Level) {
	ended := s.truth().world
	s.recordRoster() // one who left in a fight gave up their slot at the end of the last tick
	s.Change(s.load(l))
	ended.Close()
	s.recordRoster()
	s.turnAt = 0
	s.tell("the server is on %s", l.Name())
}

func (s *server) stalled() bool { return s.now < s.stalledUntil }

func (s *server) ticking() bool { return !s.stalled() && !s.stopped }

func (s *server) stall(length time.Duration, gateRuns bool) {
	s.stalledUntil = s.lasting(length)
	s.gateRuns = gateRuns
}

func (s *server) step() {
	s.stepLifetime()
	if s.gone || s.stalled() && !s.gateRuns {
		return
	}
	if s.uptime > 0 && s.uptime+s.now-stepSize < enetWrap && s.uptime+s.now >= enetWrap {
		s.counts["wrap: ENet's clock"]++
	}
	for _, event := range s.host.Poll(s.uptime + s.now) {
		event.Data = bytes.Clone(event.Data)
		s.arrivals = append(s.arrivals, arrival{s.now, event})
	}
	if s.ticking() {
		s.turn()
	}
	s.host.Flush(s.uptime + s.now)
}

// turn is one pass of the tick loop.
func (s *server) turn() {
	for _, a := range s.arrivals {
		s.handle(a)
	}
	s.arrivals = s.arrivals[:0]
	if s.Idle() || s.now-s.due() > sim.Duration(maxCatchUp) {
		s.origin = s.now
		s.ticks = 0
	}
	for ; !s.Idle() && s.due() <= s.now; s.ticks++ {
		s.Session.Tick(s.uptime + s.due())
		if s.faultsOver {
			s.penBots()
		}
	}
	switch {
	case !s.Over() || s.faultsOver: // the last map never finishes loading
	case s.turnAt == 0:
		s.turnAt = s.now + s.dice.between(0, time.Second)
	case s.now >= s.turnAt:
		s.counts["rotations"]++
		s.change(pick(s.dice, yards()...))
	}
}

func (s *server) due() time.Duration { return s.origin + sim.Duration(s.ticks) }

func (s *server) handle(a arrival) {
	switch a.Kind {
	case transport.Connected:
		v := s.byAddr[a.Addr]
		s.byPeer[a.Peer] = v
		v.server = s
		v.knownAt = a.Addr
		v.orphaned = false
		v.droppedAt = 0
	case transport.Moved:
		s.byPeer[a.Peer].checkMove(a.Addr)
	case transport.Disconnected:
		s.byPeer[a.Peer].checkDropped(a.Cause)
	default:
	}
	s.Handle(s.uptime+a.at, a.Event)
	if a.Kind != transport.Received || a.Channel != transport.Unreliable {
		s.recordRoster()
	}
	if s.Counters().Malformed > 0 {
		s.fail("the server took a message of %s for malformed: % x", s.byPeer[a.Peer].name, a.Data)
	}
	if s.Counters().ImpossibleInputs > 0 {
		message, _ := wire.FromClient().Decode(a.Channel, a.Data)
		m := message.(*wire.Inputs)
		s.byPeer[a.Peer].fail("sent what the server took for impossible, for the tick %d with the ack %d: %v", m.Tick, m.Ack, m.Inputs)
	}
}

// A sender is the session's transport.Sender. It tells when a client is welcomed to a match, from which
// moment that client is owed every event.
type sender server

func (o *sender) Send(to transport.Peer, channel transport.Channel, data []byte) {
	switch s := (*server)(o); schema.Kind(data[0]) {
	case schema.KindWelcome:
		s.welcome(s.byPeer[to])
	case schema.KindGoodbye:
		message, err := wire.FromServer().Decode(channel, data)
		s.must(err)
		s.checkGoodbye(s.byPeer[to], message.(*wire.Goodbye))
	default:
	}
	o.host.Send(to, channel, data)
}

func (o *sender) Disconnect(peer transport.Peer) {
	o.byPeer[peer].seated = false
	o.host.Disconnect(peer)
}

// anyone returns a random player of the match, which must not be empty.
func (s *server) anyone(d dice) roster.Member { return pick(d, s.Roster()...) }

func (s *server) place(d dice, c sim.Command) {
	owner := s.anyone(d)
	c.Kind = sim.Place
	c.Player = owner.ID
	c.Team = owner.Team
	s.Order(c)
}

// penBots confines the server's own bots, so that they stop fighting once faults have stopped.
func (s *server) penBots() {
	for _, p := range s.Players() {
		if body, place := s.History().Newest().Player(p.ID), pen(p.ID.Slot()); p.Bot && body != nil && !near(body.Feet, place, 5) {
			s.Order(sim.Command{Kind: sim.Teleport, Player: p.ID, Feet: place.Raised(0.1)})
		}
	}
}
