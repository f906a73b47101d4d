package record

import (
	"slices"
	"sync"
	"time"
)

const (
	// maxBufferBytes is about six times what 128 players produce in MaxWatchDelay, so the largest match fits too.
	maxBufferBytes = 64 << 20
	// maxMapsBytes limits the compressed maps of the buffered matches that have ended.
	maxMapsBytes = 256 << 20
	// maxLag is how far a spectator may fall behind the delay. It must cover the download of a map.
	maxLag = 2 * time.Minute
)

// A delayBuffer holds chunks back for the spectators' delay, and then keeps them for maxLag. All spectators read
// the same buffer. Chunks are numbered from the first ever added.
type delayBuffer struct {
	delay time.Duration

	mu      sync.Mutex
	entries []entry
	dropped int
	bytes   int
}

type entry struct {
	chunk
	due time.Time
}

func (b *delayBuffer) add(c chunk, now time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.entries = append(b.entries, entry{c, now.Add(b.delay)})
	b.bytes += len(c.record)
	old := b.pastMapLimit()
	for _, e := range b.entries[:old] {
		b.bytes -= len(e.record)
	}
	for ; old < len(b.entries)-1 && (b.bytes > maxBufferBytes || now.Sub(b.entries[old].due) > maxLag); old++ {
		b.bytes -= len(b.entries[old].record)
	}
	b.entries = slices.Delete(b.entries, 0, old)
	b.dropped += old
}

// pastMapLimit returns how many of the oldest entries must be dropped for the maps to fit. The newest always
// stays. It adds the sizes up on each call, as a map may be compressed only after its match has ended.
func (b *delayBuffer) pastMapLimit() int {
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

// start returns the number of the chunk to join at: the newest that is due or, if that ended its
// match or there is none, the next.
func (b *delayBuffer) start(now time.Time) int {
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

// get returns a chunk if its delay has passed. lost means that the buffer has already dropped it.
func (b *delayBuffer) get(number int, now time.Time) (c chunk, due, lost bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	at := number - b.dropped
	if at < 0 || at >= len(b.entries) || b.entries[at].due.After(now) {
		return chunk{}, false, at < 0
	}
	return b.entries[at].chunk, true, false
}
