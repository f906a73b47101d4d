package textfile

import (
	"fmt"
	"testing"
)

// BenchmarkGrowth reads as many keys as the default rules have, ten times that, and nearly the limit,
// for docs/limits.md.
func BenchmarkGrowth(b *testing.B) {
	for _, times := range []int{1, 10, 32} {
		b.Run(fmt.Sprintf("toml/%dx", times), func(b *testing.B) {
			text := numbered("k%d = 1\n", 250*times)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := parse(text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
