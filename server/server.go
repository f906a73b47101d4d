// Package server runs an authoritative game server: a socket, the net gate and a tick loop that runs the match in real
// time, with the admin API, the metrics and the lobby around them. A Config describes it. Start runs it inside a
// program or a test, and Run makes it the whole program, with the command line of salient-server.
package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"log/slog"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/salient-net/salient/core/common/securehttp"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/enet"
	"github.com/salient-net/salient/core/transport/lan"
	"github.com/salient-net/salient/core/transport/query"
	"github.com/salient-net/salient/core/transport/secure"
	"github.com/salient-net/salient/core/transport/udp"
	"github.com/salient-net/salient/server/internal/match/admission"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/match/gate"
	"github.com/salient-net/salient/server/internal/match/session"
	"github.com/salient-net/salient/server/internal/ops/logs"
	"github.com/salient-net/salient/server/internal/ops/monitor"
	"github.com/salient-net/salient/server/internal/ops/record"
	"github.com/salient-net/salient/server/internal/ops/settings"
	"github.com/salient-net/salient/server/internal/ops/statefile"
)

// sparePeers is how many connections are accepted beyond those that play or wait, so that a full server can tell
// newcomers that it is full.
const sparePeers = 64

// A Server is a running match. Its methods are safe for concurrent use.
type Server struct {
	addr     netip.AddrPort
	key      string
	identity *securehttp.Identity
	log      *slog.Logger
	started  time.Time
	status   Status // the parts that only an admin changes, under mu
	game     wire.GameID
	// private is set if joining needs a password or a ticket. Status queries then get no roster.
	private  bool
	source   *source
	rotation rotation
	recorder *record.Recorder
	gate     *gate.Gate
	voice    voiceChat
	queries  *query.Responder
	beacon   *lan.Beacon
	visits   visits
	// loopedAt is when the tick loop last finished a pass, on the server's own clock.
	loopedAt atomic.Int64

	stop chan struct{}
	done chan struct{}
	// process is what runs around the match.
	process *process

	// mu is held through each tick.
	mu      sync.Mutex
	session *session.Session
	timing  monitor.Timing
}

// A settingError names the setting that caused an error, so that the error can say where it was set.
type settingError struct {
	key string
	error
}

func (e settingError) Unwrap() error { return e.error }

// Start opens the ports, loads the map, and runs the server until Close. It reads no flag and no variable, and
// handles no signal.
func Start(config Config) (*Server, error) {
	config.Admin = cmp.Or(config.Admin, settings.Off)
	source := programSource(config)
	request, compiled, err := source.read()
	if err != nil {
		return nil, err
	}
	setup, err := source.setUp(request, compiled)
	if err != nil {
		return nil, err
	}
	p := &process{setup: setup}
	if err := p.start(); err != nil {
		return nil, err
	}
	return p.server, nil
}

// open does every step of a match's start that can fail. Either start or free must follow.
func open(config *setup) (*Server, error) {
	// Open the port first, so that a port in use is reported without waiting for a map to load.
	socket, err := udp.Listen(config.Listen)
	if err != nil {
		return nil, settingError{"listen", err}
	}
	s := &Server{
		addr: socket.Addr(), log: logs.Throttle(config.log), started: time.Now(), source: config.source,
		status: Status{
			Name: config.Name, Slots: config.MaxPlayers, Locked: config.Password != "",
			ReservedSlots: config.Admission.ReservedSlots, QueueLength: config.Admission.QueueLength,
		},
		stop: make(chan struct{}), done: make(chan struct{}),
		private: config.Password != "" || config.tickets == admission.RequireTickets,
	}
	if config.dryRun {
		s.log = slog.New(slog.DiscardHandler)
	}
	s.source.scripts.log = s.log
	if err := s.openVoice(config); err != nil {
		socket.Close()
		s.voice.close()
		return nil, err
	}
	if err = s.rotation.open(config); err != nil {
		socket.Close()
		s.voice.close()
		return nil, settingError{"map", err}
	}
	s.openQueries(config, socket)
	if err := s.openMatch(config, s.queries, socket.Backlog()); err != nil {
		s.closeMatch()
		return nil, err
	}
	return s, nil
}

func (s *Server) start() {
	l := s.rotation.current.World().Level()
	s.log.Info("listening", "address", s.addr, "map", l.Name(), "triangles", l.TriangleCount(), "spawns", len(l.Spawns()), "key", s.key)
	if folder := s.source.defaults.GameFolder; folder != "" {
		s.log.Info("playing the game's folder", append([]any{"folder", folder}, s.rotation.attrs()...)...)
	}
	s.voice.start(s.log)
	s.warnOfIdleTriggers()
	for _, skipped := range s.rotation.skipped {
		s.log.Error(mapSkipped, "map", skipped.mapName, "error", skipped.err)
	}
	s.loopedAt.Store(int64(s.now()))
	go s.loop()
}

func loadKey(config *setup) (secure.Key, error) {
	switch {
	case config.State == "":
		return secure.GenerateKey(rand.Reader)
	case config.dryRun:
		return statefile.TryKey(config.State)
	}
	return statefile.Key(config.State)
}

// openMatch takes over the socket, even if it fails.
func (s *Server) openMatch(config *setup, socket transport.Socket, backlog int) error {
	key, err := loadKey(config)
	if err == nil {
		s.identity, err = securehttp.NewIdentity(key.Secret())
	}
	if err != nil {
		socket.Close()
		return settingError{"state", err}
	}
	recorder, err := s.openRecorder(config)
	if err != nil {
		socket.Close()
		if _, ok := errors.AsType[*net.OpError](err); ok || errors.Is(err, errOpenWatch) {
			return settingError{"watch", err}
		}
		return settingError{"record", err}
	}
	clients := s.status.Slots + admission.MaxWaiting // the queue may be lengthened while the server runs
	host, err := enet.Listen(socket, clients+sparePeers, uint32(randomSeed()))
	if err != nil {
		socket.Close()
		return err
	}
	s.gate = gate.Open(secure.Server(host, key, rand.Reader), gate.Config{Clock: s.now, Players: clients, Backlog: backlog})
	s.key = key.Public().String()
	var secret [32]byte
	_, _ = rand.Read(secret[:]) // never fails
	s.game = wire.IdentifyGame(s.source.config.Game)
	var clock func() time.Duration
	if config.Metrics != "" || s.log.Enabled(context.Background(), slog.LevelDebug) { // nothing else shows the time of mechanics
		clock = s.now
	}
	timeline := &timeline{stream: config.stream, replay: recorder, person: func(id sim.ID) evidence.Person { return s.session.Person(id) }}
	first := &s.rotation.playing
	s.session, err = session.New(session.Config{
		BotSkill: first.botSkill, Banned: config.banned, Reserved: config.reserved, Admission: config.Admission,
		Game: s.source.config.Game, Arena: s.rotation.current, MaxPlayers: s.status.Slots, Workers: s.rotation.workers, Log: s.log, Recorder: timeline,
		Moderation: config.moderationHost, Evidence: config.evidence, AimChecks: aimChecks(config.Evidence), Voice: s.voice.exchange,
		Password: config.Password, Admit: config.admitCandidate, FillBots: first.fillBots, DownKbps: config.DownKbps, DownloadMbps: config.DownloadMbps,
		Mail: config.mail, Blobs: config.files.Blobs, Manifest: config.files.Manifest, Secret: secret, Lap: s.lap,
		Tickets: config.tickets, Finished: config.finished, ServerKey: key.Public(), Report: s.source.scripts.report, Clock: clock,
	}, s.gate)
	if err != nil {
		s.gate.Close()
		return err
	}
	s.session.SetModeration(config.Moderation, config.words)
	return nil
}

func randomSeed() uint64 {
	var seed [8]byte
	_, _ = rand.Read(seed[:]) // never fails
	return binary.LittleEndian.Uint64(seed[:])
}

func (s *Server) now() time.Duration { return time.Since(s.started) }

// Addr returns the address that the server listens on.
func (s *Server) Addr() netip.AddrPort { return s.addr }

// AdminAddr returns the address of the admin API, which is not valid if there is none.
func (s *Server) AdminAddr() netip.AddrPort { return addressOf(s.process.adminPort) }

// MetricsAddr returns the address of /metrics, which is not valid if there is none.
func (s *Server) MetricsAddr() netip.AddrPort { return addressOf(s.process.metricsPort) }

func addressOf(listener net.Listener) netip.AddrPort {
	if listener == nil {
		return netip.AddrPort{}
	}
	return listener.Addr().(*net.TCPAddr).AddrPort()
}

// Key returns the public key for dial.Options.ServerKey.
func (s *Server) Key() string { return s.key }

// Frame returns a copy of the newest frame.
func (s *Server) Frame() *sim.Frame {
	s.mu.Lock()
	defer s.mu.Unlock()
	var frame sim.Frame
	frame.CopyFrom(s.session.History().Newest())
	return &frame
}

// Close tells the clients, ends the match, sends any lobby the results, and frees the ports. Later calls do nothing.
func (s *Server) Close() error { return s.process.close() }

func (s *Server) shutDown() error {
	close(s.stop)
	<-s.done
	return s.free()
}

func (s *Server) free() error {
	s.session.Close()
	s.closeMatch()
	return s.gate.Close()
}

func (s *Server) closeMatch() {
	s.beacon.Close()
	s.voice.close()
	s.rotation.close()
	if s.recorder != nil {
		s.recorder.Close()
	}
}
