package client

import (
	"fmt"
	"time"

	"github.com/salient-net/salient/core/common/ratelimit"
	"github.com/salient-net/salient/core/netcode/wire"
)

// These limit the work that a faulty server can cause by sending many messages that are each valid.
const (
	// silenceLimit is how long a connected server may make no progress before the session ends.
	silenceLimit = 15 * time.Second
	// mapStepLimit is the time-out for each wire.StreamStepBytes of the map. It is twice the server's own.
	mapStepLimit = time.Minute
	// maxSnapshotsPerUpdate is the backlog of snapshots after a stall of three seconds. Any more are dropped unread.
	maxSnapshotsPerUpdate = 64
	// The rate limit on new matches from the server.
	matchesPerSecond, matchBurst = 2, 32
)

// A watchdog notices a server that has gone silent, or that sends too much.
type watchdog struct {
	// fedAt is when the server last made progress.
	fedAt time.Duration
	// snapshots counts the snapshots received since the last update.
	snapshots int
	matches   ratelimit.Limiter
	// unreadable is the error of the last message that could not be decoded, which came at unreadableAt.
	unreadable   error
	unreadableAt time.Duration
}

func newWatchdog() watchdog { return watchdog{matches: ratelimit.New(matchesPerSecond, matchBurst)} }

// feed records progress, which restarts the silenceLimit timer.
func (w *watchdog) feed(now time.Duration) { w.fedAt = now }

// allowSnapshot counts a snapshot, and reports whether to decode it.
func (w *watchdog) allowSnapshot() bool {
	w.snapshots++
	return w.snapshots <= maxSnapshotsPerUpdate
}

// checkMatchRate counts a Welcome, and returns an Ending if they come too often.
func (w *watchdog) checkMatchRate(now time.Duration) *Ending {
	if w.matches.Allow(now) {
		return nil
	}
	return &Ending{Dismissed, fmt.Sprintf("the server starts more than %d matches a second", matchesPerSecond)}
}

func (w *watchdog) recordUnreadable(now time.Duration, err error) {
	w.unreadable = err
	w.unreadableAt = now
}

// update returns an Ending if the server has made no progress for too long. mapIdle is how long the map's download has
// made none.
func (w *watchdog) update(now, mapIdle time.Duration) *Ending {
	w.snapshots = 0
	switch silent := now-w.fedAt > silenceLimit; {
	case silent && w.unreadable != nil && w.unreadableAt >= w.fedAt:
		return &Ending{TimedOut, fmt.Sprintf("the server sends what cannot be read: %v", w.unreadable)}
	case silent:
		return &Ending{TimedOut, "the server stopped sending the match"}
	case mapIdle > mapStepLimit:
		return &Ending{TimedOut, fmt.Sprintf("the map comes too slowly: under %d KiB in a minute", wire.StreamStepBytes>>10)}
	default:
		return nil
	}
}
