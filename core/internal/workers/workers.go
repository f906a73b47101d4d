// Package workers spreads a loop over long-lived goroutines, without allocating. A loop whose
// items each write only their own output gives the same result on any number of them.
package workers

import (
	"sync"
	"sync/atomic"
)

// batch is how many items a worker takes at once: enough to pay for waking it.
const batch = 16

// A Pool runs one loop at a time.
type Pool struct {
	wake    []chan struct{}
	helping sync.WaitGroup

	job   func(worker, item int)
	items int
	next  atomic.Int64
}

// New returns a pool of count workers, of which the caller of Each is the first. So a pool of one
// starts no goroutine.
func New(count int) *Pool {
	p := &Pool{}
	for worker := 1; worker < count; worker++ {
		wake := make(chan struct{}, 1)
		p.wake = append(p.wake, wake)
		go func() {
			for range wake {
				p.work(worker)
				p.helping.Done()
			}
		}()
	}
	return p
}

// Each calls job once for every item below items, and returns when all are done.
func (p *Pool) Each(items int, job func(worker, item int)) {
	p.job, p.items = job, items
	p.next.Store(0)
	helpers := max(min(len(p.wake), (items-1)/batch), 0)
	p.helping.Add(helpers)
	for _, wake := range p.wake[:helpers] {
		wake <- struct{}{}
	}
	p.work(0)
	p.helping.Wait()
}

func (p *Pool) work(worker int) {
	for {
		first := int(p.next.Add(batch)) - batch
		if first >= p.items {
			return
		}
		for item := first; item < min(first+batch, p.items); item++ {
			p.job(worker, item)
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
