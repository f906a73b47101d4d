//go:build cgo

package session_test

import (
	"bytes"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/server/internal/match/roster"
	"github.com/salient-net/salient/server/internal/match/session"
	"github.com/salient-net/salient/server/mode"
)

// These tests cover what is in progress when the map changes.

func (m *match) playAgain(p *player) {
	m.t.Helper()
	entered := p.count(client.Entered)
	m.change(m.world.Level(), mode.Kind{})
	m.until("the next match has begun", 5*time.Second, func() bool { return p.count(client.Entered) > entered })
}

func TestWhatIsSaidBetweenTwoMatchesArrivesInTheNext(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 20)})
	p, other := m.join(delayed), m.join(delayed)
	check(t, p.Chat("gg"))
	m.change(field(t, 30), mode.Kind{})
	check(t, m.server.Say(roster.Everyone(), "restart soon"))
	m.run(2 * time.Second)
	for _, who := range []*player{p, other} {
		if got := who.Messages(); len(got) != 2 || got[0].Text != "restart soon" || got[1].Text != "gg" {
			t.Errorf("got %+v", got)
		}
	}
}

func TestAMapChangeAndTheEndOfASessionLeaveEveryTrigger(t *testing.T) {
	all := level.Trigger{Name: "all", Block: level.Block{Half: geom.V(50, 50, 50)}}
	m := newMatch(t, setup{level: furnished(t, 20, level.Fixtures{Triggers: []level.Trigger{all}})})
	p := m.join(delayed)
	m.run(time.Second)
	m.playAgain(p)
	m.run(time.Second)
	if entered, left := p.count(client.TriggerEntered), p.count(client.TriggerLeft); entered != 2 || left != 1 {
		t.Errorf("entered %d times, and left %d", entered, left)
	}
	p.Leave()
	if events := p.Events(); len(events) != 2 || events[0].Kind != client.TriggerLeft || events[1].Kind != client.Ended {
		t.Errorf("the end gave %+v", events)
	}
}

func TestALateSnapshotOfTheLastMatchIsIgnored(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 20)})
	var late []byte
	m.outbound = func(_ transport.Peer, message wire.Message) bool {
		if _, ok := message.(*wire.Snapshot); ok && late == nil {
			_, late = new(wire.Encoder).Encode(message)
		}
		return true
	}
	p := m.join(delayed)
	m.playAgain(p)
	m.host.Send(m.peers[0], transport.Unreliable, late)
	m.run(200 * ms)
	if p.State() != client.Playing || p.Stats().Malformed != 0 {
		t.Errorf("%d malformed, and the ending %v", p.Stats().Malformed, p.Ending())
	}
}

func TestLateInputsOfTheLastMatchAreNotRun(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 20)})
	p := m.join(delayed)
	last := m.frame().Tick
	m.playAgain(p)
	channel, data := new(wire.Encoder).Encode(&wire.Inputs{
		Tick: m.frame().Tick + 3, Ack: last, HasAck: true, Inputs: slices.Repeat([]sim.Input{{Buttons: sim.Fire}}, 3),
	})
	m.server.Handle(m.now, transport.Event{Kind: transport.Received, Peer: m.peers[0], Channel: channel, Data: data})
	m.run(200 * ms)
	if m.frame().Player(p.ID()).Shots != 0 {
		t.Error("the player fired")
	}
}

func TestAPlayerWhoGoesBetweenTwoMatchesIsLoggedAsLeaving(t *testing.T) {
	var log bytes.Buffer
	m := newMatch(t, setup{level: field(t, 20), configure: func(c *session.Config) { c.Log = slog.New(slog.NewTextHandler(&log, nil)) }})
	p := m.join(delayed)
	m.change(field(t, 30), mode.Kind{})
	p.Leave()
	m.run(time.Second)
	if joined, left := strings.Count(log.String(), "player joined"), strings.Count(log.String(), "player left"); joined != 1 || left != 1 {
		t.Errorf("joined %d times and left %d:\n%s", joined, left, &log)
	}
}
