package link

import (
	"time"

	"github.com/salient-net/salient/core/transport"
)

const meterWindow = time.Second

// A meter turns running totals into the rates of the last whole window.
type meter struct {
	since            time.Duration // zero before the first reading
	counted          transport.Counters
	downKbps, upKbps float64
}

func (m *meter) rates(now time.Duration, total transport.Counters) (downKbps, upKbps float64) {
	if m.since == 0 {
		m.since, m.counted = now, total
	}
	if elapsed := now - m.since; elapsed >= meterWindow {
		kbps := func(bytes uint64) float64 { return float64(bytes) * 8 / 1000 / elapsed.Seconds() }
		m.downKbps, m.upKbps = kbps(total.BytesReceived-m.counted.BytesReceived), kbps(total.BytesSent-m.counted.BytesSent)
		m.since, m.counted = now, total
	}
	return m.downKbps, m.upKbps
}
