package transport

import "net/netip"

// Network returns the addresses that count as one subscriber's, for bans and limits: an IPv4 address alone,
// or the /64 of an IPv6 address, since a subscriber can use any address in it. An IPv4-mapped address counts
// as IPv4, and a zone is ignored. The zero Addr gives the zero Prefix.
func Network(addr netip.Addr) netip.Prefix {
	addr = addr.Unmap()
	network, _ := addr.Prefix(min(addr.BitLen(), 64)) // the length is always in range
	return network
}
