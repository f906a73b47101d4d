//go:build !amd64 || purego

package interest

func (c *scan) take(f *field, feet *places) { c.takePortable(f, feet) }
