//go:build cgo

package session_test

import (
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netsim"
)

func TestTheBudgetBacksOffOnlyWhileALinkIsFull(t *testing.T) {
	// A cancelled damage is no hit. Otherwise the watched links would also carry the hits of whoever shoots at them.
	g := game.New("blanks")
	g.OnDamage(func(_ *game.Step, d *game.Damage) { d.Amount = 0 })
	// The players' motion alone would fit the narrow link.
	type Clock struct {
		Ticks uint16 `net:"shown"`
	}
	clock := game.PlayerState[Clock](g)
	g.OnPlayer(game.AfterMove, func(p *game.Player) { clock.Of(p).Ticks += uint16(p.ID.Slot() % 2) })
	m := newMatch(t, setup{seed: 2, game: g, level: stillYard(t), rules: func(r *rules.Rules) {
		for i := range r.Weapons {
			r.Weapons[i].SpareRounds = 9999
		}
		r.Interest.FootstepsM = 500
		r.Match.FriendlyFire = true
	}})
	m.joinBots(100, delayed)
	narrow := m.players[0]
	lossy := m.players[1]
	rerouted := m.players[2]
	for _, p := range m.players[:3] {
		p.hold(client.Controls{})
	}
	m.run(2 * time.Second)
	wanted, _, _ := m.measure(time.Second, narrow)
	// What the server sends counts, whatever the link then drops.
	var sent [3]int
	var encoder wire.Encoder
	m.outbound = func(to transport.Peer, message wire.Message) bool {
		for i := range sent {
			if to != m.peers[i] {
				continue
			}
			if s, ok := message.(*wire.Snapshot); ok {
				sent[i] += len(s.Entities) + wire.SnapshotOverheadBytes + 49
			} else {
				_, data := encoder.Encode(message)
				sent[i] += len(data)
			}
		}
		return true
	}
	kbps := func(d time.Duration) (rates [3]float64) {
		sent = [3]int{}
		m.run(d)
		for i, bytes := range sent {
			rates[i] = float64(bytes) * 8 / 1000 / d.Seconds()
		}
		return rates
	}
	narrow.link.SetConditions(netsim.Conditions{Latency: 80 * ms, DownKbps: 52})
	lossy.link.SetConditions(netsim.Conditions{Latency: 80 * ms, Jitter: 40 * ms, Loss: 0.1})
	rerouted.link.SetConditions(netsim.Conditions{Latency: 230 * ms})
	m.run(5 * time.Second)

	before := narrow.Stats().Snapshots
	worstRTT := time.Duration(0)
	// At the lowest budget a few distant players can go undrawn for a moment, so every tick is counted.
	var drawn, others float64
	m.onTick = func(*sim.Frame) {
		worstRTT = max(worstRTT, narrow.Stats().RoundTrip)
		drawn += float64(len(narrow.View(m.now).Others))
		others += 99
	}
	rates := kbps(10 * time.Second)
	t.Logf("%.0f kbps wanted, and %.0f sent; RTT at most %v; %.2f%% drawn", wanted, rates, worstRTT, 100*drawn/others)
	if got := narrow.Stats().Snapshots - before; wanted < 57 || rates[0] > 52 || rates[0] < 39 || got < 197 || worstRTT > 200*ms || drawn < 0.99*others {
		t.Errorf("the narrow link got %d snapshots", got)
	}
	if min(rates[1], rates[2]) < 0.9*wanted {
		t.Error("a link that is not full was sent less")
	}
	narrow.link.SetConditions(delayed)
	m.run(5 * time.Second)
	rates = kbps(time.Second)
	if got := len(narrow.View(m.now).Others); rates[0] < 0.85*wanted || got != 99 {
		t.Errorf("%v kbps and %d players after the link has cleared", rates[0], got)
	}
}
