package transport

import (
	"net/netip"
	"slices"
	"testing"
)

func TestANetworkIsOneIPv4AddressOrAnIPv6Slash64(t *testing.T) {
	for address, want := range map[string]string{
		"192.0.2.7":            "192.0.2.7/32",
		"::ffff:192.0.2.7":     "192.0.2.7/32",
		"2001:db8:1:2:3:4:5:6": "2001:db8:1:2::/64",
		"fe80::1%eth0":         "fe80::1/128",
		"64:ff9b::c000:207":    "64:ff9b::c000:207/128",
	} {
		if got := Network(netip.MustParseAddr(address)); got != netip.MustParsePrefix(want) {
			t.Errorf("Network(%s) = %v, want %s", address, got, want)
		}
	}
	if got := Network(netip.Addr{}); got.IsValid() {
		t.Errorf("no address is in the network %v", got)
	}
}

func TestAFloodFromOneSlash64EvictsOnlyItself(t *testing.T) {
	oldestFirst := []string{"192.0.2.1", "192.0.2.1", "2001:db8::1", "2001:db8::2", "2001:db8::3", "2001:db8::4"}
	if got := ChooseEvictions(oldestFirst, 4, netip.MustParseAddr); !slices.Equal(got, oldestFirst[2:4]) {
		t.Errorf("evicted %v", got)
	}
}
