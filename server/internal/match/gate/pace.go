package gate

import "time"

// Waking costs more than the work on a tick's datagrams, and inputs are needed only once a tick. So
// the gate reads the socket when a tick is due, and otherwise only after one of these.
const (
	// playInterval is longer than a tick, so it matters only when the tick loop is held up.
	playInterval = 25 * time.Millisecond
	// eagerInterval is for what waits on the gate alone: a download's window, handshakes, and the
	// queries to an empty server.
	eagerInterval = 4 * time.Millisecond
	// quietInterval is for a server that no one talks to.
	quietInterval = 100 * time.Millisecond
	// floodInterval is the shortest.
	floodInterval = time.Millisecond

	// lingering is how long a reason to read more often lasts.
	lingering = time.Second
	// headroom is how many times faster than of late datagrams may come, and still fit the socket.
	headroom = 4
)

// A pace says how long the socket may go unread.
type pace struct {
	// backlog is how many datagrams the socket holds.
	backlog  int
	polledAt time.Duration

	heardUntil, eagerUntil time.Duration
	// crowded is the interval that the traffic calls for, until crowdedUntil.
	crowded, crowdedUntil time.Duration
}

func (p *pace) hurry(now time.Duration) { p.eagerUntil = now + lingering }

// polled notes how many datagrams a poll found.
func (p *pace) polled(now time.Duration, datagrams uint64) {
	elapsed := max(now-p.polledAt, floodInterval)
	p.polledAt = now
	if datagrams == 0 {
		return
	}
	p.heardUntil = now + lingering
	safe := min(elapsed, quietInterval) * time.Duration(p.backlog) / time.Duration(headroom*datagrams)
	if datagrams >= uint64(p.backlog) { // it may have overflowed, so the true rate is unknown
		safe = 0
	}
	if safe < playInterval && (safe <= p.crowded || now >= p.crowdedUntil) {
		p.crowded = max(safe, floodInterval)
		p.crowdedUntil = now + lingering
	}
}

// next returns when to poll, unless a tick comes first.
func (p *pace) next(peers int) time.Duration {
	interval := playInterval
	switch {
	case p.polledAt < p.eagerUntil, peers == 0 && p.polledAt < p.heardUntil:
		interval = eagerInterval
	case peers == 0:
		interval = quietInterval
	}
	if p.polledAt < p.crowdedUntil {
		interval = min(interval, p.crowded)
	}
	return p.polledAt + interval
}
