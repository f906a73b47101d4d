package client

import (
	"context"
	"fmt"
	"time"

	"github.com/salient-net/salient/core/wire"
)

// maxChores is one for each blob, and one for the audit.
const maxChores = wire.MaxOffers + 1

// chores are slow work that must not hold up the session.
type chores struct {
	ctx    context.Context
	cancel context.CancelFunc
	done   chan func()
}

// startChore runs work, which must not touch the session. What it returns runs in a later Update.
func (s *Session) startChore(work func(ctx context.Context) (finish func())) {
	c := &s.chores
	if c.done == nil {
		c.ctx, c.cancel = context.WithCancel(context.Background())
		c.done = make(chan func(), maxChores)
	}
	run := func() {
		// The session's owner cannot guard this goroutine, and a panic would take the game down.
		defer func() {
			if cause := recover(); cause != nil {
				c.done <- func() { panic(fmt.Sprint("in the background: ", cause)) }
			}
		}()
		c.done <- work(c.ctx)
	}
	if s.config.Background == nil {
		run()
	} else {
		s.config.Background(run)
	}
}

func (s *Session) finishChores(now time.Duration) {
	for len(s.chores.done) > 0 {
		(<-s.chores.done)()
	}
	if len(s.audit.waiting) > 0 && s.state != Playing {
		s.heardAt = now // it is the server that waits
	}
	s.fetchNext(now)
}

// stopChores ends all work in the background, and keeps what a later session can go on from.
func (s *Session) stopChores() {
	if s.chores.cancel != nil {
		s.chores.cancel()
	}
	s.download.keep(s.store())
	s.download = download{}
	for _, b := range s.blobs.queue {
		b.part, b.state, b.err = nil, BlobFailed, ErrNotPlaying
	}
	s.blobs.queue = nil
}
