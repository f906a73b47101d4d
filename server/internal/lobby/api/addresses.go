package api

import (
	"math"
	"net"
	"net/netip"
	"strconv"
	"strings"
)

const maxHostBytes = 253

// publicAddress validates a server's address. If the server listens on all of its addresses, the host is detected: it
// becomes the one that the request came from. The address is empty if the server does not listen on that family.
func (c *call) publicAddress(in *validator, field, address string) (_ string, detected bool) {
	host, portText, err := net.SplitHostPort(address)
	port, _ := strconv.Atoi(portText)
	in.require(err == nil && port >= 1 && port <= math.MaxUint16, field, "must be HOST:PORT, with a port from 1 to 65535, and an IPv6 host in brackets")
	ip, err := netip.ParseAddr(host)
	detected = host == "" || ip.IsUnspecified()
	switch {
	case detected && ip.Is4() && !c.from.Is4():
		return "", true
	case detected:
		host = c.from.String()
	case err == nil:
		in.require(ip.Zone() == "", field, "has a zone, which means nothing on another machine")
		host = ip.Unmap().String()
	default:
		in.require(len(host) <= maxHostBytes && strings.Trim(strings.ToLower(host), "abcdefghijklmnopqrstuvwxyz0123456789.-_") == "",
			field, "needs a host name or an IP address, not %.64q: set the server's public_address", host)
	}
	return net.JoinHostPort(host, strconv.Itoa(port)), detected
}

// preferFamily swaps a server's two addresses if only the second is of the caller's family, which they are known to
// have.
func (c *call) preferFamily(address, other *string) {
	isOwnFamily := func(text string) bool {
		parsed, err := netip.ParseAddrPort(text)
		return err == nil && parsed.Addr().Is4() == c.from.Is4()
	}
	if isOwnFamily(*other) && !isOwnFamily(*address) {
		*address, *other = *other, *address
	}
}
