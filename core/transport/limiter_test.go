package transport

import (
	"net/netip"
	"testing"
	"time"
)

func TestAReplyLimiterForgetsIdleNetworks(t *testing.T) {
	l := NewReplyLimiter(Rate{PerSecond: 10, Burst: 10}, Rate{PerSecond: 1000, Burst: 100})
	for i := range 10 * maxNetworks {
		from := netip.AddrFrom4([4]byte{10, 0, byte(i >> 8), byte(i)})
		if !l.Allow(time.Duration(i)*2*time.Millisecond, from, 1) || len(l.byNetwork) > maxNetworks {
			t.Fatalf("%v was refused, or %d networks are remembered", from, len(l.byNetwork))
		}
	}
}
