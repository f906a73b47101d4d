package gate

import "time"

// Waking the goroutine costs more than handling a tick's datagrams, and inputs are needed only once a tick.
// So the gate reads the socket when a tick is due, and otherwise only after one of these intervals.
const (
	// playInterval is longer than a tick, so it applies only when the tick loop is late.
	playInterval = 25 * time.Millisecond
	// fastInterval applies to work that does not wait for ticks: downloads, handshakes, and status queries to
	// an empty server.
	fastInterval = 4 * time.Millisecond
	// idleInterval applies to a server with no traffic.
	idleInterval = 100 * time.Millisecond
	// floodInterval is the shortest interval.
	floodInterval = time.Millisecond

	// holdTime is how long a shorter interval stays in force after its cause.
	holdTime = time.Second
	// headroom is the factor by which traffic may grow before the socket's buffer overflows between two polls.
	headroom = 4
)

// A pollSchedule decides when the socket is next read, between ticks.
type pollSchedule struct {
	// backlog is how many datagrams the socket holds.
	backlog  int
	polledAt time.Duration

	activeUntil, fastUntil time.Duration
	// busyInterval is the interval that heavy traffic needs. It applies until busyUntil.
	busyInterval, busyUntil time.Duration
}

func (p *pollSchedule) speedUp(now time.Duration) { p.fastUntil = now + holdTime }

// polled adapts the schedule to the number of datagrams that a poll found.
func (p *pollSchedule) polled(now time.Duration, datagrams uint64) {
	elapsed := max(now-p.polledAt, floodInterval)
	p.polledAt = now
	if datagrams == 0 {
		return
	}
	p.activeUntil = now + holdTime
	safe := min(elapsed, idleInterval) * time.Duration(p.backlog) / time.Duration(headroom*datagrams)
	if datagrams >= uint64(p.backlog) { // the socket's buffer may have overflowed, so the true rate is unknown
		safe = 0
	}
	if safe < playInterval && (safe <= p.busyInterval || now >= p.busyUntil) {
		p.busyInterval = max(safe, floodInterval)
		p.busyUntil = now + holdTime
	}
}

// next returns when to poll, unless a tick comes first.
func (p *pollSchedule) next(peers int) time.Duration {
	interval := playInterval
	switch {
	case p.polledAt < p.fastUntil, peers == 0 && p.polledAt < p.activeUntil:
		interval = fastInterval
	case peers == 0:
		interval = idleInterval
	}
	if p.polledAt < p.busyUntil {
		interval = min(interval, p.busyInterval)
	}
	return p.polledAt + interval
}
