package transport

import (
	"maps"
	"net/netip"
	"time"

	"github.com/salient-net/salient/core/common/ratelimit"
)

// maxNetworks is the size at which a ReplyLimiter drops its idle entries. The total rate keeps the others few.
const maxNetworks = 1024

// A Rate is a token bucket's size, and what it gains in a second.
type Rate struct {
	PerSecond, Burst int
}

// A ReplyLimiter limits the datagrams sent to strangers, for each Network and in total.
type ReplyLimiter struct {
	each      Rate
	total     ratelimit.Limiter
	byNetwork map[netip.Prefix]ratelimit.Limiter
}

// NewReplyLimiter returns a limiter whose buckets are full.
func NewReplyLimiter(each, total Rate) *ReplyLimiter {
	return &ReplyLimiter{each: each, total: ratelimit.New(total.PerSecond, total.Burst), byNetwork: map[netip.Prefix]ratelimit.Limiter{}}
}

// Allow charges datagrams to both the total limit and the address's, or to neither.
func (l *ReplyLimiter) Allow(now time.Duration, to netip.Addr, datagrams int) bool {
	return l.total.Has(now, datagrams) && l.of(now, Network(to)).AllowN(now, datagrams) && l.total.AllowN(now, datagrams)
}

func (l *ReplyLimiter) of(now time.Duration, network netip.Prefix) ratelimit.Limiter {
	if limiter, known := l.byNetwork[network]; known {
		return limiter
	}
	if len(l.byNetwork) >= maxNetworks {
		maps.DeleteFunc(l.byNetwork, func(_ netip.Prefix, other ratelimit.Limiter) bool { return other.IsFull(now) })
	}
	l.byNetwork[network] = ratelimit.New(l.each.PerSecond, l.each.Burst)
	return l.byNetwork[network]
}
