package store

import (
	"sync"
	"sync/atomic"
	"time"
)

// A wall clock can be set to any time. So sessions, tickets, queue entries and listings expire by a steady
// time, which each lobby advances with its monotonic clock and shares through the table clock. The database's
// wall clock is used only for dates, and to count the time during which no lobby ran.
const (
	// maxDrift is how far the wall clock may drift from the steady time between two syncs. More counts as a jump.
	maxDrift = 5 * time.Second
	// DateDelay is how long after a jump of the wall clock the new time is trusted for dates.
	DateDelay = time.Minute
	// PruneDelay is how long the deletion of old history is suspended after the wall clock jumps, as deleting cannot be
	// undone.
	PruneDelay = 24 * time.Hour
)

// Clocks lets a test replace the clocks.
type Clocks struct {
	// Elapsed is this machine's monotonic clock.
	Elapsed func() time.Duration
	// Wall replaces the database's clock, unless it is nil.
	Wall func() time.Time
}

// A clock is one lobby's view of the shared time.
type clock struct {
	Clocks
	// originMs is the steady time at which Elapsed was zero. It only grows, and originMutex guards its writes.
	originMs    atomic.Int64
	originMutex sync.Mutex
	// dateOffsetMs is how far dates are ahead of the steady time.
	dateOffsetMs atomic.Int64
}

// A clockRow is the one row of the table clock: the steady and wall times at the last sync of any lobby.
type clockRow struct {
	steadyMs, wallMs, dateOffsetMs int64
	// jumpedMs is the steady time at which the wall clock was last seen to jump.
	jumpedMs int64
}

const clockColumns = `steady_ms, wall_ms, date_offset_ms, jumped_ms`

func (r *clockRow) fields() args { return args{&r.steadyMs, &r.wallMs, &r.dateOffsetMs, &r.jumpedMs} }

// advance returns the row for a later reading of the two times.
func (r clockRow) advance(steadyMs, wallMs int64) clockRow {
	passedMs := steadyMs - r.steadyMs
	driftMs := wallMs - r.wallMs - passedMs
	// A long gap with no lobby also counts as a jump, as it looks the same as a machine that booted with a wrong clock.
	if r.wallMs != 0 && (max(driftMs, -driftMs) > maxDrift.Milliseconds() || passedMs > PruneDelay.Milliseconds()) {
		r.jumpedMs = steadyMs
	}
	if steadyMs-r.jumpedMs >= DateDelay.Milliseconds() {
		r.dateOffsetMs = wallMs - steadyMs
	}
	r.steadyMs = steadyMs
	r.wallMs = wallMs
	return r
}

// NowMs is the steady time, by which everything expires. It equals the Unix time unless the wall clock has ever jumped.
func (c *clock) NowMs() int64 { return c.originMs.Load() + c.Elapsed().Milliseconds() }

// dateMs is the Unix time, for dates that people read.
func (c *clock) dateMs() int64 { return c.NowMs() + c.dateOffsetMs.Load() }

// dateOf returns the date of a steady time.
func (c *clock) dateOf(steadyMs int64) time.Time {
	return time.UnixMilli(steadyMs + c.dateOffsetMs.Load()).UTC()
}

// catchUp moves the steady time forward to nowMs, and never back.
func (c *clock) catchUp(nowMs int64) {
	c.originMutex.Lock()
	defer c.originMutex.Unlock()
	c.originMs.Store(max(c.originMs.Load(), nowMs-c.Elapsed().Milliseconds()))
}

func (c *clock) wallMs(t *tx) (nowMs int64) {
	if c.Wall != nil {
		return c.Wall().UnixMilli()
	}
	t.row(t.nowMs, nil, &nowMs)
	return nowMs
}

// startClock resumes the steady time from the last sync, adding the wall-clock time that has passed since.
func (c *clock) startClock(t *tx) error {
	var row clockRow
	t.row(`SELECT `+clockColumns+` FROM clock`, nil, row.fields()...)
	c.catchUp(row.steadyMs + max(c.wallMs(t)-row.wallMs, 0))
	c.dateOffsetMs.Store(row.dateOffsetMs)
	return nil
}

// syncClock gives this lobby and the table the later of their two steady times.
func (c *clock) syncClock(t *tx) {
	var row clockRow
	// The update locks the row.
	if !t.row(`UPDATE clock SET steady_ms = steady_ms RETURNING `+clockColumns, nil, row.fields()...) {
		return
	}
	c.catchUp(row.steadyMs)
	row = row.advance(c.NowMs(), c.wallMs(t))
	if t.exec(`UPDATE clock SET (`+clockColumns+`) = ($1, $2, $3, $4)`, row.steadyMs, row.wallMs, row.dateOffsetMs, row.jumpedMs) == 1 {
		c.dateOffsetMs.Store(row.dateOffsetMs)
	}
}

// dateIsSettled reports whether the wall clock has not jumped for PruneDelay.
func (c *clock) dateIsSettled(t *tx) bool {
	var jumpedMs int64
	t.row(`SELECT jumped_ms FROM clock`, nil, &jumpedMs)
	return c.NowMs()-jumpedMs >= PruneDelay.Milliseconds()
}
