// Package session is the server's side of a match. It does no I/O and reads no clock: transport events and
// the time go in, and messages come out. So a whole match runs the same in virtual time, repeatably from a seed.
//
// It only wires together the packages beside it, each of which owns its state for each client and never sees the session:
//
//	admission    who may join, and when
//	downloads    the map, the scripts and the blobs
//	inputs       input buffers, and the limit on lag compensation's rewind
//	bots         the server's own
//	referee      the mode, teams, spawns, scores and the result
//	replication  snapshots, events, distant sounds, kill cams and relayed inputs
//	aimreview    flags on aim that an admin should look at
//	moderation   mutes, the word filter, votes, and kicks for team-killing, idling and lag
//	messaging    chat, the game's own messages and those between players
//	voice        who hears whom at the voice relay
//
// They share the roster, with each client's bandwidth budget, and the journal. Start reading at Session.Tick.
package session

import (
	"cmp"
	"errors"
	"time"

	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/admission"
	"github.com/salient-net/salient/server/internal/match/aimreview"
	"github.com/salient-net/salient/server/internal/match/bots"
	"github.com/salient-net/salient/server/internal/match/budget"
	"github.com/salient-net/salient/server/internal/match/downloads"
	"github.com/salient-net/salient/server/internal/match/inputs"
	"github.com/salient-net/salient/server/internal/match/journal"
	"github.com/salient-net/salient/server/internal/match/messaging"
	"github.com/salient-net/salient/server/internal/match/moderation"
	"github.com/salient-net/salient/server/internal/match/referee"
	"github.com/salient-net/salient/server/internal/match/replication"
	"github.com/salient-net/salient/server/internal/match/roster"
	"github.com/salient-net/salient/server/internal/match/voice"
	"github.com/salient-net/salient/server/mode"
)

// A Session runs one match after another, for one goroutine at a time.
type Session struct {
	parts
	lifecycle lifecycle

	world   *sim.World
	history sim.History
	scripts scriptWatch
	// tickAt is when the newest frame's tick was due.
	tickAt time.Duration

	downKbps  int
	lap       func(stage string)
	decoder   wire.Decoder
	malformed uint64
	// modeMessages is reused on each tick.
	modeMessages []mode.Message
}

// parts are the owners of a match's state.
type parts struct {
	roster      *roster.Roster
	journal     *journal.Journal
	admission   *admission.Controller
	downloads   *downloads.Server
	inputs      *inputs.Buffers
	bots        *bots.Filler
	referee     *referee.Referee
	replication *replication.Replicator
	messaging   *messaging.Hub
	moderation  *moderation.Moderator
	aimReview   *aimreview.Reviewer
	// voice is nil on a server that has none.
	voice *voice.Router
}

// New returns a match with no one in it.
func New(config Config, out transport.Sender) (*Session, error) {
	config.DownKbps = cmp.Or(config.DownKbps, budget.MaxKbps)
	if config.Lap == nil {
		config.Lap = func(string) {}
	}
	if config.Report == nil {
		config.Report = func(scripted.Report) {}
	}
	if err := config.checkLimits(); err != nil {
		return nil, err
	}
	s := &Session{downKbps: config.DownKbps, lap: config.Lap, decoder: wire.FromClient()}
	s.scripts = scriptWatch{report: config.Report, clock: config.Clock}
	s.roster = roster.New(config.MaxPlayers, out)
	var err error
	s.downloads, err = downloads.New(s.roster, config.Blobs, config.DownloadMbps)
	err = errors.Join(err, config.Manifest.Validate(), wire.CheckPassword(config.Password), downloads.CheckMbps(config.DownloadMbps))
	if err != nil {
		return nil, err
	}
	s.journal = journal.New(config.Recorder)
	s.admission = admission.New(admission.Config{
		Roster: s.roster, Log: config.Log, Game: config.Game, Password: config.Password, ServerKey: config.ServerKey, Tickets: config.Tickets,
		Admit: s.refuseName(config.Admit), Manifest: config.Manifest, Secret: config.Secret, EnterAtOnce: config.EnterAtOnce,
		Banned: s.refuseBanned(config.Banned), Reserved: config.Reserved, Settings: config.Admission, Evidence: config.Evidence,
	})
	s.inputs = inputs.New(s.roster)
	s.bots = bots.New(s.roster, config.FillBots, config.BotSkill)
	s.messaging = messaging.New(messaging.Config{
		Roster: s.roster, Journal: s.journal, Log: config.Log, Mail: config.Mail, FilterChat: s.filterChat, FilterPlayerMessage: s.filterPlayerMessage,
		Screen: s.screen, ReportChat: s.reportChat,
	})
	s.referee = referee.New(referee.Config{
		Roster: s.roster, History: &s.history, Post: s.messaging, Journal: s.journal, Log: config.Log,
		Finished: config.Finished, PlayerResults: config.Tickets != admission.IgnoreTickets,
	})
	s.replication = replication.New(replication.Config{Roster: s.roster, History: &s.history, Inputs: s.inputs, Workers: config.Workers})
	s.aimReview = aimreview.New(aimreview.Config{
		Roster: s.roster, History: &s.history, Knows: s.replication.Knows, Evidence: config.Evidence, Checks: config.AimChecks,
	})
	s.voice = s.newVoiceRouter(&config)
	s.moderation = s.newModerator(&config)
	s.lifecycle = lifecycle{parts: s.parts, history: &s.history, log: config.Log, evidence: config.Evidence}
	s.begin(config.Arena, config.FirstTick)
	return s, nil
}

// begin starts a match in every part. The first tick also names the match in messages.
func (s *Session) begin(a *Arena, first sim.Tick) {
	s.world = a.world
	s.history.Reset(a.world.NewFrame(first))
	sim.Internal.OnSystem(a.world, s.lap)
	s.scripts.begin(a)

	s.roster.ClearSlots()
	s.downloads.Begin(first, a.mapStream, a.scriptsStream)
	s.inputs.Begin(a.world.Declaration(), a.seeds.inputs)
	s.bots.Begin(a.world, a.seeds.bots, a.Navigation)
	s.referee.Begin(a.setup)
	s.replication.Begin(a.world, a.seeds.sounds)
	s.messaging.Begin()
	s.moderation.Begin(a.world)
	s.beginVoice()
	s.aimReview.Begin(a.world)
	s.journal.Begin(a.world, s.history.Newest(), journal.Match{
		Mode: s.State().Mode, Seed: a.seeds.inputs, Teams: a.setup.Teams(), Scoring: a.setup.Scoring(), Scripts: a.clientFiles(),
	})
	welcome := a.welcome
	welcome.Match = first
	s.admission.Begin(welcome)
}

// Change starts another match. Everyone stays connected, and loads its map. They keep their teams, unless it has
// another number of those.
func (s *Session) Change(a *Arena) {
	s.referee.ForgetPlaces()
	s.change(a)
}

// Reload is Change to a match on the same map, which the living players start where they stand.
func (s *Session) Reload(a *Arena) {
	s.referee.KeepPlaces()
	s.change(a)
}

func (s *Session) change(a *Arena) {
	s.lifecycle.abandonDepartures()
	s.referee.ReportUnfinished()
	s.journal.End()
	s.replication.FlushEvents()
	s.messaging.Flush()
	s.begin(a, s.history.Newest().Tick+1)
}

// Stop disconnects every client.
func (s *Session) Stop() {
	s.referee.ReportUnfinished()
	s.messaging.Flush()
	s.journal.End()
	s.lifecycle.dismissEveryone(schema.ReasonShuttingDown, "the server is shutting down")
}

// Close stops the worker goroutines.
func (s *Session) Close() { s.replication.Close() }
