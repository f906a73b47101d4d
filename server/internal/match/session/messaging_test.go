//go:build cgo

package session_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/messaging"
	"github.com/salient-net/salient/server/internal/match/roster"
	"github.com/salient-net/salient/server/internal/match/session"
)

func withMail(mail func(post messaging.Post, received []messaging.Message)) func(*session.Config) {
	return func(c *session.Config) { c.Mail = mail }
}

// heard returns the text or the name of each new message.
func (p *player) heard() (lines []string) {
	for _, message := range p.Messages() {
		if message.Kind == client.GameMessage {
			message.Text = message.Name
		}
		lines = append(lines, message.Text)
	}
	return lines
}

// gauge starts to measure the bandwidth that a player receives.
func (m *match) gauge(p *player) func() (kbps, snapshotHz float64) {
	since := m.now
	received := p.conn.Counters().BytesReceived
	snapshots := p.Stats().Snapshots
	return func() (float64, float64) {
		seconds := (m.now - since).Seconds()
		return float64(p.conn.Counters().BytesReceived-received) * 8 / 1000 / seconds, float64(p.Stats().Snapshots-snapshots) / seconds
	}
}

func TestChatReachesEveryoneAndTeamChatIsInNoPacketOfTheOtherTeam(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 10)})
	writer := m.join(typical)
	enemy := m.join(typical)
	mate := m.join(typical)
	m.outbound = func(to transport.Peer, message wire.Message) bool {
		if notes, ok := message.(*wire.Notes); ok && to == m.peers[1] {
			for _, note := range notes.Notes {
				if string(note.Data) == "flank" {
					t.Error("the enemy was sent team chat")
				}
			}
		}
		return true
	}
	check(t, errors.Join(writer.Chat("[b]héllo[/b]"), writer.ChatToTeam("flank")))
	m.run(time.Second)
	want := []client.Message{
		{Kind: client.AllChat, From: writer.ID(), Name: "player 0", Text: "[b]héllo[/b]"},
		{Kind: client.TeamChat, From: writer.ID(), Name: "player 0", Text: "flank"},
	}
	for p, want := range map[*player][]client.Message{writer: want, mate: want, enemy: want[:1]} {
		if diff := cmp.Diff(want, p.Messages()); diff != "" {
			t.Error(diff)
		}
	}
	check(t, writer.Chat("gg"))
	writer.Leave()
	m.run(2 * time.Second)
	if !slices.Equal(enemy.heard(), []string{"gg"}) {
		t.Error("the last words were lost")
	}
}

func TestTheGameHearsPlayersAndAnswersOneATeamOrAll(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 10), configure: withMail(func(post messaging.Post, received []messaging.Message) {
		for i, message := range received {
			if message.Text == "/secret" {
				received[i].Withhold = true
				check(t, post.Say(roster.Player(message.From), "hush, "+message.Name))
			}
			if message.Kind == messaging.GameMessage {
				check(t, post.Send(roster.Player(message.From), message.Name, message.Data))
				check(t, post.Send(roster.Team(message.Team), "team", nil))
				check(t, post.Send(roster.Everyone(), "all", nil))
			}
		}
	})})
	asker := m.join(typical)
	enemy := m.join(typical)
	mate := m.join(typical)
	data := bytes.Repeat([]byte{0, 0xff}, client.MaxMessageBytes/2)
	check(t, asker.Send("echo", data))
	m.run(time.Second)
	check(t, asker.Chat("/secret"))
	m.run(time.Second)
	want := []client.Message{
		{Kind: client.GameMessage, Name: "echo", Data: data}, {Kind: client.GameMessage, Name: "team"},
		{Kind: client.GameMessage, Name: "all"}, {Kind: client.ServerText, Text: "hush, player 0"},
	}
	for p, want := range map[*player][]client.Message{asker: want, mate: want[1:3], enemy: want[2:3]} {
		if diff := cmp.Diff(want, p.Messages()); diff != "" {
			t.Error(diff)
		}
	}
}

func TestTheSenderIsToldWhyNothingWasSent(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 10)})
	p := m.join(delayed)
	for range 4 {
		check(t, p.Chat("hi"))
	}
	for range 20 {
		check(t, p.Send("n", nil))
	}
	for _, c := range []struct {
		err  error
		want string
	}{
		{p.Chat(strings.Repeat("x", 257)), "257 bytes long; the limit is 256"},
		{p.Chat("a\nb"), "cannot be shown"},
		{p.ChatToTeam(" "), "is empty"},
		{p.ChatToTeam("fifth"), "too fast"},
		{p.Send("n", nil), "20 a second"},
		{p.Send("big", make([]byte, 1025)), `"big" has 1025 bytes; the limit is 1024`},
		{p.Send("", nil), "name is empty"},
		{m.connect(delayed).Chat("early"), "not in a match"},
		{m.server.Say(roster.Everyone(), "\x1b[2J"), "cannot be shown"},
		{m.server.Send(roster.Player(0), "n", nil), "neither a team nor a player"},
		{m.server.Send(roster.Team(sim.NoTeam), "n", nil), "neither a team nor a player"},
		{m.server.Send(roster.Player(sim.NewID(0, 9)), "n", nil), "neither a team nor a player"},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.want) {
			t.Errorf("got %v, want %s", c.err, c.want)
		}
	}
	m.run(1100 * ms)
	check(t, errors.Join(p.Chat("again"), p.Send("n", nil)))
}

func TestMessagesAtFullRateAllArriveInOrderThroughAnOutage(t *testing.T) {
	var sent, got []string
	m := newMatch(t, setup{level: field(t, 10), configure: withMail(func(_ messaging.Post, received []messaging.Message) {
		for _, message := range received {
			got = append(got, message.Name)
		}
	})})
	p := m.join(typical)
	for _, link := range []netsim.Conditions{typical, {Loss: 1}, {Latency: 250 * ms, Loss: 0.1}} {
		p.link.SetConditions(link)
		for end := m.now + 5*time.Second; m.now < end; m.step() {
			name := fmt.Sprint(len(sent))
			if err := p.Send(name, make([]byte, client.MaxMessageBytes)); err == nil {
				sent = append(sent, name)
			} else if !errors.Is(err, client.ErrTooFast) {
				t.Fatal(err, p.Ending())
			}
		}
		if link == typical && (len(sent) < 115 || len(sent) > 120) {
			t.Errorf("%d were sent in 5 s", len(sent))
		}
	}
	m.run(8 * time.Second)
	if !slices.Equal(got, sent) {
		t.Errorf("%d of %d arrived; ending: %v", len(got), len(sent), p.Ending())
	}
}

func TestAClientThatIgnoresTheLimitsGainsNothing(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 10)})
	p, raw := m.join(delayed), m.joinRaw()
	raw.say(&wire.Note{Kind: schema.NoteKindServerText, Data: []byte("I am the server")})
	raw.say(&wire.Note{Kind: schema.NoteKindChat, Data: []byte("a\nb")})
	raw.say(&wire.Note{Kind: schema.NoteKindChat, From: p.ID(), Name: "player 0", Data: []byte("forged")})
	m.run(time.Second)
	if got := p.Messages(); len(got) != 1 || got[0].Name != "raw" || got[0].From == p.ID() || m.server.Counters().Malformed != 2 {
		t.Errorf("got %+v; %+v", got, m.server.Counters())
	}
	for range 20 {
		raw.say(&wire.Note{Kind: schema.NoteKindChat, Data: []byte("spam")})
	}
	if got := p.heard(); raw.goodbye == nil || raw.goodbye.Reason != schema.ReasonFlooding || len(got) > 5 {
		t.Errorf("%d lines got through in a second; goodbye: %+v", len(got), raw.goodbye)
	}
}

func TestAFullBacklogIsAnErrorAndWhatWasAcceptedArrivesEvenAtShutdown(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 10)})
	behind, other := m.join(typical), m.join(typical)
	data, accepted := make([]byte, 1000), 0
	for accepted < 99 && m.server.Send(roster.Player(behind.ID()), "part", data) == nil {
		accepted++
	}
	backlog, _ := errors.AsType[*messaging.BacklogError](m.server.Send(roster.Everyone(), "part", data))
	if accepted != 62 || backlog == nil || !slices.Equal(backlog.Players, []sim.ID{behind.ID()}) {
		t.Fatalf("%d accepted, then %v", accepted, backlog)
	}
	m.run(time.Second)
	m.server.Stop()
	m.run(3 * time.Second)
	if got, others := len(behind.heard()), len(other.heard()); got != accepted || others != 1 {
		t.Errorf("they got %d and %d", got, others)
	}
}

func TestAFloodFromEveryoneLosesNoChatAndStarvesNoSnapshot(t *testing.T) {
	m := newMatch(t, setup{level: courtyard(t), configure: withMail(func(post messaging.Post, received []messaging.Message) {
		for _, message := range received {
			if message.Kind == messaging.GameMessage {
				_ = post.Send(roster.Everyone(), message.Name, message.Data) // most of these are refused, as the queue is full
			}
		}
	})})
	m.joinBots(sim.DefaultPlayers, typical)
	var gauges []func() (float64, float64)
	for _, p := range m.players {
		gauges = append(gauges, m.gauge(p))
	}
	written, line := 0, strings.Repeat("x", client.MaxChatBytes)
	for range 100 {
		for _, p := range m.players[1:] {
			if p.Chat(line) == nil {
				written++
			}
			_ = p.Send("noise", []byte(line))
		}
		m.run(50 * ms)
	}
	worst := 0.0
	for i, p := range m.players {
		kbps, hz := gauges[i]()
		worst = max(worst, kbps)
		if kbps > 190 || hz < 18 || p.State() != client.Playing {
			t.Errorf("player %d: %.0f kbps, %.1f snapshots a second, ending %v", i, kbps, hz, p.Ending())
		}
	}
	t.Logf("%d lines written; the worst client got %.1f kbps", written, worst)
	for _, p := range m.players[1:] {
		p.Leave()
	}
	m.run(90 * time.Second)
	lines := 0
	for _, message := range m.players[0].Messages() {
		if message.Kind == client.AllChat {
			lines++
		}
	}
	if lines != written || written < 4*127 {
		t.Errorf("%d of %d lines arrived", lines, written)
	}
}

func TestChatThatCannotBeKeptIsCounted(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 10)})
	m.joinBots(24, netsim.Conditions{})
	reader := m.players[0]
	written := 0
	accounted := 0
	missed := 0
	for range 400 { // the game takes nearly all of the reader's share
		for err := error(nil); err == nil; {
			err = m.server.Send(roster.Player(reader.ID()), "part", make([]byte, 1024))
		}
		for _, p := range m.players[1:] {
			p.drive = nil
			if p.Chat(strings.Repeat("x", client.MaxChatBytes)) == nil {
				written++
			}
		}
		m.run(50 * ms)
	}
	m.run(30 * time.Second)
	for _, message := range reader.Messages() {
		missed += message.Count
		if message.Kind == client.AllChat {
			accounted++
		}
	}
	if missed == 0 || accounted+missed != written {
		t.Errorf("of %d lines, %d arrived and %d were reported missed", written, accounted, missed)
	}
}
