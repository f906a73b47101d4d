package api

import (
	"crypto/sha256"
	"errors"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/server/internal/lobby/store"
)

// An access says who may call a route. The names are those of the OpenAPI file's security schemes.
type access string

const (
	anyone   access = ""
	players  access = "session"
	servers         = access(store.ServerRole)
	services        = access(store.StudioRole)
)

const (
	// Requests a second, on each lobby instance. A whole fleet may share one credential.
	playerRate, credentialRate = 10, 5000
	// A burst is this many seconds' worth of requests. The guests' burst lets a LAN party sign up at once.
	burstS, guestBurstS = 10, 200
	// tokenCacheMs is how long a verified token is still recognized, for rate limiting, on the routes that need no token.
	tokenCacheMs = 10 * 60 * 1000
	// maxTracked limits each table of rate limiters to about 40 MB. The least recently used entry is evicted.
	maxTracked = 1 << 17
)

type limits struct {
	addresses, guests *lru.Cache[netip.Prefix, *rate.Limiter]
	// callers has one limiter for all the sessions of a player, who could otherwise escape it by signing in again.
	callers *lru.Cache[caller, *rate.Limiter]
	// tokens caches, by their hash, the tokens that were valid when last checked.
	tokens *lru.Cache[[sha256.Size]byte, validToken]
}

type caller struct {
	access
	name string
	// route is set for the separate limit of a costly route.
	route string
}

type validToken struct {
	caller
	checkedMs int64
}

func newLimits() (l limits) {
	l.addresses, _ = lru.New[netip.Prefix, *rate.Limiter](maxTracked) // only a size of 0 fails
	l.guests, _ = lru.New[netip.Prefix, *rate.Limiter](maxTracked)
	l.callers, _ = lru.New[caller, *rate.Limiter](maxTracked)
	l.tokens, _ = lru.New[[sha256.Size]byte, validToken](maxTracked)
	return l
}

func limiterOf[K comparable](table *lru.Cache[K, *rate.Limiter], key K, perSecond float64, seconds int) *rate.Limiter {
	limiter, known := table.Get(key)
	if !known {
		limiter = rate.NewLimiter(rate.Limit(perSecond), max(int(perSecond*float64(seconds)), 1))
		if first, raced, _ := table.PeekOrAdd(key, limiter); raced {
			limiter = first
		}
	}
	return limiter
}

func (c *call) charge(limiter *rate.Limiter, what string) error {
	return c.chargeMany(limiter, 1, what)
}

func (c *call) chargeMany(limiter *rate.Limiter, uses int, what string) error {
	if limiter.AllowN(time.UnixMilli(c.store.NowMs()), uses) {
		return nil
	}
	return refuse("too_often", "", "too many %s: the limit is %v a second", what, limiter.Limit())
}

// chargeAddress treats an IPv6 /64 as one address, since one machine often owns a whole /64.
func (c *call) chargeAddress(table *lru.Cache[netip.Prefix, *rate.Limiter], perSecond float64, seconds int, what string) error {
	return c.charge(limiterOf(table, transport.Network(c.from), perSecond, seconds), what+" from your address")
}

// admit rate-limits and authenticates a request. It charges the token's owner if the token is cached as
// valid, and otherwise the address. So invalid tokens cannot flood the database, and players who share an
// address do not starve each other.
func (c *call) admit(who access) (err error) {
	if c.bypassesProxy() {
		return refuse("forbidden", "", "this request came in clear from an address that is not in the lobby's --trusted-proxies: use the proxy's https:// address")
	}
	if scheme, token, _ := strings.Cut(c.r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		c.bearer = token
	}
	key, now := sha256.Sum256([]byte(c.bearer)), c.store.NowMs()
	switch token, known := c.limits.tokens.Get(key); {
	case !known || who == anyone && now-token.checkedMs > tokenCacheMs:
		err = c.chargeAddress(c.limits.addresses, c.config.AddressRate, burstS, "requests")
	case token.access == players:
		err = c.charge(limiterOf(c.limits.callers, token.caller, playerRate, burstS), "requests of this player")
	default:
		err = c.charge(limiterOf(c.limits.callers, token.caller, credentialRate, burstS), "requests with this credential")
	}
	switch {
	case err != nil || who == anyone:
		return err
	case c.bearer == "":
		return refuse("unauthorized", "Authorization", `this route needs the header "Authorization: Bearer TOKEN", with a %s token`, who)
	case who == players:
		c.caller, err = c.store.PlayerOf(c.ctx, c.bearer, c.config.NoGuests)
	default:
		c.caller, err = c.store.CredentialOf(c.ctx, store.Role(who), c.bearer)
	}
	if err == nil {
		c.limits.tokens.Add(key, validToken{caller{access: who, name: c.caller}, now})
	} else if _, refused := errors.AsType[*lobby.Error](err); refused { // a database error does not mean that the token is invalid
		c.limits.tokens.Remove(key)
	}
	return err
}

// bypassesProxy reports whether a plain HTTP request went around the trusted proxy. The health check may: it
// carries no secret, and comes from a node or a load balancer.
func (c *call) bypassesProxy() bool {
	peer := peerOf(c.r)
	return c.config.ProxiesOnly && c.r.URL.Path != healthPath && !peer.IsLoopback() && !isAmong(c.config.TrustedProxies, peer)
}

func peerOf(r *http.Request) netip.Addr {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	return peer.Addr().Unmap().WithZone("")
}

func isAmong(networks []netip.Prefix, address netip.Addr) bool {
	return slices.ContainsFunc(networks, func(network netip.Prefix) bool { return network.Contains(address) })
}

// clientAddress returns the nearest address in X-Forwarded-For that is not a trusted proxy. The entries
// before it could be forged.
func clientAddress(r *http.Request, proxies []netip.Prefix) netip.Addr {
	from := peerOf(r)
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		hop = strings.TrimSpace(hop)
		next, _ := netip.ParseAddr(strings.Trim(hop, "[]"))
		if withPort, err := netip.ParseAddrPort(hop); err == nil {
			next = withPort.Addr()
		}
		if !next.IsValid() || !isAmong(proxies, from) {
			break
		}
		from = next.Unmap().WithZone("")
	}
	return from
}
