package securehttp

import (
	"net/netip"
	"strings"
)

// IsLoopbackHost reports whether a host, given with no port, is this machine, so that traffic to it needs
// no TLS. It does no DNS lookup.
func IsLoopbackHost(host string) bool {
	ip, _ := netip.ParseAddr(host)
	return ip.IsLoopback() || strings.EqualFold(host, "localhost")
}
