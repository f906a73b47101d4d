// Package alloctest is for tests that cap what a refusal may cost.
package alloctest

import "runtime"

// Bytes returns how many the whole process allocates during some work, so its test cannot be parallel.
func Bytes(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}
