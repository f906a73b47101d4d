package replication

import (
	"github.com/salient-net/salient/core/netcode/wire"
)

// Events are reliable, and are sent before the snapshot. A game's hooks can make thousands in a tick, which would take
// the snapshots' bandwidth and then fill the reliable channel until the client was dropped. So each sort of event has a
// share of the client's budget, and what exceeds it is not sent. Joins, kills and the hits of bullets are always sent,
// as the rules bound them.

// An eventShare is a sort of event with a limit of its own, so that a flood of one sort does not displace the others.
type eventShare uint8

const (
	// ownEvents are a game's events from the client's own player and entities, and those that it may have predicted.
	ownEvents eventShare = iota
	// sharedEvents are the rest of a game's events.
	sharedEvents
	// engineEvents are hits, explosions and the like.
	engineEvents

	eventShares
)

// eventLimits has, for each share, the bytes that may be queued at once, and the part of the client's budget at which
// that room comes back. Together the parts leave the snapshots almost half.
var eventLimits = [eventShares]struct{ burstBytes, oneIn int }{
	ownEvents:    {4 << 10, 6},
	sharedEvents: {2 << 10, 4},
	engineEvents: {16 << 10, 8},
}

// eventUsage is how much of each share's burst a client has used.
type eventUsage [eventShares]int

// release gives back the room of one snapshot interval.
func (u *eventUsage) release(intervalBytes int) {
	for share, limit := range &eventLimits {
		u[share] = max(u[share]-intervalBytes/limit.oneIn, 0)
	}
}

// admit queues an event for a client if its share has room, and reports whether it had.
func (rep *replica) admit(share eventShare, event *wire.Event) bool {
	used := rep.usage[share] + event.Bytes()
	if used > eventLimits[share].burstBytes {
		return false
	}
	rep.usage[share] = used
	rep.events.add(*event)
	return true
}

// queueWithin is admit, and counts an event that is dropped.
func (r *Replicator) queueWithin(rep *replica, share eventShare, event *wire.Event) {
	if !rep.admit(share, event) {
		r.counters.DroppedEvents++
	}
}
