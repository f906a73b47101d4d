package lobby

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"syscall"
	"time"
)

// InsecureScheme starts the URL of a lobby that is reached by plain HTTP, wherever it is.
const InsecureScheme = "http+insecure"

// dialTimeout is shared among a name's addresses, so one that is silent leaves time for the next.
const dialTimeout = 6 * time.Second

// privateOnlyKey marks the context of a request that may go to no public address.
type privateOnlyKey struct{}

var sharedTransport = sync.OnceValue(NewTransport)

// NewTransport returns net/http's default transport, made to give up in time on an address that has gone
// silent, and to keep the calls of an http:// Endpoint from public addresses.
func NewTransport() *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DialContext = (&net.Dialer{Timeout: dialTimeout, ControlContext: checkAddress}).DialContext
	transport.HTTP2 = &http.HTTP2Config{SendPingTimeout: callTimeout, PingTimeout: dialTimeout}
	transport.Proxy = func(r *http.Request) (*url.URL, error) {
		if r.Context().Value(privateOnlyKey{}) != nil { // a proxy would hide where the name leads
			return nil, nil
		}
		return http.ProxyFromEnvironment(r)
	}
	return transport
}

// checkAddress runs after a name is looked up, and before anything is sent.
func checkAddress(ctx context.Context, _, address string, _ syscall.RawConn) error {
	to, _ := netip.ParseAddrPort(address) // one that cannot be read is not private
	if ctx.Value(privateOnlyKey{}) != nil && !isPrivate(to.Addr()) {
		return publicAddressError(to.Addr())
	}
	return nil
}

// isPrivate includes the unspecified address, which leads to this machine.
func isPrivate(ip netip.Addr) bool {
	return ip.IsLoopback() || ip.IsPrivate() || ip.IsLinkLocalUnicast() || ip.IsUnspecified()
}

func publicAddressError(ip netip.Addr) error {
	return fmt.Errorf("%s is a public address, which secrets would reach in clear: use https://, or %s:// on a network that is encrypted or all your own", ip, InsecureScheme)
}

// IsLoopback reports whether a host, given with no port, is this machine. It looks no name up.
func IsLoopback(host string) bool {
	ip, _ := netip.ParseAddr(host)
	return ip.IsLoopback() || strings.EqualFold(host, "localhost")
}
