//go:build cgo

package session_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/admission"
	"github.com/salient-net/salient/server/internal/match/roster"
	"github.com/salient-net/salient/server/internal/match/session"
)

func (d *direct) requireNames(want ...string) {
	d.t.Helper()
	d.tick()
	var got []string
	for _, member := range d.server.Roster() {
		got = append(got, member.Name)
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		d.t.Fatalf("the match has %+q, want %+q", got, want)
	}
}

func TestNoTwoNamesInAMatchLookAlike(t *testing.T) {
	d := newDirect(t, newStage(t, 10), nil)
	for _, name := range []string{"Ann", "Ann", "Ann ", "Ann\u00a0", "An\u200bn", "\u0410nn", "ann (2)", "Player", "Player"} {
		d.enter(1, wire.Hello{Name: name})
	}
	for _, name := range []string{"\u200b", "\u3164", "\u2800"} {
		if c := d.enter(1, wire.Hello{Name: name}); c.goodbye == nil || c.goodbye.Reason != schema.ReasonBadName {
			t.Errorf("%+q was told %+v", name, c.goodbye)
		}
	}
	d.requireNames("Ann", "Ann (2)", "Ann (3)", "Ann (4)", "Ann (5)", "\u0410nn (6)", "ann (2) (2)", "Player", "Player (2)")
}

func TestBotsAndPlayersKeepOutOfEachOthersNames(t *testing.T) {
	d := newDirect(t, newStage(t, 10), func(c *session.Config) { c.FillBots = 4 })
	d.enter(1, wire.Hello{Name: "Bot 2"})
	d.run(time.Second)
	d.requireNames("Bot 2", "Bot 2 (2)", "Bot 3", "Bot 4")
	d.enter(1, wire.Hello{Name: "B0t 3"})
	d.tick()
	if !slices.ContainsFunc(d.server.Roster(), func(m roster.Member) bool { return m.Name == "B0t 3 (2)" }) {
		t.Errorf("the match has %+v", d.server.Roster())
	}
}

func TestANameIsHeldForOneWhoIsLoadingOrHasLostTheirConnection(t *testing.T) {
	d := newDirect(t, newStage(t, 10), nil)
	comeBack := func(c *caller, name string) *caller {
		return d.enter(1, wire.Hello{Name: name, Rejoin: credential.ProveRejoin(c.welcome.RejoinKey, [32]byte{})})
	}
	first := d.call(1)
	first.say(&wire.Hello{Protocol: wire.Protocol, Simulation: sim.Version, Game: wire.IdentifyGame(nil), Name: "Ann"})
	second := d.enter(2, wire.Hello{Name: "Ann"})
	d.requireNames("Ann (2)")

	first.ready()
	d.server.Handle(d.now, transport.Event{Kind: transport.Disconnected, Peer: first.peer, Cause: transport.TimedOut})
	third := d.enter(3, wire.Hello{Name: "Ann"})
	first = comeBack(first, "Ann")
	d.requireNames("Ann", "Ann (2)", "Ann (3)")

	// One who returns keeps their number, unless they have chosen another name.
	first.hangUp()
	comeBack(second, "Ann")
	comeBack(third, "Bob")
	d.requireNames("Ann (2)", "Bob")

	// One who left on purpose holds no name.
	d.enter(4, wire.Hello{Name: "Ann"})
	comeBack(first, "Ann")
	d.requireNames("Ann", "Ann (2)", "Ann (3)", "Bob")
}

func TestAccountsAreNumberedTooAndNoGuestLooksLikeOne(t *testing.T) {
	m := lobbyMatch(t, admission.AllowTickets, setup{})
	first := m.join(delayed, holding(m.issue("ann")))
	name := first.Roster()[0].Name
	m.refuses(client.Dismissed, "signed in", as(strings.Replace(name, "n", "ｎ", 1), ""))
	second := m.join(delayed, holding(m.issue("ANN")))
	m.run(time.Second)
	if member, _ := first.Member(second.ID()); !strings.HasSuffix(member.Name, " (2)") {
		t.Errorf("%q and %q are in one match", name, member.Name)
	}
}

func TestThirtyTwoCharactersOfAnyScriptReachTheRosterAndTheChat(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 20)})
	reader := m.join(delayed)
	for _, character := range []string{"я", "语", "😀", "कि"} {
		name := strings.Repeat(character, 32)
		p := m.join(delayed, func(o *dial.Options) { o.Name = name })
		check(t, p.Chat("hello"))
		m.run(time.Second)
		member, _ := reader.Member(p.ID())
		if lines := reader.Messages(); member.Name != name || len(lines) != 1 || lines[0].Name != name {
			t.Errorf("%q became %q, and wrote %+v", name, member.Name, lines)
		}
	}
}
