package gate

import (
	"time"

	"github.com/salient-net/salient/core/transport"
)

// What one client may send. An honest one sends 61 small messages a second while playing, and up
// to 130 while downloading; the burst is what piles up behind a stall of a few seconds.
const (
	messagesPerSecond = 240
	burstMessages     = 240
	maxMessageBytes   = 1024

	messageCost = time.Second / messagesPerSecond
)

// A limiter keeps any one peer from filling the queue to the tick loop.
type limiter struct {
	// paidUntil is when each peer's past messages will have been paid for at the allowed rate.
	paidUntil map[transport.Peer]time.Duration
}

func (l *limiter) allows(now time.Duration, event transport.Event) bool {
	switch event.Kind {
	case transport.Disconnected:
		delete(l.paidUntil, event.Peer)
	case transport.Received:
		paid := max(l.paidUntil[event.Peer], now) + messageCost
		if paid-now > burstMessages*messageCost || len(event.Data) > maxMessageBytes {
			return false
		}
		l.paidUntil[event.Peer] = paid
	default:
	}
	return true
}
