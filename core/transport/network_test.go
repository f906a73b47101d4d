package transport

import (
	"net/netip"
	"testing"
)

func TestANetworkIsOneIPv4AddressOrAnIPv6Slash64(t *testing.T) {
	for address, want := range map[string]string{
		"192.0.2.7":            "192.0.2.7/32",
		"::ffff:192.0.2.7":     "192.0.2.7/32",
		"2001:db8:1:2:3:4:5:6": "2001:db8:1:2::/64",
		"fe80::1%eth0":         "fe80::/64",
	} {
		if got := Network(netip.MustParseAddr(address)); got != netip.MustParsePrefix(want) {
			t.Errorf("Network(%s) = %v, want %s", address, got, want)
		}
	}
	if got := Network(netip.Addr{}); got.IsValid() {
		t.Errorf("no address is in the network %v", got)
	}
}
