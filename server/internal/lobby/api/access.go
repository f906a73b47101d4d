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
	"github.com/salient-net/salient/server/internal/lobby/store"
)

// An access is who may call a route. The names are those of the OpenAPI file's security schemes.
type access string

const (
	anyone   access = ""
	players  access = "session"
	servers         = access(store.ServerRole)
	services        = access(store.StudioRole)
)

const (
	// Requests a second, on each lobby. A whole fleet may share one credential.
	playerRate, credentialRate = 10, 5000
	// A burst is this many seconds' worth. That of guests lets a hall of players arrive together.
	burstS, guestBurstS = 10, 200
	// trustMs is how long after a token was last found good it counts on the routes that do not check it.
	trustMs = 10 * 60 * 1000
	// maxTracked bounds each table of limits, at some 40 MB. Whoever was seen longest ago is forgotten.
	maxTracked = 1 << 17
)

type limits struct {
	addresses, guests *lru.Cache[netip.Prefix, *rate.Limiter]
	// callers has one limit for all the sessions of a player, as a new session costs nothing.
	callers *lru.Cache[caller, *rate.Limiter]
	// tokens has those that were good when last checked, by their hash.
	tokens *lru.Cache[[sha256.Size]byte, goodToken]
}

type caller struct {
	access
	name string
}

type goodToken struct {
	caller
	checkedMs int64
}

func newLimits() (l limits) {
	l.addresses, _ = lru.New[netip.Prefix, *rate.Limiter](maxTracked) // only a size of 0 fails
	l.guests, _ = lru.New[netip.Prefix, *rate.Limiter](maxTracked)
	l.callers, _ = lru.New[caller, *rate.Limiter](maxTracked)
	l.tokens, _ = lru.New[[sha256.Size]byte, goodToken](maxTracked)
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

func (c *call) spend(limiter *rate.Limiter, what string) error {
	if limiter.AllowN(time.UnixMilli(c.store.NowMs()), 1) {
		return nil
	}
	return refuse("too_often", "", "too many %s: the limit is %v a second", what, limiter.Limit())
}

// spendOfAddress treats an IPv6 /64 as one address, since one machine often has it all.
func (c *call) spendOfAddress(table *lru.Cache[netip.Prefix, *rate.Limiter], perSecond float64, seconds int, what string) error {
	network, _ := c.from.Prefix(min(c.from.BitLen(), 64))
	return c.spend(limiterOf(table, network, perSecond, seconds), what+" from your address")
}

// admit charges a request to the holder of its token if that is known, and else to its address. So wrong
// tokens cannot flood the database, and nobody is starved by a neighbour behind the same address.
func (c *call) admit(who access) (err error) {
	if c.bypassesProxy() {
		return refuse("forbidden", "", "this request came in clear from an address that is not in the lobby's --trusted-proxies: use the proxy's https:// address")
	}
	if scheme, token, _ := strings.Cut(c.r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		c.bearer = token
	}
	key, now := sha256.Sum256([]byte(c.bearer)), c.store.NowMs()
	switch token, known := c.limits.tokens.Get(key); {
	case !known || who == anyone && now-token.checkedMs > trustMs:
		err = c.spendOfAddress(c.limits.addresses, c.config.AddressRate, burstS, "requests")
	case token.access == players:
		err = c.spend(limiterOf(c.limits.callers, token.caller, playerRate, burstS), "requests of this player")
	default:
		err = c.spend(limiterOf(c.limits.callers, token.caller, credentialRate, burstS), "requests with this credential")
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
		c.limits.tokens.Add(key, goodToken{caller{who, c.caller}, now})
	} else if _, refused := errors.AsType[*lobby.Error](err); refused { // a database that is down says nothing of the token
		c.limits.tokens.Remove(key)
	}
	return err
}

// bypassesProxy leaves out the check of health, which has no secret and comes from a node or a load balancer.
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

// source is the nearest address that is not a trusted proxy. Those beyond it are its own word.
func source(r *http.Request, proxies []netip.Prefix) netip.Addr {
	from := peerOf(r)
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		hop = strings.TrimSpace(hop)
		next, _ := netip.ParseAddr(hop)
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
