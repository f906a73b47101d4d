package record

import (
	"slices"
	"sync"
	"time"
)

const (
	// maxBacklogBytes is about six times what 128 players make in MaxWatchDelay, so it also holds the largest match.
	maxBacklogBytes = 64 << 20
	// maxMapsBytes is for the packed maps of the matches that have ended.
	maxMapsBytes = 256 << 20
	// maxLag is how far a spectator may fall behind the delay. It must cover the download of a map.
	maxLag = 2 * time.Minute
)

// A backlog holds pieces back for the delay, and then keeps them for a while. Every spectator reads
// the same one, so they cost no memory of their own. Pieces are numbered from the first ever added.
type backlog struct {
	delay time.Duration

	mu      sync.Mutex
	entries []entry
	dropped int
	bytes   int
}

type entry struct {
	piece
	due time.Time
}

func (b *backlog) add(p piece, now time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.entries = append(b.entries, entry{p, now.Add(b.delay)})
	b.bytes += len(p.record)
	old := b.pastMapLimit()
	for _, e := range b.entries[:old] {
		b.bytes -= len(e.record)
	}
	for ; old < len(b.entries)-1 && (b.bytes > maxBacklogBytes || now.Sub(b.entries[old].due) > maxLag); old++ {
		b.bytes -= len(b.entries[old].record)
	}
	b.entries = slices.Delete(b.entries, 0, old)
	b.dropped += old
}

// pastMapLimit returns how many of the oldest entries must go for the maps to fit, sparing the newest. It
// counts afresh, as a map may be packed only after its match has ended.
func (b *backlog) pastMapLimit() int {
	var mapsBytes int64
	for i, e := range slices.Backward(b.entries) {
		if !e.last || e.match == nil {
			continue
		}
		mapsBytes += e.match.openingBytes.Load()
		if mapsBytes > maxMapsBytes {
			return min(i+1, len(b.entries)-1)
		}
	}
	return 0
}

// start returns the number of the piece to join at: the newest that is due or, if that ended its
// match or there is none, the next.
func (b *backlog) start(now time.Time) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	at := 0
	for at < len(b.entries) && !b.entries[at].due.After(now) {
		at++
	}
	if at > 0 && !b.entries[at-1].last {
		at--
	}
	return b.dropped + at
}

// get returns a piece once it is due. It is lost if it has been dropped.
func (b *backlog) get(number int, now time.Time) (p piece, due, lost bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	at := number - b.dropped
	if at < 0 || at >= len(b.entries) || b.entries[at].due.After(now) {
		return piece{}, false, at < 0
	}
	return b.entries[at].piece, true, false
}
