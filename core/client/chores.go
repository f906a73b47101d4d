package client

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// A chore is slow work, which must not touch the session. What it returns, unless nil, runs on the session's goroutine.
type chore func(ctx context.Context) (finish func(now time.Duration))

// chores are the slow work that must not hold up the session.
type chores struct {
	ctx    context.Context
	cancel context.CancelFunc
	// loadingMap is set while a map is looked for or unpacked. One at a time bounds the memory that they take.
	loadingMap bool
	// lastWrite is that of the newest write of a part. Each waits for the one before.
	lastWrite pendingWrite

	mu       sync.Mutex
	finishes []func(now time.Duration)
}

// A pendingWrite is closed when the write is over. Nil stands for none.
type pendingWrite chan struct{}

func (w pendingWrite) wait() {
	if w != nil {
		<-w
	}
}

func (w pendingWrite) over() bool {
	select {
	case <-w:
		return true
	default:
		return w == nil
	}
}

func (c *chores) context() context.Context {
	if c.ctx == nil {
		c.ctx, c.cancel = context.WithCancel(context.Background())
	}
	return c.ctx
}

func (c *chores) post(finish func(now time.Duration)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.finishes = append(c.finishes, finish)
}

// next returns nil if no chore waits to be finished.
func (c *chores) next() func(now time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.finishes) == 0 {
		return nil
	}
	finish := c.finishes[0]
	c.finishes[0] = nil
	c.finishes = c.finishes[1:]
	return finish
}

// startChore runs work through Config.Background. It is finished in a later Update.
func (s *Session) startChore(work chore) {
	c := &s.chores
	ctx := c.context()
	run := func() {
		// The session's owner cannot guard this goroutine, and a panic would take the game down.
		defer func() {
			if cause := recover(); cause != nil {
				c.post(func(time.Duration) { panic(fmt.Sprint("in the background: ", cause)) })
			}
		}()
		if finish := work(ctx); finish != nil {
			c.post(finish)
		}
	}
	if s.config.Background == nil {
		run()
	} else {
		s.config.Background(run)
	}
}

func (s *Session) loadsInline() bool { return s.config.LoadInline || s.config.Background == nil }

// startWrite runs a write to the store, after all the earlier ones. It outlasts the session.
func (s *Session) startWrite(write func()) {
	if s.loadsInline() {
		write()
		return
	}
	previous, done := s.chores.lastWrite, make(pendingWrite)
	s.chores.lastWrite = done
	s.startChore(func(context.Context) func(time.Duration) {
		defer close(done)
		previous.wait()
		write()
		return nil
	})
}

func (s *Session) finishChores(now time.Duration) {
	for s.state != Closed {
		finish := s.chores.next()
		if finish == nil {
			break
		}
		finish(now)
	}
	if s.chores.loadingMap || len(s.audit.waiting) > 0 && s.state != Playing {
		s.heardAt = now // it is the server that waits
	}
	s.fetchNext(now)
}

// stopChores ends all work in the background, and keeps what a later session can go on from.
func (s *Session) stopChores() {
	if s.chores.cancel != nil {
		s.chores.cancel()
	}
	s.storePart()
	s.download = download{}
	for _, b := range s.blobs.queue {
		b.part = nil
		b.state = BlobFailed
		b.err = ErrNotPlaying
	}
	s.blobs.queue = nil
}
