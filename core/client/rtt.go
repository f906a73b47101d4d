package client

import (
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
)

const heartbeatInterval = time.Second

// An rttEstimator measures the round-trip time, with heartbeats that the server echoes.
type rttEstimator struct {
	// smoothed is for display. least is the minimum, which initializes the input clock, as a resend can only make a
	// sample too long.
	smoothed, least time.Duration
	measured        bool

	heartbeat       wire.Heartbeat
	nextHeartbeatAt time.Duration
}

// dueHeartbeat returns a heartbeat to send when it is time for one, and else nil.
func (r *rttEstimator) dueHeartbeat(now time.Duration) *wire.Heartbeat {
	if now < r.nextHeartbeatAt {
		return nil
	}
	r.nextHeartbeatAt = now + heartbeatInterval
	r.heartbeat.SentMicros = uint32(now.Microseconds())
	return &r.heartbeat
}

func (r *rttEstimator) receiveEcho(now time.Duration, m *wire.Heartbeat) {
	if rtt := time.Duration(uint32(now.Microseconds())-m.SentMicros) * time.Microsecond; rtt < silenceLimit {
		r.addSample(rtt)
	}
}

func (r *rttEstimator) addSample(rtt time.Duration) {
	if !r.measured || rtt < r.least {
		r.smoothed = rtt
		r.least = rtt
		r.measured = true
	}
	r.smoothed += (rtt - r.smoothed) / 3
}
