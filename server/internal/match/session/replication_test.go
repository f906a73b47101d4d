//go:build cgo

package session_test

import (
	"fmt"
	"net/netip"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/server/internal/match/interest"
)

func harmless(r *rules.Rules) {
	for i := range r.Weapons {
		r.Weapons[i].Damage = 0
		r.Weapons[i].SpareRounds = 9999
	}
	for i := range r.Projectiles {
		r.Projectiles[i].Damage = 0
		r.Projectiles[i].StructureDamage = 0
	}
	for i := range r.Vehicles {
		r.Vehicles[i].RunOverDamage = 0
		r.Vehicles[i].CrashDamage = 0
		r.Vehicles[i].Health = 65535
	}
}

// plain returns rules under which no one is hurt, and everyone hears everyone.
func plain(r *rules.Rules) {
	harmless(r)
	r.Interest.FootstepsM = 500
}

// steady makes the rifle's bullets go exactly where it points.
func steady(r *rules.Rules) {
	rifle := &r.Weapons[0]
	rifle.SpreadDeg = 0
	rifle.RecoilUpDeg = 0
	rifle.RecoilSideDeg = 0
}

// watch fails the test if a player ever draws another anywhere but where the server had them,
// between one and four tenths of a second before.
func (m *match) watch(p *player) (drawn *int) {
	drawn = new(0)
	m.onTick = func(newest *sim.Frame) {
		for _, o := range p.View(m.now).Others {
			nearest := float32(1e9)
			for back := 6; back <= 24; back++ {
				if f := m.server.History().At(newest.Tick.Add(-back)); f != nil && f.Player(o.ID) != nil {
					nearest = min(nearest, f.Player(o.ID).Feet.Sub(o.Feet).Length())
				}
			}
			*drawn++
			if nearest > 0.2+o.Velocity.Length()/sim.TickRate {
				m.t.Fatalf("at %v, player %d is drawn %v m from anywhere they were", m.now, o.ID.Slot(), nearest)
			}
		}
	}
	return drawn
}

func TestLostAcksBringAFullFrameAndNothingWrong(t *testing.T) {
	m := newMatch(t, setup{level: stillYard(t), rules: plain})
	p := m.join(delayed)
	m.joinBots(40, delayed)
	m.run(time.Second)
	drawn, before := m.watch(p), p.Stats()

	oldest := 0
	m.inbound = func(event transport.Event, _ wire.Message) bool { return event.Peer != m.peers[0] }
	m.outbound = func(to transport.Peer, message wire.Message) bool {
		if s, ok := message.(*wire.Snapshot); ok && to == m.peers[0] {
			oldest = max(oldest, s.BaselineAge)
		}
		return true
	}
	m.run(3 * time.Second)
	during := p.Stats()
	if full := during.FullFrames - before.FullFrames; oldest < sim.HistoryFrames-3 || oldest >= sim.HistoryFrames || full < 35 {
		t.Errorf("baselines aged to %d ticks, and %d full snapshots followed", oldest, full)
	}
	m.inbound = nil
	m.run(2 * time.Second)
	if after := p.Stats(); after.FullFrames > during.FullFrames+4 || after.Malformed != 0 || *drawn != 40*5*sim.TickRate {
		t.Errorf("drew %d players; %+v", *drawn, after)
	}
	m.settle(p)
}

func TestAJoinSurvivesTheLossOfAnyEarlyMessage(t *testing.T) {
	m := newMatch(t, setup{level: courtyard(t), rules: plain})
	m.joinBots(100, delayed)
	// One snapshot cannot hold so many new players, so the first few each have only some of them.
	for _, lost := range []uint{0b1, 0b10, 0b100, 0b1000, 0b10000, 0b1111111, 0b10101010} {
		newcomer, sent := len(m.peers), 0
		m.outbound = func(to transport.Peer, message wire.Message) bool {
			if _, ok := message.(*wire.Snapshot); !ok || len(m.peers) == newcomer || to != m.peers[newcomer] {
				return true
			}
			sent++
			return lost>>(sent-1)&1 == 0
		}
		p := m.join(delayed)
		m.until("everyone is drawn", time.Second, func() bool { return len(p.View(m.now).Others) == 100 })
		m.run(200 * ms)
		if stats := p.Stats(); sent < 8 || stats.Malformed != 0 || p.count(client.PlayerJoined) != 101 {
			t.Errorf("losing %b of %d: %d joins; %+v", lost, sent, p.count(client.PlayerJoined), stats)
		}
		p.Leave()
		m.run(300 * ms)
	}
}

func TestAJoinSurvivesTheLossOfAnyOneDatagram(t *testing.T) {
	l := stillYard(t) // this map is not built in, so it must be downloaded
	for lost, total := 0, 1; lost < total; lost++ {
		m := newMatch(t, setup{level: l})
		seen := 0
		m.network.Filter = func(_, _ netip.AddrPort, _ []byte) bool {
			seen++
			return seen-1 != lost
		}
		p := m.join(delayed) // with a download, in fragments
		if lost == 0 {
			total = seen
			if total < 30 {
				t.Fatalf("the join took only %d datagrams", total)
			}
		}
		if p.Level().TriangleCount() != l.TriangleCount() {
			t.Fatalf("losing datagram %d gave a map of %d triangles", lost, p.Level().TriangleCount())
		}
	}
}

func TestTheMostCrowdedSnapshotIsOneUnreliableDatagram(t *testing.T) {
	m := newMatch(t, setup{level: courtyard(t), rules: harmless})
	largestDatagram, largestSnapshot := 0, 0
	m.network.Filter = func(_, _ netip.AddrPort, data []byte) bool {
		largestDatagram = max(largestDatagram, len(data))
		return true
	}
	m.outbound = func(_ transport.Peer, message wire.Message) bool {
		if s, ok := message.(*wire.Snapshot); ok {
			largestSnapshot = max(largestSnapshot, len(s.Entities))
		}
		return true
	}
	m.joinBots(sim.DefaultPlayers, netsim.Conditions{Latency: 250 * ms})
	for i, p := range m.players {
		p.fidget(uint64(i))
	}
	m.run(time.Second)
	// With no acks, every snapshot is a full snapshot, and as large as it may be.
	m.inbound = func(event transport.Event, _ wire.Message) bool { return event.Peer != m.peers[0] }
	m.run(2 * time.Second)

	p := m.players[0]
	p.link.SetConditions(netsim.Conditions{Loss: 1})
	m.run(time.Second)
	p.link.SetConditions(netsim.Conditions{})
	before := p.Stats().Snapshots
	bytesBefore := p.conn.Counters().BytesReceived
	m.run(2 * time.Second)
	// If snapshots had been sent reliably, the second's worth that was lost would have been resent.
	if got := p.Stats().Snapshots - before; got < 39 || got > 41 {
		t.Errorf("%d snapshots came in two seconds", got)
	}
	if kbps := float64(p.conn.Counters().BytesReceived-bytesBefore) * 8 / 2000; kbps > 190 || kbps < 160 {
		t.Errorf("full snapshots took %v kbps", kbps)
	}
	if largestSnapshot < snapshot.MaxBytes-50 || largestDatagram > transport.MaxDatagram {
		t.Errorf("the largest snapshot had %d bytes, and the largest datagram %d", largestSnapshot, largestDatagram)
	}
}

func TestEverySnapshotArrivesOverASwingingRoundTrip(t *testing.T) {
	m := newMatch(t, setup{level: courtyard(t)})
	sent := uint64(0)
	m.outbound = func(_ transport.Peer, message wire.Message) bool {
		if _, ok := message.(*wire.Snapshot); ok {
			sent++
		}
		return true
	}
	p := m.join(netsim.Conditions{Latency: 100 * ms, Jitter: 50 * ms})
	p.fidget(4)
	m.run(20 * time.Second)
	for i := range 40 {
		p.link.SetConditions(netsim.Conditions{Latency: time.Duration(60+50*(i%2)) * ms})
		m.run(700 * ms)
	}
	m.frozen = true
	m.run(time.Second)
	if p.Stats().Snapshots != sent || sent < 900 {
		t.Errorf("%d of %d snapshots arrived", p.Stats().Snapshots, sent)
	}
}

func TestTheNextInASlotGetsNothingOfTheLast(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 10), maxPlayers: 2, rules: steady})
	shooter := m.join(netsim.Conditions{})
	first := m.join(delayed)
	first.hold(client.Controls{})
	shooter.hold(client.Controls{Buttons: sim.Fire, Pitch: geom.Degrees(-3)})
	// Hits, snapshots and inputs are all under way when the first player goes.
	m.until("the first is hit twice", time.Second, func() bool { return shooter.count(client.Hit) == 2 })
	shooter.hold(client.Controls{})
	first.hold(client.Controls{Forward: 1, Buttons: sim.Fire})
	m.run(30 * ms)
	first.conn.Close()
	m.until("the slot is free", time.Second, func() bool { return m.server.Counters().Players == 1 })

	second := m.join(netsim.Conditions{})
	m.settle(second)
	if second.ID().Slot() != first.ID().Slot() || second.ID() == first.ID() {
		t.Fatalf("ids %x and %x are not two players in one slot", first.ID(), second.ID())
	}
	for _, event := range second.events {
		if event.Actor == first.ID() || event.Target != 0 {
			t.Errorf("the second player was told %+v", event)
		}
	}
	r, stats := m.world.Rules(), second.Stats()
	if p := m.frame().Player(second.ID()); int(p.Health) != r.Body.Health || p.Shots != 0 || p.Feet != geom.V(0, 0, -10) || stats.Malformed+stats.Corrections != 0 {
		t.Errorf("the second player is %+v, with %+v", *p, stats)
	}
	if others := shooter.View(m.now).Others; len(others) != 1 || others[0].ID != second.ID() || shooter.count(client.PlayerLeft) != 1 {
		t.Errorf("the shooter sees %+v", others)
	}
}

func TestAPlayerOutOfRangeIsUnknownAndReturnsInPlace(t *testing.T) {
	rangeM := rules.Default().Interest.RangeM
	m := newMatch(t, setup{level: field(t, rangeM-5)})
	watcher, runner := m.join(delayed), m.join(delayed)
	m.run(time.Second)
	m.watch(watcher)
	apart := func() float32 { return m.frame().Player(runner.ID()).Feet.Length() }
	known := func() bool { return len(watcher.View(m.now).Others) == 1 }

	runner.hold(client.Controls{Forward: 1})
	m.until("the runner is out of range", 10*time.Second, func() bool { return !known() })
	if apart() < rangeM+interest.SlackM || apart() > rangeM+interest.SlackM+1.5+4.5*interest.HoldTicks/sim.TickRate {
		t.Errorf("left at %v m", apart())
	}
	runner.hold(client.Controls{Forward: -1, Right: 0.3})
	m.until("the runner is back", 10*time.Second, known)
	if apart() > rangeM || apart() < rangeM-1.5 {
		t.Errorf("came back at %v m", apart())
	}
	m.run(time.Second)
}

func TestTheEdgeOfAMovingHitboxIsWhereItWasDrawn(t *testing.T) {
	for _, link := range []netsim.Conditions{{Latency: 20 * ms}, delayed, {Latency: 200 * ms}, {Latency: 80 * ms, Jitter: 10 * ms, Loss: 0.05}} {
		for _, outside := range []float32{-0.02, 0.02} {
			t.Run(fmt.Sprint(link, outside), func(t *testing.T) {
				m := newMatch(t, setup{level: field(t, 20), rules: func(r *rules.Rules) {
					steady(r)
					r.Weapons[0].Damage = 1
					r.Movement.WalkSpeedMps = 6
				}})
				shooter, target := m.join(link), m.join(link)
				target.drive = func(now time.Duration) {
					target.SetControls(now, client.Controls{Right: float32(int(now/(700*ms))%2*2 - 1)})
				}
				m.run(2 * time.Second)
				side := float32(1)
				shooter.drive = func(now time.Duration) {
					view := shooter.View(now)
					to := view.Others[0].Feet.Raised(1.1).Sub(view.Eye)
					across := geom.V(-to.Z, 0, to.X).Unit()
					side = -side
					yaw, pitch := geom.Aim(to.AddScaled(across, side*(m.world.Rules().Stand.Hitboxes[1].RadiusM+outside)))
					shooter.SetControls(now, client.Controls{Yaw: yaw, Pitch: pitch, Buttons: sim.Fire})
				}
				m.run(10 * time.Second)
				m.settle(shooter)

				shots, want := int(shooter.Stats().Shots), 0
				if outside < 0 {
					want = shots
				}
				if hits := shooter.count(client.Hit); shots < 55 || hits != want || int(shooter.Stats().HitsConfirmed) != want {
					t.Errorf("%d of %d shots hit, want %d; %+v", hits, shots, want, shooter.Stats())
				}
			})
		}
	}
}
