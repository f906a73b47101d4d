package workers

import (
	"sync"
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestEachItemIsDoneOnceAndEachWorkerDoesOneAtATime(t *testing.T) {
	for _, count := range []int{1, 2, 8} {
		p, busy := New(count), make([]sync.Mutex, count)
		for loop := range 1500 {
			p.Expect(loop%7 < 4)
			calls := make([]int, loop%300)
			p.Each(len(calls), 1+loop%50, func(worker, item int) {
				if !busy[worker].TryLock() {
					t.Errorf("worker %d is in two jobs", worker)
					return
				}
				calls[item]++
				busy[worker].Unlock()
			})
			for item, n := range calls {
				if n != 1 {
					t.Fatalf("with %d workers, item %d of %d was done %d times", count, item, len(calls), n)
				}
			}
		}
		p.Close()
	}
}

func TestEveryWorkerTakesPart(*testing.T) {
	const count = 4
	p := New(count)
	defer p.Close()
	for range 100 {
		// Unless each item has a worker of its own, this never ends.
		var met sync.WaitGroup
		met.Add(count)
		p.Each(count, 1, func(int, int) {
			met.Done()
			met.Wait()
		})
	}
}
