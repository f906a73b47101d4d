package admission

import (
	"net/netip"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/salient-net/salient/core/common/ratelimit"
	"github.com/salient-net/salient/core/transport"
)

// maxNetworks is how many networks one networkLimits remembers. The one that has been quiet longest is forgotten.
const maxNetworks = 4096

// networkLimits has a rate limit for each transport.Network: an IPv4 address, or an IPv6 /64.
type networkLimits struct {
	newLimiter func() ratelimit.Limiter
	limiters   *simplelru.LRU[netip.Prefix, ratelimit.Limiter]
}

func newNetworkLimits(newLimiter func() ratelimit.Limiter) networkLimits {
	limiters, _ := simplelru.NewLRU[netip.Prefix, ratelimit.Limiter](maxNetworks, nil) // fails only for a size below 1
	return networkLimits{newLimiter, limiters}
}

// of returns the limiter of an address's network.
func (l networkLimits) of(addr netip.Addr) ratelimit.Limiter {
	network := transport.Network(addr)
	limiter, known := l.limiters.Get(network)
	if !known {
		limiter = l.newLimiter()
		l.limiters.Add(network, limiter)
	}
	return limiter
}
