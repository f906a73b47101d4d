package pck

import (
	"bytes"
	"fmt"
	"testing"
)

// BenchmarkGrowth lists 5,000 files and 50,000, for docs/reference/limits.md.
func BenchmarkGrowth(b *testing.B) {
	for _, times := range []int{1, 10} {
		b.Run(fmt.Sprintf("pack/%dx", times), func(b *testing.B) {
			count := 5000 * times
			file := join(header{Magic: magic, Format: 2}, uint32(count), bytes.Repeat(join(uint32(12), []byte("res://a.png\x00"), entry{Size: 5}), count))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := list(file); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
