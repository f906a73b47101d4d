package store

import (
	"net/netip"

	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
)

// A Beat is a heartbeat, with what the lobby has seen of it.
type Beat struct {
	lobbyclient.Heartbeat
	// Detected is set for a server that has left its host to the lobby. Address then has the host that this heartbeat came
	// from, or is empty if the server does not listen on that family.
	Detected bool
}

// errNoAddress is for a server whose heartbeats have come only over a family that it does not listen on.
var errNoAddress = refuse("invalid", "address", "address is for IPv4 alone, and the heartbeat came over IPv6: set the server's public_address")

// mergeAddresses returns a server's addresses, given those that it had. A heartbeat shows the address of one family, so
// the other family's is kept. IPv4 comes first.
func (b *Beat) mergeAddresses(had ...string) (address, other string) {
	if !b.Detected {
		return b.Address, b.OtherAddress
	}
	var ipv4, ipv6 string
	for _, text := range append(had, b.Address) {
		if parsed, _ := netip.ParseAddrPort(text); parsed.Addr().Is4() {
			ipv4 = text
		} else if parsed.IsValid() {
			ipv6 = text
		}
	}
	if ipv4 == "" {
		return ipv6, ""
	}
	return ipv4, ipv6
}
