package link

import (
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
)

const meterWindow = time.Second

// Rates are those of the last whole second.
type Rates struct {
	DownKbps, UpKbps float64
	// Loss is the share of the server's snapshots that never came, or came too late to use.
	Loss float64
	// ScriptPerTick is the mean time that the game's scripts took for each tick, rollbacks included.
	ScriptPerTick time.Duration
}

// A meter turns running totals into Rates.
type meter struct {
	since   time.Duration // zero before the first reading
	counted transport.Counters
	stats   client.Stats
	rates   Rates
}

func (m *meter) read(now time.Duration, total transport.Counters, stats client.Stats) Rates {
	if m.since == 0 {
		m.since = now
		m.counted = total
		m.stats = stats
	}
	if elapsed := now - m.since; elapsed >= meterWindow {
		kbps := func(bytes uint64) float64 { return float64(bytes) * 8 / 1000 / elapsed.Seconds() }
		m.rates = Rates{
			DownKbps: kbps(total.BytesReceived - m.counted.BytesReceived), UpKbps: kbps(total.BytesSent - m.counted.BytesSent), Loss: 1,
			ScriptPerTick: time.Duration(float64(stats.ScriptTime-m.stats.ScriptTime) / elapsed.Seconds() / sim.TickRate),
		}
		if sent := float64(stats.ServerTicks-m.stats.ServerTicks) / snapshot.Interval; sent > 0 {
			m.rates.Loss = max(1-float64(stats.Snapshots-m.stats.Snapshots)/sent, 0)
		}
		m.since = now
		m.counted = total
		m.stats = stats
	}
	return m.rates
}
