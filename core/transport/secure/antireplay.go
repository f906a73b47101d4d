package secure

// windowSize is how many of the latest counters are remembered: an unreliable message may be
// overtaken by fewer than this. The rest of the 16-bit range, 64,512, may be lost in a row.
const windowSize = 1024

// An antiReplayWindow records which counters have been received, to reject duplicates.
type antiReplayWindow struct {
	end  uint64                  // one past the highest counter seen
	seen [windowSize / 64]uint64 // a ring of bits for the windowSize counters below end
}

// expand restores a full counter from its low 16 bits: the first match at or after the window's start. A
// message older than the window gets a wrong counter, and so fails to decrypt.
func (w *antiReplayWindow) expand(low uint16) uint64 {
	start := w.end - min(w.end, windowSize)
	return start + uint64(low-uint16(start))
}

func (w *antiReplayWindow) bit(counter uint64) (word *uint64, mask uint64) {
	return &w.seen[counter%windowSize/64], 1 << (counter % 64)
}

// has reports whether a counter from expand was received before.
func (w *antiReplayWindow) has(counter uint64) bool {
	word, mask := w.bit(counter)
	return counter < w.end && *word&mask != 0
}

func (w *antiReplayWindow) add(counter uint64) {
	for skipped := w.end; skipped < min(counter, w.end+windowSize); skipped++ {
		word, mask := w.bit(skipped)
		*word &^= mask
	}
	w.end = max(w.end, counter+1)
	word, mask := w.bit(counter)
	*word |= mask
}
