package transport

import "net/netip"

// What IP and UDP add to each datagram, in bytes.
const (
	// MinHeaderBytes is for IPv4.
	MinHeaderBytes = 28
	// MaxHeaderBytes is for IPv6.
	MaxHeaderBytes = 48
)

// HeaderBytes returns what IP and UDP add to each datagram to or from an address.
func HeaderBytes(addr netip.Addr) int {
	if addr.Unmap().Is6() {
		return MaxHeaderBytes
	}
	return MinHeaderBytes
}

// nat64 is where a translator puts all of the IPv4 Internet, for a server that has only IPv6 (RFC 6052).
var nat64 = netip.MustParsePrefix("64:ff9b::/96")

// Network returns the addresses that count as one subscriber's, for bans and limits: an IPv4 address alone,
// or the /64 of an IPv6 address, since a subscriber can use any address in it. A link-local or NAT64 address
// stands alone too, as strangers share its /64. An IPv4-mapped address counts as IPv4, and a zone is ignored.
// The zero Addr gives the zero Prefix.
func Network(addr netip.Addr) netip.Prefix {
	addr = addr.Unmap().WithZone("")
	if addr.Is6() && !addr.IsLinkLocalUnicast() && !nat64.Contains(addr) {
		return netip.PrefixFrom(addr, 64).Masked()
	}
	return netip.PrefixFrom(addr, addr.BitLen())
}
