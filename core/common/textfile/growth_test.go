package textfile

import (
	"fmt"
	"testing"
)

// BenchmarkGrowth reads about as many keys as the default rules have, and ten times that, for
// docs/reference/limits.md. They are in tables of 25, or else all in one, which is the decoder's worst case.
func BenchmarkGrowth(b *testing.B) {
	measure := func(job string, times int, text string) {
		b.Run(fmt.Sprintf("%s/%dx", job, times), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := parse(text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	for _, times := range []int{1, 10} {
		measure("tables", times, numbered("[t%d]\n"+numbered("k%d = 1\n", 25), 10*times))
	}
	for _, times := range []int{1, 10, 32} { // the last is near the limit
		measure("keys", times, numbered("k%d = 1\n", 250*times))
	}
}
