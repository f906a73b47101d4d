package obj

import (
	"bytes"
	"fmt"
	"testing"
)

// BenchmarkGrowth reads 600,000 triangles and ten times that, for docs/reference/limits.md.
func BenchmarkGrowth(b *testing.B) {
	for _, times := range []int{1, 10} {
		b.Run(fmt.Sprintf("obj/%dx", times), func(b *testing.B) {
			var text []byte
			for i := range 300_000 * times {
				text = fmt.Appendf(text, "v %d 0 %d\nv %[1]d 0 %[2]d.5\nv %[1]d.5 0 %[2]d.5\nv %[1]d.5 0 %[2]d\nf -4 -3 -2 -1\n", 1000+i%1000, 1000+i/1000)
			}
			b.ReportAllocs()
			for b.Loop() {
				if _, err := read(bytes.NewReader(text), "a.obj", 1, unmoved, quiet); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
