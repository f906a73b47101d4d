package voice_test

import (
	"log/slog"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/server/internal/match/budget"
	"github.com/salient-net/salient/server/internal/match/matchtest"
	"github.com/salient-net/salient/server/internal/match/roster"
	"github.com/salient-net/salient/server/internal/match/voice"
	"github.com/salient-net/salient/server/internal/voice/exchange"
	"github.com/salient-net/salient/server/mode"
)

// A rig is a router with a full match of living players, in squads of six.
type rig struct {
	*voice.Router
	exchange *exchange.Exchange
	roster   *roster.Roster
	world    *sim.World
	squads   roster.Squads
	voice    mode.Voice
	// messages counts those to clients.
	messages int
	log      strings.Builder
}

func (r *rig) Send(transport.Peer, transport.Channel, []byte) { r.messages++ }
func (r *rig) Disconnect(transport.Peer)                      {}

func newRig(t testing.TB) *rig {
	f := matchtest.New(t)
	r := &rig{world: f.World, exchange: exchange.New(sim.DefaultPlayers)}
	r.roster = roster.New(sim.DefaultPlayers, r)
	r.Router = voice.New(voice.Config{
		Roster: r.roster, History: f.History, Exchange: r.exchange, Log: slog.New(slog.NewTextHandler(&r.log, nil)),
		Squads: func() *roster.Squads { return &r.squads }, Earshot: func(*roster.Client, []uint64) {},
	})
	r.Begin(f.World)
	var commands []sim.Command
	for slot := range sim.DefaultPlayers {
		c := r.enter(slot)
		r.squads.BySlot[slot] = roster.SquadPlace{Number: int32(1 + slot/12), Team: c.Team, Leader: slot%12 < 2}
		commands = append(commands, sim.Command{Kind: sim.Join, Player: c.ID, Team: c.Team}, sim.Command{Kind: sim.Spawn, Player: c.ID})
	}
	next, current := f.History.Push()
	f.World.Advance(next, current, make([]sim.Input, sim.DefaultPlayers), commands)
	r.tick(2 * sim.TickRate)
	return r
}

func (r *rig) enter(number int) *roster.Client {
	c := r.roster.Connect(transport.Peer(number+1), matchtest.Addr(number))
	c.Team = sim.TeamA + sim.Team(number%2)
	r.roster.Enter(c)
	return c
}

func (r *rig) tick(count int) {
	for range count {
		r.Tick(&r.voice, false)
	}
}

func TestRoutingAllocatesNothing(t *testing.T) {
	r := newRig(t)
	c := r.roster.Slots()[5]
	allocations := testing.AllocsPerRun(5, func() {
		c.Muted = !c.Muted
		r.squads.Revision++
		r.Begin(r.world)
		r.tick(sim.TickRate)
	})
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestRoutesArePublishedAtOnceOnAChangeAndOtherwiseFiveTimesASecond(t *testing.T) {
	r := newRig(t)
	r.exchange.Take()
	r.messages = 0
	published := 0
	for range sim.TickRate {
		r.tick(1)
		if r.exchange.Take() != nil {
			published++
		}
	}
	if published != 5 || r.messages != 0 {
		t.Errorf("a quiet second has %d routes and %d messages", published, r.messages)
	}
	for slot := range 3 {
		r.roster.Slots()[slot].Muted = true
		r.tick(1)
		if routes := r.exchange.Take(); routes == nil || routes.Members[slot].Talk != 0 || routes.Members[3].Talk != 0b1011 {
			t.Fatalf("the mute of slot %d is not published in its tick", slot)
		}
	}
}

func TestANewcomerInheritsNeitherTheTokenNorTheSquadOfTheirSeat(t *testing.T) {
	r := newRig(t)
	before := r.exchange.Take().Members[4]
	leaver := r.roster.Slots()[4]
	r.roster.Disconnect(leaver)
	r.roster.Leave(leaver)
	r.enter(1000)
	r.tick(sim.TickRate)
	const squad = 1
	if after := r.exchange.Take().Members[4]; after.Player == before.Player || after.Token == before.Token || after.Groups[squad] != 0 || before.Groups[squad] == 0 {
		t.Errorf("the seat had %+v, and has %+v", before.Rights, after.Rights)
	}
}

func TestANewRelayIsAnnouncedToAFewPlayersInEachTick(t *testing.T) {
	r := newRig(t)
	r.messages = 0
	r.exchange.SetRelay(wire.VoiceRelay{Port: 1})
	r.tick(1)
	first := r.messages
	r.tick(20)
	if first != 16 || r.messages != sim.DefaultPlayers {
		t.Errorf("%d were told in the first tick, and %d in all", first, r.messages)
	}
}

func TestTheGameMakesRoomForVoiceWithin250Kbps(t *testing.T) {
	r := newRig(t)
	r.exchange.SetKbps([]uint8{0, 60, 110, 255})
	for slot, want := range []int{budget.MaxKbps, 165, 115, 100} {
		if got := r.GameKbps(r.roster.Slots()[slot]); got != want {
			t.Errorf("beside %d kbps of voice, the game has %d, and should have %d", r.exchange.Kbps(slot), got, want)
		}
	}
}

func TestTheHostIsToldOnceOfARelayThatAPlayerMayNotDial(t *testing.T) {
	r := newRig(t)
	warnings := func(player string, relay wire.VoiceRelay) int {
		for _, c := range r.roster.Connected() {
			c.Addr = netip.MustParseAddrPort(player)
		}
		relay.Port = r.exchange.Relay().Port + 1
		r.exchange.SetRelay(relay)
		r.tick(20)
		return strings.Count(r.log.String(), "voice.public_address")
	}
	private, public := netip.MustParseAddr("10.0.0.2"), netip.MustParseAddr("2001:db8::2")
	got := []int{
		warnings("192.0.2.1:1", wire.VoiceRelay{}), warnings("192.0.2.1:1", wire.VoiceRelay{IPv4: private, IPv6: public}),
		warnings("10.0.0.1:1", wire.VoiceRelay{IPv4: private}), warnings("192.0.2.1:1", wire.VoiceRelay{IPv4: private}),
	}
	if !slices.Equal(got, []int{0, 0, 0, 1}) {
		t.Errorf("the counts of warnings are %v:\n%s", got, &r.log)
	}
}

// BenchmarkTick has a right change twice a second, as with the deaths of a busy match.
func BenchmarkTick(b *testing.B) {
	r := newRig(b)
	c := r.roster.Slots()[5]
	for i := 0; b.Loop(); i++ {
		c.Muted = i%sim.TickRate < sim.TickRate/2
		r.tick(1)
	}
}
