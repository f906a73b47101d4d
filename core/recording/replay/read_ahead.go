package replay

import (
	"fmt"
	"sync/atomic"
)

// A sceneAhead is a scene that is read on another goroutine.
type sceneAhead struct {
	offset int64
	read   atomic.Pointer[sceneRead]
}

type sceneRead struct {
	scene *scene
	err   error
}

// result returns nil unless it is that scene, and has been read.
func (a *sceneAhead) result(at located) *sceneRead {
	if a == nil || a.offset != at.offset {
		return nil
	}
	return a.read.Load()
}

// ReadAhead has background read the next scene, and returns the last tick to which Advance can go without
// reading. That is below Tick while the cursor is at the end of a replay that has just grown.
func (c *Cursor) ReadAhead(background func(work func())) int {
	r, end := c.reader, c.scene.first+len(c.scene.moments)
	if end == r.Last() {
		return end
	}
	at := r.sceneAfter(end)
	if c.ahead == nil {
		ahead := &sceneAhead{offset: at.offset}
		c.ahead = ahead
		background(func() { ahead.read.Store(r.readSceneGuarded(at)) })
	}
	// Advance enters a scene as it reaches the end of the one before.
	switch {
	case c.ahead.result(at) == nil:
		return end - 1
	case at.last == r.Last():
		return at.last
	default:
		return at.last - 1
	}
}

// readSceneGuarded turns a panic into an error, as the reader's owner cannot guard another goroutine.
func (r *Reader) readSceneGuarded(at located) (read *sceneRead) {
	defer func() {
		if cause := recover(); cause != nil {
			read = &sceneRead{err: fmt.Errorf("internal error: %v", cause)}
		}
	}()
	s, err := r.readScene(at)
	return &sceneRead{s, err}
}
