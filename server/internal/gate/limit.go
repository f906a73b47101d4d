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
	paidUntil map[account]time.Duration
}

// Inputs that piled up in a stall must not use up the allowance of a message that cannot be dropped.
type account struct {
	peer     transport.Peer
	reliable bool
}

func (l *limiter) allows(now time.Duration, event transport.Event) bool {
	switch event.Kind {
	case transport.Disconnected:
		delete(l.paidUntil, account{event.Peer, false})
		delete(l.paidUntil, account{event.Peer, true})
	case transport.Received:
		payer := account{event.Peer, event.Channel != transport.Unreliable}
		paid := max(l.paidUntil[payer], now) + messageCost
		if paid-now > burstMessages*messageCost || len(event.Data) > maxMessageBytes {
			return false
		}
		l.paidUntil[payer] = paid
	default:
	}
	return true
}
