package bots_test

import (
	"log/slog"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/nav/navcache"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/journal"
	"github.com/salient-net/salient/server/internal/match/scriptmode"
	"github.com/salient-net/salient/server/internal/match/session"
	"github.com/salient-net/salient/server/mode"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var levels = map[string]*level.Level{}

func open(t testing.TB, name string) *level.Level {
	if levels[name] == nil {
		l, err := maps.Open(name, rules.Default())
		check(t, err)
		levels[name] = l
	}
	return levels[name]
}

// demoLibrary is the mechanics of the demo's Warfare.
var demoLibrary = []string{"vault", "stamina", "bleeding", "downed", "suppression", "ping"}

type setup struct {
	level *level.Level
	// mode is a built-in one, or the name of a script.
	mode    string
	library []string
	scripts []script.File
	bots    int
	skill   bot.Skill
	seed    uint64
	// meshTicks is how long the navigation mesh takes to load.
	meshTicks int
	// settings may change those of a match with no warm-up and no end.
	settings func(*mode.Settings)
}

// A server is a session in virtual time, with its own bots and one client who does nothing.
type server struct {
	*session.Session
	world *sim.World
	ticks int
	// human is the client's player.
	human sim.ID
	// onTick, if set, sees every frame.
	onTick func(f *sim.Frame, events []sim.Event)

	encoder wire.Encoder
	welcome wire.Welcome
	// inputs is the client's next message.
	inputs wire.Inputs
}

func newServer(t testing.TB, c setup) *server {
	files, err := library.With(c.scripts, append(library.ForLevel(c.level), c.library...)...)
	check(t, err)
	scripts, err := scripted.Compile(nil, files)
	check(t, err)
	kinds, err := scriptmode.Kinds(scripts, scriptmode.Options{Report: func(r scripted.Report) { t.Error(r) }})
	check(t, err)
	kinds = append(kinds, mode.Builtin()...)
	s := &server{inputs: wire.Inputs{Inputs: make([]sim.Input, 1)}}
	s.world, err = scripts.Game.NewWorld(c.level, rules.Default(), 1)
	check(t, err)
	settings := mode.DefaultSettings()
	settings.WarmupS = 0
	settings.LengthS = 0
	settings.ScoreLimit = 0
	if c.settings != nil {
		c.settings(&settings)
	}
	arena, err := session.NewArena(s.world, c.seed, kinds[slices.IndexFunc(kinds, func(k mode.Kind) bool { return k.Name == c.mode })], settings)
	check(t, err)
	check(t, arena.SetScripts(scripts))
	mesh, err := navcache.Load(t.Context(), s.world)
	check(t, err)
	arena.SetNavigation(func() *nav.Mesh {
		if s.ticks < c.meshTicks {
			return nil
		}
		return mesh
	})
	s.Session, err = session.New(session.Config{
		Arena: arena, MaxPlayers: c.bots + 1, FillBots: c.bots + 1, BotSkill: c.skill, Log: slog.New(slog.DiscardHandler), Recorder: s,
	}, s)
	check(t, err)
	t.Cleanup(s.Close)
	s.Handle(0, transport.Event{Kind: transport.Connected, Peer: 1})
	s.say(&wire.Hello{Protocol: wire.Protocol, Simulation: sim.Version, Game: wire.IdentifyGame(nil), Name: "human"})
	s.say(&wire.Ready{MapHash: s.welcome.MapHash, Match: s.welcome.Match})
	s.human = sim.NewID(0, 1)
	return s
}

func (s *server) say(m wire.Message) {
	channel, data := s.encoder.Encode(m)
	s.Handle(sim.Duration(int64(s.ticks)), transport.Event{Kind: transport.Received, Peer: 1, Channel: channel, Data: data})
}

// play runs some ticks, or until the match has ended.
func (s *server) play(ticks int) {
	for end := s.ticks + ticks; s.ticks < end && !s.Over(); {
		s.inputs.Tick = s.History().Newest().Tick + 1
		s.say(&s.inputs)
		s.ticks++
		s.Session.Tick(sim.Duration(int64(s.ticks)))
	}
}

func (s *server) Send(_ transport.Peer, channel transport.Channel, data []byte) {
	switch schema.Kind(data[0]) {
	case schema.KindSnapshot:
		s.inputs.Ack = s.History().Newest().Tick
		s.inputs.HasAck = true
	case schema.KindWelcome:
		if m, err := wire.FromServer().Decode(channel, data); err == nil {
			s.welcome = *m.(*wire.Welcome)
		}
	default:
	}
}

func (s *server) Disconnect(transport.Peer) {}

func (s *server) Begin(*sim.World, *sim.Frame, journal.Match) {}

func (s *server) Tick(after *sim.Frame, _ []sim.Input, _ []sim.Command, events []sim.Event, _ []journal.Entry) {
	if s.onTick != nil {
		s.onTick(after, events)
	}
}

func (s *server) End() {}
