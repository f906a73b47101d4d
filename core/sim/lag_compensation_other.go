//go:build !amd64 || purego

package sim

func addSamples(e *feetBounds, samples []poseSample) { addSamplesPortable(e, samples) }
