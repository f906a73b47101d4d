// Package client is the client's side of a match: joining, downloads, clock synchronisation, prediction, rollback and
// interpolation.
//
// A Session does no I/O and reads no clock: transport events and the time go in, and messages and
// game events come out. The same code therefore runs in Godot, in the bots and in virtual time.
// Package dial connects one to a real server.
//
// The Session only wires parts together, in the files called session*.go. Each part owns its state, is handed what
// it needs, and may not know of the Session.
package client

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/salient-net/salient/core/common/names"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// A State is the stage that a session has reached. It goes back only at a MapChanged.
type State uint8

// The states.
const (
	// Connecting means waiting for the server's Welcome, perhaps in its queue, fetching and compiling its scripts, or
	// looking for its map on this machine.
	Connecting State = iota
	// Downloading means that the map is queued, being received, or being unpacked.
	Downloading
	// Joining means that the map is loaded, and the first snapshot has yet to come.
	Joining
	Playing
	Closed
)

// A Config is what a session needs from its owner.
type Config struct {
	// Game must be the one that the server was built with. Nil is the built-in game. The server's scripts extend it.
	Game *game.Game
	// Name is shown to other players: 1 to 32 printable characters, of any script. The server adds a number
	// if it looks like another in the match.
	Name string
	// Password is for a server that asks for one: up to 64 bytes. It is proven, and never sent.
	Password string
	// Cosmetics tells the game on every client how the player looks: up to 64 bytes of printable UTF-8.
	Cosmetics string
	// Loadout is the initial value for SetLoadout.
	Loadout string
	// Team is the one to ask for at join, as with RequestTeam. With zero the server chooses.
	Team sim.Team
	// Spawn is the Name of the initial SpawnRequest.
	Spawn string
	// Others is the initial value for SetOthers.
	Others Mode
	// KillCam is the initial value for SetKillCam.
	KillCam bool
	// Maps keeps what is downloaded, and may be nil.
	Maps MapStore
	// FindMap is asked for a map that Maps lacks, before it is downloaded. It may be nil.
	FindMap MapFinder
	// LoadInline loads maps, stores partial downloads and hashes the password without Background.
	// A join in virtual time then repeats exactly.
	LoadInline bool
	// Ticket is what a lobby gave for this server. It decides the name, the cosmetics, the team and the
	// first loadout, so Name may then be empty. It works once; after that RejoinKey stands in for it.
	Ticket string
	// Key gives a player with no Ticket their lasting identity. With zero, the server gives them one that lasts as long
	// as their RejoinKey.
	Key Key
	// NoQueue ends the session with ServerFull where it would wait in a full server's queue.
	NoQueue bool
	// RejoinKey is that of an earlier session, to get its team and score back.
	RejoinKey RejoinKey
	// Resources may be nil, and then a server with a manifest finds them all missing.
	Resources Resources
	// Background runs slow work, such as hashing, away from the session's goroutine. With nil it is
	// done on the spot, which holds up the session but repeats exactly.
	Background func(work func())
	// Clock, if set, times the server's scripts for Stats.ScriptTime. Nothing else depends on it.
	Clock func() time.Duration
}

// A Session is one visit to one server, for one goroutine at a time. Each now is the time since
// any fixed origin, and never goes back.
type Session struct {
	config Config
	state  State
	ending *Ending
	stats  Stats
	events eventQueue

	// These parts last as long as the connection.
	decoder   wire.Decoder
	outbox    outbox
	watchdog  watchdog
	rtt       rttEstimator
	jobs      backgroundJobs
	login     login
	auditor   auditor
	store     downloadStore
	downloads downloader
	loader    matchLoader
	blobs     blobFetcher
	messenger messenger
	requests  requests
	effects   pendingEffects
	killCam   killCamPlayer
	voice     voiceState

	// These fields describe the match. leaveMatch resets all but welcome.
	welcome *wire.Welcome
	world   *sim.World
	// scriptOutput is nil if no mechanic is a script.
	scriptOutput *scripted.Output
	roster       roster
	matchState   matchState
	snapshots    snapshot.Decoder

	// controls are kept from one match to the next. The fields after them are created by start, at a match's first
	// snapshot.
	controls  controlLatch
	clock     inputClock
	inputs    inputHistory
	predictor predictor
	hits      hitPredictor
	triggers  triggerTracker
	lives     lifeTracker
	// predictedEvents has the game's own events that are shown early, and delayedEvents those that are shown late.
	predictedEvents predictedEvents
	delayedEvents   delayedEvents
	sounds          distantSounds
	// faultReported is set once the match has had its HookFailed.
	faultReported bool
	views         viewBuilder
	// remotes has an implementation for each Mode.
	remotes [Predicted + 1]remotePlayers
}

// NewSession returns a session that waits for its transport to connect.
func NewSession(config Config, out transport.Sender) (*Session, error) {
	err := errors.Join(wire.CheckCosmetics(config.Cosmetics), wire.CheckPassword(config.Password), wire.CheckTicket(config.Ticket), config.Others.check(),
		config.Game.Err(), checkTeam(config.Team), wire.CheckSpawn(config.Spawn))
	if config.Name != "" || config.Ticket == "" {
		var badName error
		config.Name, badName = names.Normalize(config.Name)
		err = errors.Join(badName, err)
	}
	if err != nil {
		return nil, err
	}
	s := &Session{config: config, decoder: wire.FromServer(), outbox: outbox{transport: out}, watchdog: newWatchdog()}
	s.jobs.init(config.Background, config.LoadInline)
	s.login = login{outbox: &s.outbox, jobs: &s.jobs, password: config.Password, hashInline: config.LoadInline}
	s.auditor = auditor{outbox: &s.outbox, jobs: &s.jobs, resources: config.Resources}
	s.store = newDownloadStore(config.Maps, &s.jobs)
	s.downloads = downloader{outbox: &s.outbox, store: &s.store}
	s.loader = matchLoader{game: config.Game, maps: config.Maps, find: config.FindMap, store: &s.store, jobs: &s.jobs}
	s.blobs = blobFetcher{downloads: &s.downloads, store: &s.store, jobs: &s.jobs}
	s.messenger = newMessenger(&s.outbox)
	s.requests = requests{outbox: &s.outbox, team: config.Team, spawn: SpawnRequest{Name: config.Spawn}}
	s.effects = pendingEffects{events: &s.events, stats: &s.stats}
	s.killCam.enabled = config.KillCam
	return s, nil
}

// Handle takes one event from the transport.
func (s *Session) Handle(now time.Duration, event transport.Event) {
	if s.state == Closed {
		return
	}
	switch event.Kind {
	case transport.Connected:
		s.outbox.server = event.Peer
		s.voice.server = event.Addr
		s.watchdog.feed(now)
		s.login.sendHello(now, &s.config, event.Handshake)
	case transport.Disconnected:
		s.End(endingOf(event.Cause))
	case transport.Received:
		s.decode(now, event.Channel, event.Data)
	case transport.Moved: // only servers get this event
	}
}

// decode reads a message and acts on it, unless the server is over a limit.
func (s *Session) decode(now time.Duration, channel transport.Channel, data []byte) {
	var kind schema.Kind
	if len(data) > 0 {
		kind = schema.Kind(data[0])
	}
	if kind == schema.KindSnapshot && !s.watchdog.allowSnapshot() {
		return
	}
	if kind == schema.KindWelcome {
		if ending := s.watchdog.checkMatchRate(now); ending != nil {
			s.End(*ending)
			return
		}
	}
	if message, err := s.decoder.Decode(channel, data); err != nil {
		s.dropUnreadable(now, kind, err)
	} else if !s.receive(now, message) {
		s.stats.Malformed++
	}
}

// dropUnreadable counts a message that cannot be read. If it is a Welcome, the session cannot go on.
func (s *Session) dropUnreadable(now time.Duration, kind schema.Kind, err error) {
	s.stats.Malformed++
	s.watchdog.recordUnreadable(now, err)
	if kind == schema.KindWelcome {
		s.End(Ending{BadMap, fmt.Sprintf("the server's match cannot be loaded: %v", err)})
	}
}

// receive routes a message to the part that handles it, and reports whether it was valid in the present state.
func (s *Session) receive(now time.Duration, message wire.Message) bool {
	switch m := message.(type) {
	case *wire.Goodbye:
		s.End(endingOfGoodbye(m))
	case *wire.Challenge:
		return s.receiveChallenge(now)
	case *wire.QueuePlace:
		return s.receiveQueuePlace(now, m)
	case *wire.Welcome:
		return s.receiveWelcome(now, m)
	case *wire.StreamFragment:
		return s.receiveFragment(now, m)
	case *wire.StreamWait:
		return s.receiveWait(now, m)
	case *wire.Offers:
		return s.blobs.receiveOffers(m)
	case *wire.Audit:
		s.receiveAudit(now, m)
	case *wire.Notes:
		s.messenger.receive(m)
		return s.matchState.read(m)
	case *wire.Scores:
		s.roster.receiveScores(m)
	case *wire.Voice:
		s.voice.receive(m)
	case *wire.Heartbeat:
		s.rtt.receiveEcho(now, m)
	case *wire.Snapshot:
		return s.receiveSnapshot(now, m)
	case *wire.Relay:
		return s.receiveRelay(m)
	case *wire.KillCam:
		return s.receiveKillCam(now, m)
	case *wire.Events:
		s.receiveEvents(now, m)
	}
	return true
}

// Update runs the ticks that are due and sends their inputs. Call it every few milliseconds:
// a late call makes late inputs.
func (s *Session) Update(now time.Duration) {
	if s.state == Closed || s.outbox.server == 0 {
		return
	}
	s.messenger.now = now
	s.finishJobs(now)
	if ending := s.watchdog.update(now, s.downloads.mapIdleTime(now)); ending != nil {
		s.End(*ending)
	}
	if s.state == Closed {
		return
	}
	if heartbeat := s.rtt.dueHeartbeat(now); heartbeat != nil {
		s.outbox.send(heartbeat)
	}
	if s.state == Playing {
		s.correctPrediction(now)
		s.predict(now)
		s.releaseEvents()
		s.sounds.release(now, localPlayer(s.predictor.newest()).Feet.Raised(s.world.Rules().Stand.EyeHeightM), &s.events)
		s.killCam.update(now, s.newestSnapshot(), &s.events)
		s.reportFault()
		s.scriptOutput.Drain(s.reportScript)
	}
}

// Leave ends the session.
func (s *Session) Leave() { s.End(Ending{Left, "left the match"}) }

// End is Leave with another reason. It does nothing once the session is Closed.
func (s *Session) End(ending Ending) {
	if s.state == Closed {
		return
	}
	// An error may quote the server's rules or its map.
	ending.Text = wire.Printable(fmt.Sprintf("%.400s", cmp.Or(ending.Text, "the server gave no reason")))
	s.state = Closed
	s.ending = &ending
	s.jobs.cancel()
	s.downloads.interrupt()
	s.blobs.failAll(ErrNotPlaying)
	s.outbox.disconnect()
	s.effects.cancelAll()
	s.endGameEvents()
	s.triggers.leaveAll()
	s.killCam.forget(&s.events)
	s.events.add(Event{Kind: Ended})
}
