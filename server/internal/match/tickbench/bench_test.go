package tickbench

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/sim"
)

// A fight is timed after the teams have had time to meet.
const (
	warmTicks  = 25 * sim.TickRate
	timedTicks = 15 * sim.TickRate
)

// BenchmarkTick plays each fight through once, whatever b.N is: run it with -benchtime 1x. An op is a tick.
func BenchmarkTick(b *testing.B) {
	run := func(f fight, workers int) {
		b.Run(fmt.Sprintf("%v/workers=%d", f, workers), func(b *testing.B) { measure(b, f, workers) })
	}
	run(fight{Map: "courtyard", Players: sim.DefaultPlayers}, 1)
	for _, players := range []int{32, 64, 128, 256, 384, 512} {
		run(fight{Map: "valley", Players: players}, 1)
	}
	run(fight{Map: "valley", Players: sim.MaxPlayers}, 2)
	for _, entities := range []int{500, 1000, 2500, 5000} {
		run(fight{Map: "valley", Players: sim.DefaultPlayers, Entities: entities}, 1)
	}
}

func heapBytes() uint64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return m.HeapAlloc
}

func measure(b *testing.B, f fight, workers int) {
	recorded := traceOf(b, f, warmTicks+timedTicks)
	open(b, f)
	heap := heapBytes()
	harness := newHarness(b, f, workers)
	for _, inputs := range recorded.Inputs[:warmTicks] {
		harness.prepare(inputs)
		harness.tick()
	}
	sentBytes := harness.sentBytes
	kills := harness.session.Counters().Kills
	times := make([]time.Duration, 0, timedTicks)
	var total time.Duration
	for _, inputs := range recorded.Inputs[warmTicks:] {
		harness.prepare(inputs)
		began := time.Now()
		harness.tick()
		times = append(times, time.Since(began))
		total += times[len(times)-1]
	}
	recorded.verify(b, harness)
	slices.Sort(times)
	seconds := sim.Duration(timedTicks).Seconds()
	killed := harness.session.Counters().Kills
	b.ReportMetric(float64(total)/timedTicks, "ns/op")
	b.ReportMetric(float64(times[timedTicks/2]), "p50-ns")
	b.ReportMetric(float64(times[timedTicks*99/100]), "p99-ns")
	b.ReportMetric(float64(harness.sentBytes-sentBytes)*8/1000/seconds/float64(f.Players), "kbps/client")
	b.ReportMetric(float64(killed[0]+killed[1]-kills[0]-kills[1])*60/seconds, "kills/min")
	b.ReportMetric(float64(heapBytes()-heap), "heap-B")
	runtime.KeepAlive(harness)
}
