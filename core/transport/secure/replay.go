package secure

// windowSize is how many of the latest counters are remembered: an unreliable message may be
// overtaken by fewer than this. The rest of the 16-bit range, 64,512, may be lost in a row.
const windowSize = 1024

// A replayWindow knows which unreliable messages have come.
type replayWindow struct {
	end  uint64                  // one past the highest counter seen
	seen [windowSize / 64]uint64 // a ring of bits for the windowSize counters below end
}

// expand returns the first counter, from the start of the window on, that ends in these bits. A
// message from before the window is thus taken for a later one, and fails to open.
func (w *replayWindow) expand(low uint16) uint64 {
	start := w.end - min(w.end, windowSize)
	return start + uint64(low-uint16(start))
}

func (w *replayWindow) bit(counter uint64) (word *uint64, mask uint64) {
	return &w.seen[counter%windowSize/64], 1 << (counter % 64)
}

// has and add take a counter from expand.
func (w *replayWindow) has(counter uint64) bool {
	word, mask := w.bit(counter)
	return counter < w.end && *word&mask != 0
}

func (w *replayWindow) add(counter uint64) {
	for skipped := w.end; skipped < min(counter, w.end+windowSize); skipped++ {
		word, mask := w.bit(skipped)
		*word &^= mask
	}
	w.end = max(w.end, counter+1)
	word, mask := w.bit(counter)
	*word |= mask
}
