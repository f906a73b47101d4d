package sim

// HistoryFrames is how many frames a History keeps.
const HistoryFrames = 60

// A History is a ring of the most recent frames. A frame that it returns is valid until it is
// overwritten: HistoryFrames pushes later, or sooner after a rewind.
type History struct {
	frames        [HistoryFrames]Frame
	newest, count int
}

// Reset forgets every frame, and starts again from a copy of first.
func (h *History) Reset(first *Frame) {
	h.frames[h.newest].CopyFrom(first)
	h.count = 1
}

// Newest returns the latest frame. Reset must have been called.
func (h *History) Newest() *Frame { return &h.frames[h.newest] }

// Push makes room for the frame after the newest, and returns both for World.Advance.
func (h *History) Push() (next, current *Frame) {
	current = h.Newest()
	h.newest = (h.newest + 1) % HistoryFrames
	h.count = min(h.count+1, HistoryFrames)
	return h.Newest(), current
}

// At returns the frame of a tick, or nil if it is too old or yet to come.
func (h *History) At(tick Tick) *Frame { return h.back(int64(h.Newest().Tick.Since(tick))) }

// AtMillis returns the frame that was current a number of milliseconds after the match began,
// or nil if it is too old or yet to come.
func (h *History) AtMillis(ms int64) *Frame {
	if ms < 0 || ms > 1<<40 {
		return nil
	}
	return h.back(int64(h.Newest().Age) - ms*TickRate/1000)
}

// Rewind rolls back to a tick: it makes that frame the newest and returns it, or nil if it is not held.
func (h *History) Rewind(tick Tick) *Frame {
	frame := h.At(tick)
	if frame != nil {
		back := h.Newest().Tick.Since(tick)
		h.newest = (h.newest - back + HistoryFrames) % HistoryFrames
		h.count -= back
	}
	return frame
}

func (h *History) back(ticks int64) *Frame {
	if ticks < 0 || ticks >= int64(h.count) {
		return nil
	}
	return &h.frames[(h.newest-int(ticks)+HistoryFrames)%HistoryFrames]
}
