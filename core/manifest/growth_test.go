package manifest

import (
	"fmt"
	"testing"
)

// BenchmarkGrowth reads 1,000 paths and 10,000, for docs/reference/limits.md.
func BenchmarkGrowth(b *testing.B) {
	for _, times := range []int{1, 10} {
		b.Run(fmt.Sprintf("manifest/%dx", times), func(b *testing.B) {
			m := Manifest{}
			for i := range 1000 * times {
				m[fmt.Sprintf("textures/%05d.png", i)] = [32]byte{byte(i)}
			}
			file := m.Encode()
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Parse("m", file); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
