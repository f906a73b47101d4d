// Package workers spreads a loop over long-lived goroutines, without allocating. A loop whose
// items each write only their own output gives the same result on any number of them.
package workers

import "sync/atomic"

const (
	// A loop is cut into about batchesEach batches for each worker, so that they end together.
	batchesEach = 16
	// patience is how many times a worker polls while spinning, before it sleeps. That takes about as long as waking it
	// would: some tens of microseconds.
	patience = 40_000
)

// A Pool runs one loop at a time. Its caller never waits for a worker to wake: one that comes too late
// finds the work done.
type Pool struct {
	wake []chan struct{}
	done chan struct{}

	// A worker reads these only once it has claimed a batch.
	job                   func(worker, item int)
	items, batch, batches int
	// unclaimed counts the batches that no worker has taken, and may go below zero. unfinished counts one more for the
	// caller, until the caller sleeps.
	unclaimed, unfinished atomic.Int64
	expecting             atomic.Bool
}

// New returns a pool of count workers, of which the caller of Each is the first. So a pool of one
// starts no goroutine.
func New(count int) *Pool {
	p := &Pool{done: make(chan struct{}, 1)}
	for worker := 1; worker < count; worker++ {
		wake := make(chan struct{}, 1)
		p.wake = append(p.wake, wake)
		go func() {
			for range wake {
				p.help(worker)
			}
		}()
	}
	return p
}

// Count returns how many workers the pool has. A job's worker is below it.
func (p *Pool) Count() int { return len(p.wake) + 1 }

// Each calls job once for every item below items, and returns when all are done. It wakes one worker
// for each share of the items beyond the first; a share should be some tens of microseconds of work.
func (p *Pool) Each(items, share int, job func(worker, item int)) {
	if items == 0 {
		return
	}
	p.job = job
	p.items = items
	p.batch = max(items/(batchesEach*p.Count()), 1)
	p.batches = (items + p.batch - 1) / p.batch
	p.unfinished.Store(int64(p.batches) + 1)
	p.unclaimed.Store(int64(p.batches))
	for _, wake := range p.wake[:min(len(p.wake), (items-1)/share)] {
		select {
		case wake <- struct{}{}:
		default: // the worker already has a wake-up pending
		}
	}
	p.work(0)
	for range patience {
		if p.unfinished.Load() == 1 {
			return
		}
	}
	if p.unfinished.Add(-1) > 0 {
		<-p.done
	}
}

// Expect says whether several loops are about to run in quick succession. While that is set, a worker that is awake
// spins briefly for the next loop, so it can help with loops too short to be worth a wake-up.
func (p *Pool) Expect(more bool) { p.expecting.Store(more) }

func (p *Pool) help(worker int) {
	p.work(worker)
	for looks := 0; looks < patience && p.expecting.Load(); looks++ {
		if p.unclaimed.Load() > 0 {
			p.work(worker)
			looks = 0
		}
	}
}

func (p *Pool) work(worker int) {
	for {
		left := int(p.unclaimed.Add(-1))
		if left < 0 {
			return
		}
		first := (p.batches - 1 - left) * p.batch
		for item := first; item < min(first+p.batch, p.items); item++ {
			p.job(worker, item)
		}
		if p.unfinished.Add(-1) == 0 {
			p.done <- struct{}{}
		}
	}
}

// Close ends the goroutines.
func (p *Pool) Close() {
	for _, wake := range p.wake {
		close(wake)
	}
	p.wake = nil
}
