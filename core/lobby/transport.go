package lobby

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"sync"
	"syscall"
	"time"
)

// InsecureScheme starts the URL of a lobby that is reached by plain HTTP, wherever it is.
const InsecureScheme = "http+insecure"

// dialTimeout is divided among a host name's addresses, so one that does not answer leaves time for the next.
const dialTimeout = 6 * time.Second

// A hostPolicy says which hosts a request may be sent to. It travels in the request's context.
type hostPolicy int

const (
	anywhere hostPolicy = iota
	thisMachine
)

type hostPolicyKey struct{}

func hostPolicyOf(ctx context.Context) hostPolicy {
	r, _ := ctx.Value(hostPolicyKey{}).(hostPolicy)
	return r
}

func (r hostPolicy) check(ip netip.Addr) error {
	if r == anywhere || ip.IsLoopback() || ip.IsUnspecified() {
		return nil
	}
	return fmt.Errorf("secrets would reach %s in clear: use https://, or %s:// on a network that is encrypted or all your own", ip, InsecureScheme)
}

var sharedTransport = sync.OnceValue(NewTransport)

// NewTransport returns net/http's default transport with two changes: it times out promptly on an address
// that stops answering, and it keeps the requests of an http:// Endpoint on this machine.
func NewTransport() *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DialContext = (&net.Dialer{Timeout: dialTimeout, ControlContext: checkAddress}).DialContext
	transport.HTTP2 = &http.HTTP2Config{SendPingTimeout: callTimeout, PingTimeout: dialTimeout}
	transport.Proxy = func(r *http.Request) (*url.URL, error) {
		if hostPolicyOf(r.Context()) != anywhere { // a proxy would hide the address to which the name resolves
			return nil, nil
		}
		return http.ProxyFromEnvironment(r)
	}
	return transport
}

// checkAddress runs after a name is looked up, and before anything is sent.
func checkAddress(ctx context.Context, _, address string, _ syscall.RawConn) error {
	to, _ := netip.ParseAddrPort(address) // an unreadable address is zero, which is not loopback
	return hostPolicyOf(ctx).check(to.Addr())
}
