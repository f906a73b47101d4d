package relay

import "github.com/salient-net/salient/schema/voiceschema"

// A Drop is why a frame or a message was not forwarded.
type Drop uint8

// The reasons for a drop. Outranked and OverBudget count once for each listener, and the others once for all.
const (
	// Damaged is a frame that is not a well-formed Opus packet of 20 ms.
	Damaged Drop = iota
	Oversized
	// TooFrequent is a frame over its speaker's rate, of frames or of bytes.
	TooFrequent
	// NotAllowed is a frame on a channel on which its speaker may not talk.
	NotAllowed
	// StaleRoutes is a frame whose speaker the game server has not lately described.
	StaleRoutes
	// Outranked is a frame for a listener whose places are all taken by others.
	Outranked
	// OverBudget is a frame that did not fit its listener's bandwidth.
	OverBudget
	// Malformed is any other message or datagram that is unreadable, forged or unexpected.
	Malformed

	// Drops is the number of reasons.
	Drops
)

// String returns the reason as a metric's label.
func (d Drop) String() string {
	return [...]string{"damaged", "oversized", "too_frequent", "not_allowed", "stale_routes", "outranked", "over_budget", "malformed"}[d]
}

// Counters are a relay's totals, and its present size.
type Counters struct {
	Rooms, Clients, Speakers int
	// FramesReceived counts each frame that was accepted, and FramesSent each copy of it.
	FramesReceived, FramesSent uint64
	// BytesSent and BytesReceived include the IP and UDP headers.
	BytesSent, BytesReceived         uint64
	DatagramsSent, DatagramsReceived uint64
	Dropped                          [Drops]uint64
	// Refusals counts the connections that the relay ended, by the reason that it gave.
	Refusals [voiceschema.ReasonFlood + 1]uint64
}
