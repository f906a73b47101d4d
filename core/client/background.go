package client

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// A job is slow work for another goroutine, where it may touch no part of the session. The function that it returns,
// unless nil, runs on the session's goroutine.
type job func(ctx context.Context) (finish func(now time.Duration))

// backgroundJobs runs jobs through Config.Background, and queues their results for the session's goroutine.
type backgroundJobs struct {
	// spawn is Config.Background.
	spawn func(work func())
	// loadsInline says that maps are loaded, and partial downloads stored, on the session's goroutine.
	loadsInline bool
	// ctx ends with the session.
	ctx    context.Context
	cancel context.CancelFunc

	mu       sync.Mutex
	finishes []func(now time.Duration)
}

func (b *backgroundJobs) init(spawn func(work func()), loadInline bool) {
	b.spawn = spawn
	b.loadsInline = loadInline || spawn == nil
	b.ctx, b.cancel = context.WithCancel(context.Background())
}

// start runs a job. A later finishOne runs what it returns.
func (b *backgroundJobs) start(work job) {
	run := func() {
		// The session's owner cannot recover a panic on this goroutine, so it is raised again on the session's.
		defer func() {
			if cause := recover(); cause != nil {
				b.enqueue(func(time.Duration) { panic(fmt.Sprint("in the background: ", cause)) })
			}
		}()
		if finish := work(b.ctx); finish != nil {
			b.enqueue(finish)
		}
	}
	if b.spawn == nil {
		run()
	} else {
		b.spawn(run)
	}
}

// finishOne finishes the job that was done first, and reports whether there was one.
func (b *backgroundJobs) finishOne(now time.Duration) bool {
	finish := b.dequeue()
	if finish != nil {
		finish(now)
	}
	return finish != nil
}

func (b *backgroundJobs) enqueue(finish func(now time.Duration)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.finishes = append(b.finishes, finish)
}

func (b *backgroundJobs) dequeue() func(now time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.finishes) == 0 {
		return nil
	}
	finish := b.finishes[0]
	b.finishes[0] = nil
	b.finishes = b.finishes[1:]
	return finish
}
