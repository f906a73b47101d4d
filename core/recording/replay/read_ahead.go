package replay

import (
	"fmt"
	"sync/atomic"
)

// A segmentAhead is a segment that is being read on another goroutine.
type segmentAhead struct {
	offset int64
	read   atomic.Pointer[segmentRead]
}

type segmentRead struct {
	segment *segment
	err     error
}

// result returns what was read, or nil if the read is unfinished or is of another segment.
func (a *segmentAhead) result(at indexedRecord) *segmentRead {
	if a == nil || a.offset != at.offset {
		return nil
	}
	return a.read.Load()
}

// ReadAhead starts to decode the next segment, through background. It returns the last tick that Advance can reach
// without decoding. That is less than Tick while the cursor is at the old end of a replay that has just grown.
func (c *Cursor) ReadAhead(background func(work func())) int {
	r, end := c.reader, c.segment.first+len(c.segment.updates)
	if end == r.Last() {
		return end
	}
	at := r.segmentAfter(end)
	if c.ahead == nil {
		ahead := &segmentAhead{offset: at.offset}
		c.ahead = ahead
		background(func() { ahead.read.Store(r.readSegmentGuarded(at)) })
	}
	// Advance loads the next segment as soon as it reaches the last tick of the current one.
	switch {
	case c.ahead.result(at) == nil:
		return end - 1
	case at.last == r.Last():
		return at.last
	default:
		return at.last - 1
	}
}

// readSegmentGuarded turns a panic into an error, as the reader's owner cannot recover one on another goroutine.
func (r *Reader) readSegmentGuarded(at indexedRecord) (read *segmentRead) {
	defer func() {
		if cause := recover(); cause != nil {
			read = &segmentRead{err: fmt.Errorf("internal error: %v", cause)}
		}
	}()
	s, err := r.readSegment(at)
	return &segmentRead{s, err}
}
