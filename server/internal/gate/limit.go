package gate

import (
	"time"

	"github.com/salient-net/salient/core/transport"
)

// What one client may send on the unreliable channel, and again on the others. An honest one sends
// 61 unreliable messages a second while playing, and up to 190 reliable ones while joining; the
// burst is what piles up behind a stall of a few seconds.
const (
	messagesPerSecond = 240
	burstMessages     = 240
	maxMessageBytes   = transport.MaxUnreliable

	messageCost = time.Second / messagesPerSecond
)

// A limiter keeps any one peer from filling the queue to the tick loop.
type limiter struct {
	// paidUntil is when each peer's past messages will have been paid for at the allowed rate.
	paidUntil map[transport.Peer]*accounts
}

// Inputs that piled up in a stall must not use up the allowance of a message that cannot be dropped.
type accounts struct{ unreliable, reliable time.Duration }

func (l *limiter) allows(now time.Duration, event *transport.Event) bool {
	switch event.Kind {
	case transport.Disconnected:
		delete(l.paidUntil, event.Peer)
	case transport.Received:
		if len(event.Data) > maxMessageBytes {
			return false
		}
		both := l.paidUntil[event.Peer]
		if both == nil {
			both = &accounts{}
			l.paidUntil[event.Peer] = both
		}
		account := &both.reliable
		if event.Channel == transport.Unreliable {
			account = &both.unreliable
		}
		paid := max(*account, now) + messageCost
		if paid-now > burstMessages*messageCost {
			return false
		}
		*account = paid
	default:
	}
	return true
}
