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

// A reach is how far a request may go. It travels in the request's context.
type reach int

const (
	anywhere reach = iota
	thisMachine
)

type reachKey struct{}

func reachOf(ctx context.Context) reach {
	r, _ := ctx.Value(reachKey{}).(reach)
	return r
}

func (r reach) check(ip netip.Addr) error {
	if r == anywhere || ip.IsLoopback() || ip.IsUnspecified() {
		return nil
	}
	return fmt.Errorf("secrets would reach %s in clear: use https://, or %s:// on a network that is encrypted or all your own", ip, InsecureScheme)
}

var sharedTransport = sync.OnceValue(NewTransport)

// NewTransport returns net/http's default transport, made to give up in time on an address that has gone
// silent, and to keep the calls of an http:// Endpoint within its reach.
func NewTransport() *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DialContext = (&net.Dialer{Timeout: dialTimeout, ControlContext: checkAddress}).DialContext
	transport.HTTP2 = &http.HTTP2Config{SendPingTimeout: callTimeout, PingTimeout: dialTimeout}
	transport.Proxy = func(r *http.Request) (*url.URL, error) {
		if reachOf(r.Context()) != anywhere { // a proxy would hide where the name leads
			return nil, nil
		}
		return http.ProxyFromEnvironment(r)
	}
	return transport
}

// checkAddress runs after a name is looked up, and before anything is sent.
func checkAddress(ctx context.Context, _, address string, _ syscall.RawConn) error {
	to, _ := netip.ParseAddrPort(address) // one that cannot be read is beyond every limit
	return reachOf(ctx).check(to.Addr())
}

// IsLoopback reports whether a host, given with no port, is this machine. It looks no name up.
func IsLoopback(host string) bool {
	ip, _ := netip.ParseAddr(host)
	return ip.IsLoopback() || strings.EqualFold(host, "localhost")
}
