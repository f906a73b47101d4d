package gate

import (
	"time"

	"github.com/salient-net/salient/core/transport"
)

// What one client may send on the unreliable channel, and again on the others. An honest one sends
// 61 small unreliable messages a second while playing, and up to 130 small reliable ones and 60 of 800
// bytes while joining; the burst is what piles up behind a stall of a few seconds.
const (
	messagesPerSecond = 240
	burstMessages     = 240
	maxMessageBytes   = transport.MaxUnreliable
	// The bytes are limited to those of as many messages of these sizes, or a few peers could fill the
	// queue to the tick loop and so hold up everyone's inputs.
	unreliableUnitBytes, reliableUnitBytes = 128, 256
	// maxExcess is how many dropped messages end a connection, each of which cost a decryption. They are
	// forgiven at messagesPerSecond. The longest stall that a connection survives leaves 600.
	maxExcess = 2400

	messageCost = time.Second / messagesPerSecond
)

// A verdict is what becomes of an event.
type verdict uint8

const (
	pass verdict = iota
	drop
	// expel also ends the connection.
	expel
)

// A limiter keeps any one peer from filling the queue to the tick loop.
type limiter struct {
	// paidUntil is when each peer's past messages will have been paid for at the allowed rate.
	paidUntil map[transport.Peer]*accounts
}

// Inputs that piled up in a stall must not use up the allowance of a message that cannot be dropped.
type accounts struct {
	unreliable, reliable account
	excess               time.Duration
	expelled             bool
}

// An account pays for messages and for their bytes apart, so that small ones leave room for large ones.
type account struct{ messages, bytes time.Duration }

// pay charges for both, or for neither.
func (a *account) pay(now, bytesCost time.Duration) bool {
	after := *a
	if !spend(&after.messages, now, messageCost, burstMessages) || !spend(&after.bytes, now, bytesCost, burstMessages) {
		return false
	}
	*a = after
	return true
}

func (l *limiter) judge(now time.Duration, event *transport.Event) verdict {
	if event.Kind == transport.Disconnected {
		delete(l.paidUntil, event.Peer)
	}
	if event.Kind != transport.Received && event.Kind != transport.Moved {
		return pass
	}
	a := l.paidUntil[event.Peer]
	if a == nil {
		a = &accounts{}
		l.paidUntil[event.Peer] = a
	}
	// A change of address cannot be dropped, and so counts as a reliable message.
	droppable := event.Kind == transport.Received && event.Channel == transport.Unreliable
	charged, unitBytes := &a.reliable, reliableUnitBytes
	if droppable {
		charged, unitBytes = &a.unreliable, unreliableUnitBytes
	}
	bytesCost := messageCost * time.Duration(len(event.Data)) / time.Duration(unitBytes)
	switch {
	case a.expelled:
		return drop
	case len(event.Data) <= maxMessageBytes && charged.pay(now, bytesCost):
		return pass
	case droppable && spend(&a.excess, now, messageCost, maxExcess):
		return drop
	}
	a.expelled = true // a reliable channel cannot go on with a gap
	return expel
}

func spend(paidUntil *time.Duration, now, cost time.Duration, burst int) bool {
	paid := max(*paidUntil, now) + cost
	if paid-now > time.Duration(burst)*messageCost {
		return false
	}
	*paidUntil = paid
	return true
}
