//go:build !purego

package sim

//go:noescape
func addSamples(e *feetBounds, samples []poseSample)
