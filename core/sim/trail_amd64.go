//go:build !purego

package sim

//go:noescape
func stretch(e *extent, marks []footprint)
