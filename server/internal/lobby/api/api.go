// Package api owns the lobby's HTTP routes: authentication, rate limits, input validation, and the OpenAPI
// file that describes them. It keeps no state that another lobby instance would need.
package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/time/rate"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/lobby/store"
)

// requestTimeout is shorter than the clients' timeout, so that they get an error that says why.
const requestTimeout = 10 * time.Second

// statuses maps each error code to its HTTP status.
var statuses = map[string]int{
	"invalid": http.StatusBadRequest, "unauthorized": http.StatusUnauthorized, "forbidden": http.StatusForbidden,
	"banned": http.StatusForbidden, "not_found": http.StatusNotFound, "wrong_method": http.StatusMethodNotAllowed, "full": http.StatusConflict,
	"party_too_large": http.StatusConflict, "too_large": http.StatusRequestEntityTooLarge,
	"cut_off": http.StatusRequestTimeout, "too_often": http.StatusTooManyRequests, "unavailable": http.StatusServiceUnavailable,
}

// Config holds the settings for access and rate limits.
type Config struct {
	NoGuests bool
	// AddressRate is the requests a second allowed from one address, not counting those with a valid token.
	// GuestRate is the new guests a second allowed from one address.
	AddressRate, GuestRate float64
	// TrustedProxies are the proxies whose X-Forwarded-For header is believed.
	TrustedProxies []netip.Prefix
	// ProxiesOnly is for a lobby with no TLS of its own. It serves only TrustedProxies and this machine.
	ProxiesOnly bool
}

// An API is an http.Handler.
type API struct {
	store  *store.Store
	config Config
	log    *slog.Logger
	mux    http.ServeMux
	limits limits
	list   serverList
	health health

	failureLog      rate.Sometimes
	requests        *prometheus.CounterVec
	seconds         prometheus.Histogram
	sanctionChanges *prometheus.CounterVec
}

// New returns the routes of a lobby.
func New(s *store.Store, config Config, log *slog.Logger, metrics prometheus.Registerer) *API {
	a := &API{store: s, config: config, log: log, limits: newLimits(), failureLog: rate.Sometimes{Interval: time.Second}}
	a.requests = promauto.With(metrics).NewCounterVec(prometheus.CounterOpts{
		Name: "salient_lobby_requests_total", Help: "Requests answered.",
	}, []string{"route", "status"})
	a.seconds = promauto.With(metrics).NewHistogram(prometheus.HistogramOpts{
		Name: "salient_lobby_request_seconds", Help: "Time to answer a request.", Buckets: prometheus.ExponentialBuckets(0.001, 3, 9),
	})
	a.sanctionChanges = promauto.With(metrics).NewCounterVec(prometheus.CounterOpts{
		Name: "salient_lobby_sanction_changes_total", Help: "Bans, mutes and VIPs that servers have given or lifted.",
	}, []string{"outcome"})
	for _, outcome := range lobbyclient.AllOutcomes {
		a.sanctionChanges.WithLabelValues(string(outcome))
	}
	methods := map[string][]string{}
	for _, r := range routes {
		a.mux.Handle(r.method+" "+r.path, a.handler(r))
		methods[r.path] = append(methods[r.path], r.method)
	}
	for pattern, allowed := range methods {
		a.mux.Handle(pattern, a.handler(route{serve: func(c *call) (any, error) {
			c.w.Header().Set("Allow", strings.Join(allowed, ", "))
			return nil, refuse("wrong_method", "", "%s takes %s", pattern, strings.Join(allowed, " or "))
		}}))
	}
	a.mux.Handle("/", a.handler(noRoute))
	return a
}

var noRoute = route{serve: func(c *call) (any, error) {
	return nil, refuse("not_found", "", "there is no route %.64q; /v1/openapi.yaml lists them", c.r.URL.Path)
}}

func (a *API) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != path.Clean(r.URL.Path) { // otherwise the mux would answer with a redirect in HTML
		a.handler(noRoute)(w, r)
		return
	}
	a.mux.ServeHTTP(w, r)
}

// A call is one request.
type call struct {
	*API
	ctx  context.Context
	w    http.ResponseWriter
	r    *http.Request
	from netip.Addr
	// bearer is the token in the Authorization header. caller is the id of its player, or the name of its credential.
	bearer, caller string
}

func (a *API) handler(route route) http.HandlerFunc {
	label := strings.TrimSpace(route.method + " " + route.path)
	return func(w http.ResponseWriter, r *http.Request) {
		began := time.Now()
		// The context ignores a client's disconnect, as cancelling a query would close its database
		// connection.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), requestTimeout)
		defer cancel()
		c := &call{API: a, ctx: ctx, w: w, r: r, from: clientAddress(r, a.config.TrustedProxies)}
		var response any
		err := c.admit(route.access)
		if err == nil {
			response, err = route.serve(c)
		}
		status := http.StatusOK
		if err != nil {
			status, response = c.failure(label, err)
		}
		write(w, status, response)
		a.requests.WithLabelValues(label, strconv.Itoa(status)).Inc()
		a.seconds.Observe(time.Since(began).Seconds())
	}
}

func (c *call) failure(route string, err error) (int, *lobby.Error) {
	refused, ok := errors.AsType[*lobby.Error](err)
	if !ok {
		c.failureLog.Do(func() { c.log.Error("a request failed", "route", route, "error", err) })
		refused = &lobby.Error{Code: "unavailable", Message: "the lobby cannot use its database; try again"}
	}
	switch refused.Code {
	case "unauthorized":
		c.w.Header().Set("WWW-Authenticate", "Bearer")
	case "too_often", "unavailable":
		c.w.Header().Set("Retry-After", "1")
	}
	return statuses[refused.Code], refused
}

// A document is a response that is not JSON.
type document []byte

func write(w http.ResponseWriter, status int, response any) {
	body, isDocument := response.(document)
	w.Header().Set("Content-Type", "application/yaml")
	if !isDocument {
		body, _ = json.Marshal(response) // plain structs cannot fail
		body = append(body, '\n')
		w.Header().Set("Content-Type", "application/json")
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_, _ = w.Write(body) // it fails only if the client has gone
}

func refuse(code, field, format string, a ...any) error {
	return &lobby.Error{Code: code, Field: field, Message: fmt.Sprintf(format, a...)}
}
