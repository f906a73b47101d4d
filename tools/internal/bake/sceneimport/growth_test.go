package sceneimport

import (
	"fmt"
	"testing"
)

// BenchmarkGrowth reads a tilted height map, which becomes 600,000 triangles, and ten times that, for
// docs/reference/limits.md.
func BenchmarkGrowth(b *testing.B) {
	for _, times := range []int{1, 10} {
		b.Run(fmt.Sprintf("scene/%dx", times), func(b *testing.B) {
			const width = 1001
			content := one("heights", fmt.Sprintf(`,"width":%d`, width), make([]float32, width*(300*times+1)), tilted)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Parse(content, 1); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
