// Package server starts an authoritative game server: a socket, the net gate, and a tick loop that
// runs the match in real time.
package server

import (
	"cmp"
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
	"github.com/salient-net/salient/core/manifest"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/enet"
	"github.com/salient-net/salient/core/transport/query"
	"github.com/salient-net/salient/core/transport/secure"
	"github.com/salient-net/salient/core/transport/udp"
	"github.com/salient-net/salient/server/internal/match/admission"
	"github.com/salient-net/salient/server/internal/match/gate"
	"github.com/salient-net/salient/server/internal/match/referee"
	"github.com/salient-net/salient/server/internal/match/session"
	"github.com/salient-net/salient/server/internal/ops/logs"
	"github.com/salient-net/salient/server/internal/ops/monitor"
	"github.com/salient-net/salient/server/internal/ops/record"
	"github.com/salient-net/salient/server/internal/ops/statefile"
	"github.com/salient-net/salient/server/mode"
)

// The defaults for a Config's zero values.
const (
	DefaultListen = "0.0.0.0:7777"
	DefaultMap    = "valley"
	DefaultName   = "Salient server"
)

// sparePeers is how many connections are accepted beyond the players', so that a full server can tell newcomers that it
// is full.
const sparePeers = 64

// A Config describes a server. The zero value works, with all the defaults.
type Config struct {
	// Listen is an IPv4 HOST:PORT for UDP. Port 0 takes any free one.
	Listen string
	// Map is a built-in map's name, or the path of a .smap file.
	Map string
	// Rotation is the maps to play, in a cycle. Map is played first, if set. With none, Map repeats. One that
	// cannot be played is logged and skipped, and tried again in the next cycle.
	Rotation []string
	// Mode defaults to the first of mode.Builtin(), and ModeSettings to mode.DefaultSettings().
	Mode         mode.Kind
	ModeSettings *mode.Settings
	// FillBots is how many slots the server keeps filled with bots of its own, while anyone is in.
	FillBots int
	// Name is shown to whoever asks for the server's status.
	Name string
	// Password, if set, is asked of every player: up to 64 bytes.
	Password string
	// Admit, if set, may refuse a player with an error that they are shown. It runs on the tick loop.
	// It is asked again when a player's IP address changes.
	Admit func(addr netip.Addr, name string) error
	// DownKbps is the most that one client is sent: from 40 to 180, which is the default.
	DownKbps int
	// DownloadMbps is what all downloads of the map and of blobs may take together: from 1 to 256, and 32 by default.
	DownloadMbps int
	// Record is the file of the first match's replay. Later ones go to numbered files beside it.
	Record string
	// RecordMinFreeMB is the free space at which recording stops. It defaults to a tenth of the disk, up to 512.
	RecordMinFreeMB int
	// RecordMaxMB and RecordMaxAge, if set, limit the replays' total size and age. The oldest files are deleted to keep
	// within them.
	RecordMaxMB  int
	RecordMaxAge time.Duration
	// Watch is a HOST:PORT for spectators, over TCP. They need WatchPassword and see the match
	// WatchDelay late, and at least one of those must be set. With only the delay, they need Password, if that is set.
	Watch, WatchPassword string
	WatchDelay           time.Duration
	// State is a folder in which the server's key is kept. With none, the key is new at each start.
	State string
	// Rules defaults to rules.Default().
	Rules *rules.Rules
	// MaxPlayers defaults to sim.DefaultPlayers, and may be up to sim.MaxPlayers.
	MaxPlayers int
	// Blobs are files that clients may fetch by name while they play, such as the next map. There
	// may be 64, of 64 MiB each and 256 MiB together, with printable names of 1 to 64 bytes.
	Blobs map[string][]byte
	// Manifest, if set, refuses a client whose resources differ from it.
	Manifest manifest.Manifest
	// Workers share each tick. The default leaves one core to the net gate.
	Workers int
	// Log defaults to none. Beyond 2,048 lines of one message it gets four a second.
	Log *slog.Logger
	// Mail, if set, runs on the tick loop after every tick, with the chat and the messages that players sent.
	// It sends through post, and must not keep its arguments nor call the server. It may keep a Data.
	Mail func(post Post, received []Message)

	// Main sets these for a server that has a lobby.
	tickets  admission.TicketPolicy
	finished func(referee.Result) (saved <-chan struct{})
	// dryRun is for a server that is opened and freed, and leaves no file.
	dryRun bool
}

// A Server is a running match. Its methods are safe for concurrent use.
type Server struct {
	addr     netip.AddrPort
	key      string
	identity *securehttp.Identity
	log      *slog.Logger
	started  time.Time
	status   Status // the parts that never change
	// private is set if joining needs a password or a ticket. Status queries then get no roster.
	private  bool
	rotation rotation
	recorder *record.Recorder
	gate     *gate.Gate
	queries  *query.Responder
	// loopedAt is when the tick loop last finished a pass, on the server's own clock.
	loopedAt atomic.Int64

	stop  chan struct{}
	done  chan struct{}
	close func() error

	// mu is held through each tick.
	mu      sync.Mutex
	session *session.Session
	timing  monitor.Timing
}

// A settingError names the setting that caused an error, so that Main can say where it was set.
type settingError struct {
	key string
	error
}

func (e settingError) Unwrap() error { return e.error }

// Start opens the port, loads the map, and runs the match until Close.
func Start(config Config) (*Server, error) {
	s, err := open(config)
	if err != nil {
		return nil, err
	}
	s.start()
	return s, nil
}

// open does every step of a start that can fail. Either start or free must follow.
func open(config Config) (*Server, error) {
	// Open the port first, so that a port in use is reported without waiting for a map to load.
	socket, err := udp.Listen(cmp.Or(config.Listen, DefaultListen))
	if err != nil {
		return nil, settingError{"listen", err}
	}
	s := &Server{
		addr: socket.Addr(), log: logs.Throttle(cmp.Or(config.Log, slog.New(slog.DiscardHandler))), started: time.Now(),
		status: Status{Name: cmp.Or(config.Name, DefaultName), Slots: cmp.Or(config.MaxPlayers, sim.DefaultPlayers), Locked: config.Password != ""},
		stop:   make(chan struct{}), done: make(chan struct{}),
		private: config.Password != "" || config.tickets == admission.RequireTickets,
	}
	if err = s.rotation.open(config); err != nil {
		socket.Close()
		return nil, settingError{"map", err}
	}
	s.queries = query.Respond(socket)
	if err := s.openMatch(config, s.queries, socket.Backlog()); err != nil {
		s.closeMatch()
		return nil, err
	}
	return s, nil
}

func (s *Server) start() {
	s.close = sync.OnceValue(s.shutDown)
	l := s.rotation.current.World().Level()
	s.log.Info("listening", "address", s.addr, "map", l.Name(), "triangles", l.TriangleCount(), "spawns", len(l.Spawns()), "key", s.key)
	for _, skipped := range s.rotation.skipped {
		s.log.Error(mapSkipped, "map", skipped.name, "error", skipped.err)
	}
	s.loopedAt.Store(int64(s.now()))
	go s.loop()
}

func loadKey(config Config) (secure.Key, error) {
	switch {
	case config.State == "":
		return secure.GenerateKey(rand.Reader)
	case config.dryRun:
		return statefile.TryKey(config.State)
	}
	return statefile.Key(config.State)
}

// openMatch takes over the socket, even if it fails.
func (s *Server) openMatch(config Config, socket transport.Socket, backlog int) error {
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
	players := min(max(s.status.Slots, 0), sim.MaxPlayers) // the session refuses a number outside this range
	host, err := enet.Listen(socket, players+sparePeers, uint32(randomSeed()))
	if err != nil {
		socket.Close()
		return err
	}
	s.gate = gate.Open(secure.Server(host, key, rand.Reader), gate.Config{Clock: s.now, Players: players, Backlog: backlog})
	s.key = key.Public().String()
	var secret [32]byte
	_, _ = rand.Read(secret[:]) // never fails
	s.session, err = session.New(session.Config{
		Arena: s.rotation.current, MaxPlayers: s.status.Slots, Workers: s.rotation.workers, Log: s.log, Recorder: recorder,
		Password: config.Password, Admit: config.Admit, FillBots: config.FillBots, DownKbps: config.DownKbps, DownloadMbps: config.DownloadMbps,
		Mail: config.Mail, Blobs: config.Blobs, Manifest: config.Manifest, Secret: secret, Lap: s.lap,
		Tickets: config.tickets, Finished: config.finished, ServerKey: key.Public(),
	}, s.gate)
	if err != nil {
		s.gate.Close()
	}
	return err
}

func randomSeed() uint64 {
	var seed [8]byte
	_, _ = rand.Read(seed[:]) // never fails
	return binary.LittleEndian.Uint64(seed[:])
}

func (s *Server) now() time.Duration { return time.Since(s.started) }

// Addr returns the address that the server listens on.
func (s *Server) Addr() netip.AddrPort { return s.addr }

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

// Close tells the clients, ends the match and frees the port. Later calls do nothing.
func (s *Server) Close() error { return s.close() }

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
	s.rotation.close()
	if s.recorder != nil {
		s.recorder.Close()
	}
}
