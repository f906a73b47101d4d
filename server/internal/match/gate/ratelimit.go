package gate

import (
	"time"

	"github.com/salient-net/salient/core/common/ratelimit"
	"github.com/salient-net/salient/core/transport"
)

// The rate limits of one client. They apply once to the unreliable channel, and again to the others
// together. An honest client sends 61 small unreliable messages a second while playing, and up to 130
// small reliable ones and 60 of 800 bytes while joining. The burst covers a stall of a few seconds.
const (
	messagesPerSecond = 240
	burstMessages     = 240
	maxMessageBytes   = transport.MaxUnreliable

	// Bytes are limited too, to what that many messages of these mean sizes would take. Otherwise a
	// few peers could fill the queue to the tick loop, and delay everyone's inputs.
	unreliableMeanBytes, reliableMeanBytes = 128, 256

	// maxDropped is how many dropped messages end a connection, since each still cost a decryption. The
	// count falls by messagesPerSecond. The longest stall that a connection survives causes 600.
	maxDropped = 2400
)

// A verdict is what the rate limiter does with an event.
type verdict uint8

const (
	pass verdict = iota
	drop
	// disconnect drops the event and ends the connection.
	disconnect
)

// A limiter keeps any one peer from filling the queue to the tick loop.
type limiter struct {
	peers map[transport.Peer]*peerLimits
}

// peerLimits has separate limits for the two kinds of channel, so that inputs which piled up in a
// stall cannot use up the limit of reliable messages, which may not be dropped.
type peerLimits struct {
	unreliable, reliable channelLimit
	dropped              ratelimit.Limiter
	disconnected         bool
}

func newPeerLimits() *peerLimits {
	return &peerLimits{
		unreliable: newChannelLimit(unreliableMeanBytes),
		reliable:   newChannelLimit(reliableMeanBytes),
		dropped:    ratelimit.New(messagesPerSecond, maxDropped),
	}
}

// A channelLimit counts messages and bytes separately, so that small messages leave room for large ones.
type channelLimit struct{ messages, bytes ratelimit.Limiter }

func newChannelLimit(meanBytes int) channelLimit {
	return channelLimit{
		messages: ratelimit.New(messagesPerSecond, burstMessages),
		bytes:    ratelimit.New(messagesPerSecond*meanBytes, burstMessages*meanBytes),
	}
}

// allow charges a message to both limits, or to neither.
func (c channelLimit) allow(now time.Duration, bytes int) bool {
	return c.messages.Has(now, 1) && c.bytes.AllowN(now, bytes) && c.messages.Allow(now)
}

func (l *limiter) check(now time.Duration, event *transport.Event) verdict {
	if event.Kind == transport.Disconnected {
		delete(l.peers, event.Peer)
	}
	if event.Kind != transport.Received && event.Kind != transport.Moved {
		return pass
	}
	peer := l.peers[event.Peer]
	if peer == nil {
		peer = newPeerLimits()
		l.peers[event.Peer] = peer
	}
	// A change of address cannot be dropped, so it counts as a reliable message.
	droppable := event.Kind == transport.Received && event.Channel == transport.Unreliable
	limit := peer.reliable
	if droppable {
		limit = peer.unreliable
	}
	switch {
	case peer.disconnected:
		return drop
	case len(event.Data) <= maxMessageBytes && limit.allow(now, len(event.Data)):
		return pass
	case droppable && peer.dropped.Allow(now):
		return drop
	}
	peer.disconnected = true // a reliable channel may not skip a message
	return disconnect
}
