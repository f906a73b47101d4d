package wire

import (
	"fmt"
	"slices"
	"testing"

	"github.com/salient-net/salient/schema"
)

// BenchmarkGrowth decodes a message of 6 lines of chat and one of 60, for docs/reference/limits.md.
func BenchmarkGrowth(b *testing.B) {
	for _, times := range []int{1, 10} {
		b.Run(fmt.Sprintf("message/%dx", times), func(b *testing.B) {
			line := Note{Kind: schema.NoteKindChat, Name: "a name", Data: []byte("two of them are at the bridge")}
			channel, data := new(Encoder).Encode(&Notes{Notes: slices.Repeat([]Note{line}, 6*times)})
			decoder := FromServer()
			b.ReportAllocs()
			for b.Loop() {
				if _, err := decoder.Decode(channel, data); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
