package bans

import (
	"fmt"
	"net/netip"
	"path/filepath"
	"testing"
	"time"
)

// BenchmarkGrowth reads 1,000 bans and 10,000, for docs/reference/limits.md.
func BenchmarkGrowth(b *testing.B) {
	for _, times := range []int{1, 10} {
		b.Run(fmt.Sprintf("bans/%dx", times), func(b *testing.B) {
			path := filepath.Join(b.TempDir(), "bans.toml")
			list := make([]Entry, 1000*times)
			for i := range list {
				list[i] = Entry{Kind: Ban, Address: netip.PrefixFrom(netip.AddrFrom4([4]byte{127, byte(i >> 16), byte(i >> 8), byte(i)}), 32), Name: "a name", Reason: "a reason", Since: noon, Until: noon.Add(time.Hour)}
			}
			if err := writeFile(path, list); err != nil {
				b.Fatal(err)
			}
			b.ReportAllocs()
			for b.Loop() {
				if _, err := (document{}).reread(path); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
