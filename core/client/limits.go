package client

import (
	"fmt"
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// These bound the work that a faulty server can ask for with messages that are each within their limits.
const (
	// silenceLimit ends a session whose server keeps the connection but says nothing of use.
	silenceLimit = 15 * time.Second
	// mapStepLimit is how long wire.StreamStepBytes of the map may take: twice what a server waits for them.
	mapStepLimit = time.Minute
	// maxSnapshotsPerUpdate is what a stall of three seconds leaves waiting. More are as good as lost.
	maxSnapshotsPerUpdate = 64
	// Matches may start this often.
	matchesPerSecond, matchBurst = 2, 32
)

// A watch is what a session remembers to hold its server to the limits.
type watch struct {
	snapshots        int
	matchesPaidUntil time.Duration
	// fault is why the last message to be dropped was, at faultAt.
	fault   error
	faultAt time.Duration
}

func kindOf(event transport.Event) schema.Kind {
	if len(event.Data) == 0 {
		return 0
	}
	return schema.Kind(event.Data[0])
}

// admit reports whether a message is worth the work of decoding it.
func (s *Session) admit(now time.Duration, kind schema.Kind) bool {
	switch kind {
	case schema.KindSnapshot:
		s.watch.snapshots++
		return s.watch.snapshots <= maxSnapshotsPerUpdate
	case schema.KindWelcome:
		if !(wire.Quota{PerSecond: matchesPerSecond, Burst: matchBurst}).Spend(&s.watch.matchesPaidUntil, now) {
			s.end(Ending{Dismissed, fmt.Sprintf("the server starts more than %d matches a second", matchesPerSecond)})
			return false
		}
	default:
	}
	return true
}

// refuse drops a message that cannot be read. Only a Welcome cannot be done without.
func (s *Session) refuse(now time.Duration, kind schema.Kind, fault error) {
	s.stats.Malformed++
	s.watch.fault = fault
	s.watch.faultAt = now
	if kind == schema.KindWelcome {
		s.end(Ending{BadMap, fmt.Sprintf("the server's match cannot be loaded: %v", fault)})
	}
}

// checkProgress ends a session that is getting nowhere.
func (s *Session) checkProgress(now time.Duration) {
	switch silent := now-s.heardAt > silenceLimit; {
	case silent && s.watch.fault != nil && s.watch.faultAt >= s.heardAt:
		s.end(Ending{TimedOut, fmt.Sprintf("the server sends what cannot be read: %v", s.watch.fault)})
	case silent:
		s.end(Ending{TimedOut, "the server stopped sending the match"})
	case s.state == Downloading && s.download.active && now-s.download.steppedAt > mapStepLimit:
		s.end(Ending{TimedOut, fmt.Sprintf("the map comes too slowly: under %d KiB in a minute", wire.StreamStepBytes>>10)})
	}
}
