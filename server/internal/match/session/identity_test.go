//go:build cgo

package session_test

import (
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/server/internal/match/admission"
	"github.com/salient-net/salient/server/internal/match/session"
	"github.com/salient-net/salient/server/mode"
)

func TestAKeyIsOnePlayerWhoseScoreLastsTheMatch(t *testing.T) {
	var seen string
	m := newMatch(t, setup{level: field(t, 500), settings: mode.DefaultSettings(), mode: scripted(func(m *mode.Match) {
		if len(m.Players) > 0 {
			seen = m.Players[len(m.Players)-1].Identity
		}
	})})
	identity := client.Key{1}.Identity()
	other, first := m.join(typical), m.join(typical, keyed(1))
	m.run(15 * time.Second)
	m.fall(first)
	if seen != identity || first.Identity() != identity || other.Identity() == "" || other.Identity() == identity {
		t.Fatalf("the mode saw %q; the players are %q and %q", seen, other.Identity(), first.Identity())
	}

	second := m.join(typical, keyed(1))
	m.requireStanding(second, sim.TeamB, 1)
	if ending := first.Ending(); ending == nil || ending.Reason != client.Replaced || len(m.server.Players()) != 2 {
		t.Fatalf("the older connection has the ending %v", ending)
	}
	second.Leave()
	m.run(70 * time.Second)
	m.requireStanding(m.join(typical, keyed(1)), sim.TeamB, 1)
}

func TestAKeysProofThatAStrangerWasGivenMakesThemNoOne(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 500)})
	var overheard wire.Hello
	m.inbound = func(_ transport.Event, message wire.Message) bool {
		if hello, ok := message.(*wire.Hello); ok {
			overheard = *hello
		}
		return true
	}
	p := m.join(delayed, keyed(1))
	thief := m.connectRaw()
	thief.say(new(overheard))
	m.run(time.Second)
	if thief.welcome.Identity == p.Identity() || p.State() != client.Playing {
		t.Errorf("the thief is %q; the player's ending: %v", thief.welcome.Identity, p.Ending())
	}
}

func TestANewPasswordKeepsOutOnlyNewcomersAndTheKicked(t *testing.T) {
	var serverKey [32]byte
	m := newMatch(t, setup{level: field(t, 500), maxPlayers: 3, configure: func(c *session.Config) {
		c.Password = "old"
		c.Admission.QueueLength = 1
		serverKey = c.ServerKey
	}})
	stays := m.join(typical, as("stays", "old"))
	drops := m.join(typical, as("drops", "old"), keyed(1))
	troll := m.join(typical, as("troll", "old"), keyed(2))
	waits := m.wait(as("waits", "old"))
	m.server.SetPassword(admission.HashPassword("new", serverKey))
	check(t, m.server.Kick(troll.ID(), "out"))
	m.awaitEntry(waits)
	m.refuses(client.BadPassword, "wrong", as("troll", "old"), keyed(2), returning(troll))
	m.refuses(client.BadPassword, "wrong", as("late", "old"))

	for range 2 {
		drops.frozen = true
		m.run(15 * time.Second)
		drops = m.join(typical, as("drops", "old"), keyed(1))
	}
	drops.Leave()
	m.run(61 * time.Second)
	m.refuses(client.BadPassword, "wrong", as("drops", "old"), keyed(1))
	m.join(typical, as("invited", "new"))
	if stays.State() != client.Playing {
		t.Error(stays.Ending())
	}
}
