//go:build cgo

package session_test

import (
	"log/slog"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/common/names"
	"github.com/salient-net/salient/core/dial"
	state "github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/budget"
	"github.com/salient-net/salient/server/internal/match/session"
	"github.com/salient-net/salient/server/mode"
)

// longest is the most that a name in ASCII and its cosmetics can be.
var longest = wire.Hello{Name: strings.Repeat("n", names.MaxCharacters), Cosmetics: strings.Repeat("c", wire.MaxCosmeticsBytes)}

// kbps returns what a caller is sent while something is done on every tick.
func (c *caller) kbps(length time.Duration, each func()) float64 {
	before := c.receivedBytes
	for end := c.d.now + length; c.d.now < end; c.d.tick() {
		each()
	}
	return float64(c.receivedBytes-before) * 8 / 1000 / length.Seconds()
}

func TestOneAddressThatKeepsComingAndGoingCostsTheOthersLittle(t *testing.T) {
	var log strings.Builder
	d := newDirect(t, newStage(t, 800), func(c *session.Config) { c.Log = slog.New(slog.NewTextHandler(&log, nil)) })
	honest := d.joinHonest(0, client.Config{})
	var last *caller
	churn := func() {
		for range 5 {
			last = d.enter(1, longest)
			last.hangUp()
		}
	}
	quiet := honest.kbps(time.Second, func() {})
	honest.kbps(2*time.Second, churn)
	log.Reset()
	if got, lines := honest.kbps(5*time.Second, churn), strings.Count(log.String(), "\n"); got > quiet+6 || lines > 25 {
		t.Errorf("%.1f kbps in place of %.1f, and %d lines of log", got, quiet, lines)
	}
	if last.goodbye == nil || last.goodbye.Reason != schema.ReasonFlooding {
		t.Errorf("the last was told %+v", last.goodbye)
	}
	d.joinHonest(2, client.Config{})
	d.run(time.Second)
	d.joinHonest(1, client.Config{})
	honest.requirePlaying()
}

func TestManyAddressesThatKeepComingAndGoingLeaveMostOfTheBudgetAndNoMemory(t *testing.T) {
	d := newDirect(t, newStage(t, 800), nil)
	honest := d.joinHonest(0, client.Config{})
	honest.Session = nil // its client session would keep the events, and distort the memory measurement
	d.unread = true
	churn := func() {
		for range 2 {
			c := d.call(len(d.callers))
			c.welcome = honest.welcome
			c.say(&wire.Hello{Protocol: wire.Protocol, Simulation: sim.Version, Game: wire.IdentifyGame(nil), Name: longest.Name, Cosmetics: longest.Cosmetics})
			c.ready()
			c.hangUp()
			d.callers[c.peer-1] = d.callers[1]
		}
	}
	heapBytes := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	honest.kbps(61*time.Second, churn) // players who leave are remembered for a minute
	before := heapBytes()
	if got, grown := honest.kbps(30*time.Second, churn), heapBytes()-before; got > budget.MaxKbps/2 || grown > 100_000 {
		t.Errorf("%.1f kbps; the heap has grown by %d bytes", got, grown)
	}
	runtime.KeepAlive(d)
}

func TestTheLargestMatchChangesMapWithinEveryBudgetAndInTime(t *testing.T) {
	d := newDirect(t, newStage(t, 800), func(c *session.Config) { c.MaxPlayers = sim.MaxPlayers })
	honest := d.joinHonest(0, client.Config{})
	d.unread = true
	others := make([]*caller, sim.MaxPlayers-1)
	for i := range others {
		others[i] = d.call(1)
		others[i].say(&wire.Hello{Protocol: wire.Protocol, Simulation: sim.Version, Game: wire.IdentifyGame(nil), Name: longest.Name, Cosmetics: longest.Cosmetics})
	}
	d.server.Change(d.arena)
	for _, c := range others {
		c.welcome = honest.welcome
		c.welcome.Match = d.server.History().Newest().Tick
		c.ready()
	}
	if burst := honest.kbps(time.Second, func() {}); burst > budget.MaxKbps+60 || d.server.Counters().Players < 128 {
		t.Errorf("%.0f kbps in the first second, in which %d entered", burst, d.server.Counters().Players)
	}
	// The honest player is the last in the queue, and would time out after 15 s.
	for began := d.now; honest.State() != client.Playing; d.tick() {
		if d.now-began > 10*time.Second {
			t.Fatalf("%d have entered; ending: %v", d.server.Counters().Players, honest.Ending())
		}
	}
	if len(honest.Roster()) != sim.MaxPlayers {
		t.Errorf("the roster has %d", len(honest.Roster()))
	}
}

func TestTheLastOfTheLargestMatchWaitsItsTurnBehindNamesOfTheMostBytes(t *testing.T) {
	d := newDirect(t, newStage(t, 800), func(c *session.Config) { c.MaxPlayers = sim.MaxPlayers })
	honest := d.joinHonest(0, client.Config{})
	d.unread = true
	for range sim.MaxPlayers - 1 {
		d.call(1).say(&wire.Hello{
			Protocol: wire.Protocol, Simulation: sim.Version, Game: wire.IdentifyGame(nil), Name: strings.Repeat("कि", names.MaxCharacters), Cosmetics: longest.Cosmetics,
		})
	}
	d.server.Change(d.arena)
	for _, c := range d.callers[1:] {
		c.welcome = honest.welcome
		c.welcome.Match = d.server.History().Newest().Tick
		c.ready()
	}
	d.tick()
	for honest.State() < client.Playing {
		d.tick()
	}
	if len(honest.Roster()) != sim.MaxPlayers {
		t.Errorf("the roster has %d after %v; ending: %v", len(honest.Roster()), d.now, honest.Ending())
	}
}

func TestAChangeOfMapCostsEachClientAlmostNothing(t *testing.T) {
	allocations := func(clients int) float64 {
		d := newDirect(t, newStage(t, 800), func(c *session.Config) { c.MaxPlayers = sim.MaxPlayers })
		for d.unread = true; len(d.callers) < clients; {
			d.call(1).say(&wire.Hello{Protocol: wire.Protocol, Simulation: sim.Version, Game: wire.IdentifyGame(nil), Name: "loader"})
		}
		return testing.AllocsPerRun(2, func() { d.server.Change(d.arena) })
	}
	if few, many := allocations(50), allocations(500); many-few > 2*450 {
		t.Errorf("%.0f allocations for 50 clients, and %.0f for 500", few, many)
	}
}

func TestConnectionsThatSayNothingDisplaceOnlyEachOther(t *testing.T) {
	d := newDirect(t, newStage(t, 10), nil)
	slow := d.call(1)
	for range 200 {
		d.call(2)
	}
	d.call(1) // from behind the same router
	open := 0
	for _, c := range d.callers {
		if c.goodbye == nil {
			open++
		}
	}
	if open != 32 || slow.goodbye != nil {
		t.Errorf("%d are open; the other address was told %+v", open, slow.goodbye)
	}
	d.joinHonest(3, client.Config{})
}

func TestAFloodOfHeartbeatsIsNotEchoed(t *testing.T) {
	d := newDirect(t, newStage(t, 10), nil)
	c := d.call(1)
	if got := c.kbps(4*time.Second, func() { c.say(&wire.Heartbeat{}) }); got == 0 || got > 3 {
		t.Errorf("%.1f kbps", got)
	}
}

func TestReconnectingBringsNoOneBackToLifeSooner(t *testing.T) {
	const waveTicks = 8 * sim.TickRate
	for _, kind := range mode.Builtin()[:2] {
		m := newMatch(t, setup{level: courtyard(t), mode: kind, settings: brief(func(s *mode.Settings) {
			s.WarmupS = 0
			if kind.Settings != nil {
				s.Own = warfareWith(40, waveTicks/sim.TickRate, 6)
			}
		})})
		stays, goes := m.join(delayed), m.join(delayed)
		m.until("play begins", time.Second, func() bool { return m.server.State().Phase == state.Playing })
		m.run(200 * ms)
		for _, p := range m.players {
			m.server.Order(sim.Command{Kind: sim.Damage, Entity: p.ID(), Amount: 1000})
		}
		m.run(100 * ms)
		goes.Leave()
		back := m.join(delayed, func(o *dial.Options) { o.RejoinKey = goes.RejoinKey() })
		alive := func(p *player) bool { return m.frame().Player(p.ID()).Alive() }
		m.until("the one who went respawns", 10*time.Second, func() bool { return alive(back) })
		if !alive(stays) {
			t.Errorf("%s: they are back first", kind.Name)
		}
	}
}

// killPlayer has a player die in the warm-up of a match where the dead wait for minutes.
func killPlayer(t *testing.T, tick script) (m *match, comeBack func() *player) {
	settings := brief(func(s *mode.Settings) { s.WarmupS = 4 })
	m = newMatch(t, setup{level: field(t, 20), mode: scripted(tick), settings: settings, rules: func(r *rules.Rules) { r.Match.RespawnS = 300 }})
	goes := m.join(delayed)
	m.run(200 * ms)
	m.server.Order(sim.Command{Kind: sim.Damage, Entity: goes.ID(), Amount: 1000})
	m.run(100 * ms)
	return m, func() *player {
		goes.Leave()
		m.run(200 * ms)
		goes = m.join(delayed, func(o *dial.Options) { o.RejoinKey = goes.RejoinKey() })
		m.run(200 * ms)
		return goes
	}
}

func TestAModeCanRespawnOneWhoReconnectedDead(t *testing.T) {
	var recall sim.ID
	m, comeBack := killPlayer(t, func(m *mode.Match) {
		if recall != 0 {
			m.Respawn(recall)
			recall = 0
		}
	})
	back := comeBack()
	if m.frame().Player(back.ID()).Alive() {
		t.Fatal("reconnecting brought them back to life")
	}
	recall = back.ID()
	m.run(200 * ms)
	if !m.frame().Player(back.ID()).Alive() {
		t.Fatal("the mode's order did nothing")
	}
	back = comeBack()
	if m.frame().Player(back.ID()).Alive() {
		t.Error("the mode's order also covered their next life")
	}
}

func TestAWaitToRespawnEndsWithItsMatchOrItsWarmUp(t *testing.T) {
	for name, end := range map[string]func(*match){
		"match": func(m *match) { m.change(field(t, 30), mode.Kind{}) },
		"warm-up": func(m *match) {
			m.join(delayed)
			m.join(delayed)
			m.until("play begins", 10*time.Second, func() bool { return m.server.State().Phase == state.Playing })
		},
	} {
		m, comeBack := killPlayer(t, func(*mode.Match) {})
		m.players[0].Leave()
		m.run(200 * ms)
		end(m)
		if back := comeBack(); !m.frame().Player(back.ID()).Alive() {
			t.Errorf("they are still dead after the %s", name)
		}
	}
}
