//go:build !amd64 || purego

package sim

func stretch(e *extent, marks []footprint) { stretchPortable(e, marks) }
