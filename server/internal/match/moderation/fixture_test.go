package moderation

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/match/matchtest"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// A scene is a moderator with a simulation that has friendly fire, and a host that records what it is asked.
type scene struct {
	*matchtest.Fixture
	*Moderator
	t      testing.TB
	roster *roster.Roster
	now    time.Duration
	state  match.State
	inputs []sim.Input

	mutes  map[string]string
	admins []string
	maps   []string
	chosen string

	said     map[*roster.Client][]string
	sent     map[*roster.Client][]string
	evidence []evidence.Event
	bans     []Ban
	// kicked has the reason for each name.
	kicked map[string]string
}

func newScene(t testing.TB, change func(*Settings)) *scene { return newSceneOf(t, nil, change) }

func newSceneOf(t testing.TB, g *game.Game, change func(*Settings)) *scene {
	t.Helper()
	f := matchtest.New(t)
	s := &scene{
		Fixture: f, t: t, roster: f.Roster, state: match.State{Phase: match.Playing}, inputs: make([]sim.Input, matchtest.Slots),
		mutes: map[string]string{}, maps: []string{"valley", "depot", "valley_night"},
		said: map[*roster.Client][]string{}, sent: map[*roster.Client][]string{}, kicked: map[string]string{},
	}
	r := rules.Default()
	r.Match.FriendlyFire = true
	var err error
	f.World, err = g.NewWorld(f.World.Level(), r, 1)
	matchtest.Check(t, err)
	f.History.Reset(f.World.NewFrame(0))
	f.Roster.SetTeams(2)
	s.Moderator = New(Config{
		Roster: f.Roster, History: f.History, Post: s, Log: f.Log,
		State: func() *match.State { return &s.state }, OpenSlots: func() int { return matchtest.Slots },
		Evidence: func(e evidence.Event) { s.evidence = append(s.evidence, e) },
		Host: Host{
			FindMute: func(identity string) (string, bool) { return s.mutes[identity], s.mutes[identity] != "" },
			Ban:      func(b Ban) { s.bans = append(s.bans, b) },
			IsAdmin:  func(identity string) bool { return slices.Contains(s.admins, identity) },
			Maps:     func() []string { return slices.Clone(s.maps) },
			ChooseMap: func(name string) bool {
				s.chosen = name
				return true
			},
		},
	})
	settings := DefaultSettings()
	if change != nil {
		change(&settings)
	}
	matchtest.Check(t, settings.Check())
	s.Apply(settings, nil)
	s.Begin(f.World)
	return s
}

func (s *scene) Say(to roster.Audience, text string) error {
	for _, c := range s.roster.Connected() {
		if c.IsIn(to) {
			s.said[c] = append(s.said[c], text)
		}
	}
	return nil
}

func (s *scene) Send(to roster.Audience, name string, data []byte) error {
	for _, c := range s.roster.Connected() {
		if c.IsIn(to) {
			s.sent[c] = append(s.sent[c], name+" "+string(data))
		}
	}
	return nil
}

// join adds a living player, whose identity follows from their name.
func (s *scene) join(name string, team sim.Team) *roster.Client {
	c := s.Player(team)
	c.Name = name
	c.LastingID = "account:" + name
	s.Seat(c)
	s.Enter(s.now, c)
	s.Step(sim.Command{Kind: sim.Join, Player: c.ID, Team: c.Team})
	s.spawn(c)
	return c
}

func (s *scene) spawn(c *roster.Client) { s.Step(sim.Command{Kind: sim.Spawn, Player: c.ID}) }

// team joins some players, each named by one letter.
func (s *scene) team(team sim.Team, letters string) (all []*roster.Client) {
	for _, letter := range letters {
		all = append(all, s.join(string(letter), team))
	}
	return all
}

func (s *scene) leave(c *roster.Client) {
	s.roster.Disconnect(c)
	s.roster.Leave(c)
	s.Step(sim.Command{Kind: sim.Leave, Player: c.ID})
}

func (s *scene) tick(events ...sim.Event) {
	s.Tick(s.now, s.inputs, events)
	for _, kick := range s.TakeKicks() {
		s.kicked[kick.Client.Name] = kick.Reason
		s.leave(kick.Client)
	}
}

// run passes time, in which the simulation stands still.
func (s *scene) run(d time.Duration) {
	for end := s.now + d; s.now < end; {
		s.now += time.Second / 4
		s.tick()
	}
}

// say has a player write a line, and returns what they are told for it.
func (s *scene) say(c *roster.Client, format string, values ...any) string {
	s.said[c] = nil
	s.ScreenChat(Line{From: c, Channel: "all", Text: fmt.Sprintf(format, values...)})
	s.tick()
	return s.heard(c)
}

// heard returns what a player has been told since the last call.
func (s *scene) heard(c *roster.Client) string {
	defer delete(s.said, c)
	return strings.Join(s.said[c], "\n")
}

// vote returns the last that a player was sent of any vote.
func (s *scene) vote(c *roster.Client) (v match.Vote) {
	for _, message := range slices.Backward(s.sent[c]) {
		if data, ok := strings.CutPrefix(message, match.VoteMessage+" "); ok {
			matchtest.Check(s.t, json.Unmarshal([]byte(data), &v))
			break
		}
	}
	return v
}

// actions returns those of the evidence of a kind.
func (s *scene) actions(kind evidence.Kind) string {
	var all []string
	for _, e := range s.evidence {
		if e.Kind == kind {
			all = append(all, e.Action)
		}
	}
	return strings.Join(all, " ")
}

func (s *scene) want(got, part string) {
	s.t.Helper()
	if !strings.Contains(got, part) || part == "" && got != "" {
		s.t.Errorf("got %q, want %q", got, part)
	}
}
