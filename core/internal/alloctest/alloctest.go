// Package alloctest measures allocation, for tests that limit the memory used to reject bad input.
package alloctest

import "runtime"

// Bytes returns how many bytes the whole process allocates during some work, so the test must not be parallel.
func Bytes(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}
