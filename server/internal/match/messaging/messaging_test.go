package messaging

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/matchtest"
	"github.com/salient-net/salient/server/internal/match/roster"
)

type scene struct {
	*matchtest.Fixture
	hub *Hub
}

func newScene(t *testing.T, mail func(Post, []Message)) scene {
	f := matchtest.New(t)
	return scene{f, New(Config{Roster: f.Roster, Journal: f.Journal, Log: f.Log, Mail: mail})}
}

func (s scene) join(team sim.Team) *roster.Client {
	c := s.Player(team)
	s.hub.Connect(c)
	s.hub.Enter(c)
	return c
}

// heard returns the data of every message that is queued for a client.
func (s scene) heard(c *roster.Client) string {
	s.hub.Flush()
	var all []string
	for _, batch := range matchtest.Take[*wire.Notes](s.Fixture, c) {
		for _, note := range batch.Notes {
			all = append(all, string(note.Data))
		}
	}
	return strings.Join(all, " ")
}

func chat(kind schema.NoteKind, text string) *wire.Note {
	return &wire.Note{Kind: kind, Data: []byte(text)}
}

func TestChatReachesItsAudienceUnlessTheGameWithholdsIt(t *testing.T) {
	s := newScene(t, func(_ Post, received []Message) {
		for i := range received {
			received[i].Withhold = received[i].Text == "rude"
		}
	})
	speaker := s.join(sim.TeamA)
	mate := s.join(sim.TeamA)
	enemy := s.join(sim.TeamB)
	for _, note := range []*wire.Note{chat(schema.NoteKindChat, "all"), chat(schema.NoteKindTeamChat, "team"), chat(schema.NoteKindChat, "rude")} {
		matchtest.Check(t, s.hub.Receive(speaker, note))
		s.hub.Deliver(0)
	}
	if a, b := s.heard(mate), s.heard(enemy); a != "all team" || b != "all" {
		t.Errorf("the teammate heard %q and the enemy %q", a, b)
	}
	s.Step()
	if len(s.Entries) != 1 || string(s.Entries[0].Data) != "all" {
		t.Errorf("the journal has %+v", s.Entries)
	}
}

func TestMessagesWaitForTheirRateAndAFloodIsAnError(t *testing.T) {
	s := newScene(t, nil)
	c, quota := s.join(sim.TeamA), wire.GameQuota()
	note := &wire.Note{Kind: schema.NoteKindGame, Name: "ping"}
	for range quota.Window {
		matchtest.Check(t, s.hub.Receive(c, note))
	}
	if _, ok := errors.AsType[*FloodError](s.hub.Receive(c, note)); !ok {
		t.Error("one more than the window was no flood")
	}
	if first, second := len(s.hub.Deliver(0)), len(s.hub.Deliver(time.Second/2)); first != quota.Burst || second != quota.PerSecond/2 || !s.hub.HasWaiting() {
		t.Errorf("%d came at once, and %d in half a second", first, second)
	}
	if err := s.hub.Receive(s.Connect(9), note); !errors.Is(err, ErrUnexpected) {
		t.Errorf("from one who is not in the match: %v", err)
	}
}

func TestNotesTakeOnlyTheirShareOfTheBudgetAndAFullBacklogIsAnError(t *testing.T) {
	s := newScene(t, nil)
	c := s.join(sim.TeamA)
	var err error
	for i := 0; err == nil && i < 1000; i++ {
		err = s.hub.Send(roster.Everyone(), "state", make([]byte, 100))
	}
	if backlog, ok := errors.AsType[*BacklogError](err); !ok || !slices.Equal(backlog.Players, []sim.ID{c.ID}) {
		t.Errorf("the error is %v", err)
	}
	credit := c.Budget.CreditBytes()
	s.hub.SendWaiting(c)
	if spent := credit - c.Budget.CreditBytes(); spent == 0 || spent > credit/budgetParts {
		t.Errorf("notes took %d bytes of %d", spent, credit)
	}
}

func TestALatecomerGetsTheLatestOfEachPublishedNameOfThisMatch(t *testing.T) {
	s := newScene(t, nil)
	for _, p := range [][2]string{{"a", "old"}, {"b", "other"}, {"a", "new"}} {
		matchtest.Check(t, s.hub.Publish(p[0], []byte(p[1])))
	}
	if got := s.heard(s.join(sim.TeamA)); got != "new other" {
		t.Errorf("a latecomer got %q", got)
	}
	s.hub.Begin()
	if got := s.heard(s.join(sim.TeamA)); got != "" {
		t.Errorf("the next match has %q", got)
	}
}

func TestOnlyTextWaitsForAClientBetweenTwoMatches(t *testing.T) {
	s := newScene(t, nil)
	c := s.join(sim.TeamA)
	c.Stage = roster.Loading
	matchtest.Check(t, s.hub.Send(roster.Everyone(), "game", []byte("data")))
	matchtest.Check(t, s.hub.Say(roster.Everyone(), "text"))
	if got := s.heard(c); got != "text" {
		t.Errorf("it got %q", got)
	}
}

func TestThoseWhoHaveGoneLeaveOnlySoManyMessagesWaiting(t *testing.T) {
	s := newScene(t, nil)
	stayer := s.join(sim.TeamA)
	s.hub.addLane(&lane{waiting: []Message{{From: stayer.ID}}})
	for i := range maxLanes {
		s.hub.addLane(&lane{waiting: []Message{{From: sim.NewID(1, 1), Text: fmt.Sprint(i)}}})
	}
	if lanes := s.hub.inbox.lanes; len(lanes) != maxLanes || lanes[0].waiting[0].From != stayer.ID || lanes[1].waiting[0].Text != "1" {
		t.Errorf("%d lanes wait, and the first two have %v and %v", len(lanes), lanes[0].waiting, lanes[1].waiting)
	}
}
