//go:build !amd64 || purego

package interest

func (c *rangeScan) measure(f *viewVolume, feet *positionBlock) { c.measurePortable(f, feet) }
