//go:build cgo

package session_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	state "github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/mode"
)

// converse has slot 0 send one message to each audience, and a line to their squad. Slots 2 and 4 are their teammates,
// and only slot 2 is in their squad. It returns what each client got, and checks that its packets had no more.
func converse(t *testing.T, s setup) (got []string) {
	s.level = field(t, 20)
	m := newMatch(t, s)
	for range 5 {
		m.join(typical)
	}
	m.run(time.Second)
	sent := map[transport.Peer]int{}
	m.outbound = func(to transport.Peer, message wire.Message) bool {
		if notes, ok := message.(*wire.Notes); ok {
			for _, note := range notes.Notes {
				if note.From != 0 {
					sent[to]++
				}
			}
		}
		return true
	}
	sender := m.players[0]
	check(t, errors.Join(
		sender.SendToPlayers(state.ToTeam, "team", []byte("1")), sender.SendToPlayers(state.ToSquad, "squad", []byte("2")),
		sender.SendToPlayers(state.ToAll, "all", []byte("3")), sender.SendToPlayer(m.players[4].ID(), "mate", []byte("4")),
		sender.SendToPlayer(m.players[1].ID(), "enemy", []byte("5")),
	))
	m.run(500 * ms)
	check(t, sender.ChatToSquad("hi"))
	m.run(500 * ms)
	for i, p := range m.players {
		var words []string
		for _, message := range p.Messages() {
			switch {
			case message.From != sender.ID():
			case message.Kind == client.PlayerMessage:
				words = append(words, fmt.Sprintf("%s>%v:%s", message.Name, message.Audience, message.Data))
			case message.Kind == client.SquadChat:
				words = append(words, message.Text)
			}
		}
		if len(words) != sent[m.peers[i]] {
			t.Errorf("slot %d was sent %d notes, and has %q", i, sent[m.peers[i]], words)
		}
		got = append(got, strings.Join(words, " "))
	}
	return got
}

// squadsInJSON lists an enemy in the sender's squad too, as a list that is a moment old may.
const squadsInJSON = "[[[0,2,1],[4]],[[3]]]"

type courier struct{ filter func(*mode.PlayerMessage) }

func (courier) Tick(m *mode.Match) {
	if m.Frame.Age == 1 {
		m.Publish(state.SquadsMessage, []byte(squadsInJSON))
	}
}

func (c courier) FilterPlayerMessage(_ *mode.Match, message *mode.PlayerMessage) { c.filter(message) }

func (courier) FilterChat(_ *mode.Match, line *mode.Chat) {
	if line.ToSquad && line.ToTeam {
		line.Text += "!"
	}
}

func TestMessagesBetweenPlayersReachWhomTheModeAllows(t *testing.T) {
	const team, squad = "team>team:1", "squad>squad:2"
	inGo := func(filter func(*mode.PlayerMessage)) setup {
		return setup{mode: kindOf(courier{filter}), settings: brief()}
	}
	for name, c := range map[string]struct {
		setup setup
		want  []string
	}{
		"with no mode": {setup{}, []string{team + " " + squad + " hi", "", team, "", team + " mate>player:4"}},
		"with squads": {
			inGo(func(*mode.PlayerMessage) {}),
			[]string{team + " " + squad + " hi!", "", team + " " + squad + " hi!", "", team + " mate>player:4"},
		},
		"changed in Go": {
			inGo(func(message *mode.PlayerMessage) {
				message.Withhold = !message.Withhold
				message.Data = []byte("x")
				message.Recipients = append(slices.DeleteFunc(message.Recipients, func(id sim.ID) bool { return id.Slot() > 1 }), 77, sim.NewID(1, 1))
			}),
			[]string{"all>all:x hi!", "all>all:x enemy>player:x", "hi!", "", ""},
		},
		"decided by a script": {
			modeInScript(t,
				"func _on_match_started() -> void:",
				"\tpublish(&\"salient.squads\", \""+squadsInJSON+"\")",
				"func _on_player_message(player: SalientPlayer, message: StringName, text: String, audience: StringName, recipient: SalientPlayer, usual: bool) -> bool:",
				"\tif audience == &\"player\":",
				"\t\treturn recipient.team != player.team and not usual and get_message_data()[0] == 53",
				"\treturn recipient == null and usual and message == &\"squad\" and text == \"2\"",
			),
			[]string{squad + " hi", "enemy>player:5", squad + " hi", "", ""},
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := converse(t, c.setup); !slices.Equal(got, c.want) {
				t.Errorf("got  %q\nwant %q", got, c.want)
			}
		})
	}
}

func TestTheServerNamesTheSenderAndHoldsThemToTheirQuota(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 20)})
	mate, enemy := m.join(delayed), m.join(delayed)
	forger := m.joinRaw()
	forged := &wire.Note{Kind: schema.NoteKindToTeam, From: enemy.ID(), Name: state.StateMessage, Data: []byte(`{"mode":"forged"}`)}
	forger.say(forged)
	forger.run(300 * ms)
	got := mate.Messages()
	if len(got) != 1 || got[0].Kind != client.PlayerMessage || got[0].From != sim.NewID(2, 1) || mate.Match().Mode == "forged" {
		t.Errorf("the teammate got %+v", got)
	}
	for range 40 {
		forger.say(forged)
	}
	if forger.goodbye == nil || forger.goodbye.Reason != schema.ReasonFlooding || len(mate.Messages()) > 8+4*2 {
		t.Errorf("the goodbye is %+v", forger.goodbye)
	}
	for what, err := range map[string]error{
		"too much data": mate.SendToPlayers(state.ToTeam, "a", make([]byte, client.MaxPlayerMessageBytes+1)),
		"no name":       mate.SendToPlayers(state.ToTeam, "", nil),
		"no audience":   mate.SendToPlayers(state.ToPlayer, "a", nil),
		"no player":     mate.SendToPlayer(sim.NewID(9, 1), "a", nil),
	} {
		if err == nil {
			t.Errorf("a message with %s was sent", what)
		}
	}
}

func TestAFloodOfMessagesSlowsItsOwnTeamAndLosesNone(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 20)})
	for range 16 {
		m.join(delayed)
	}
	reader, enemy := m.players[0], m.players[1]
	gauge := m.gauge(reader)
	sent := 0
	for range 50 {
		for i := 0; i < len(m.players); i += 2 {
			if m.players[i].SendToPlayers(state.ToTeam, "flood", make([]byte, client.MaxPlayerMessageBytes)) == nil {
				sent++
			}
		}
		m.run(100 * ms)
	}
	check(t, enemy.SendToPlayers(state.ToTeam, "ping", nil))
	m.run(200 * ms)
	if kbps, hz := gauge(); kbps > 60 || hz < 19 || len(enemy.Messages()) != 1 {
		t.Errorf("%.0f kbps and %.0f snapshots a second, or the other team had to wait", kbps, hz)
	}
	m.run(25 * time.Second)
	if got := reader.Messages(); len(got) != sent || sent < 100 {
		t.Errorf("%d of %d came", len(got), sent)
	}
}
