package client

import (
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
)

const heartbeatInterval = time.Second

// A pulse measures the round trip.
type pulse struct {
	greetedAt, nextAt time.Duration
	// smoothed is for showing. least starts the clock, as a resend can only make a sample too long.
	smoothed, least time.Duration
	measured        bool
	beat            wire.Heartbeat
}

// due returns a heartbeat when it is time for one.
func (p *pulse) due(now time.Duration) *wire.Heartbeat {
	if now < p.nextAt {
		return nil
	}
	p.nextAt, p.beat.SentMicros = now+heartbeatInterval, uint32(now.Microseconds())
	return &p.beat
}

func (p *pulse) receive(now time.Duration, m *wire.Heartbeat) {
	if trip := time.Duration(uint32(now.Microseconds())-m.SentMicros) * time.Microsecond; trip < silenceLimit {
		p.measure(trip)
	}
}

func (p *pulse) measure(trip time.Duration) {
	if !p.measured || trip < p.least {
		p.smoothed = trip
		p.least = trip
		p.measured = true
	}
	p.smoothed += (trip - p.smoothed) / 3
}
