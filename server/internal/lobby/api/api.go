// Package api is the lobby's HTTP routes: who may call each and how often, what input is good, and the
// OpenAPI file that describes them. It remembers nothing that another lobby would need.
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
	"github.com/salient-net/salient/server/internal/lobby/store"
)

// requestTimeout is under the clients' own, so that they hear why.
const requestTimeout = 10 * time.Second

// statuses has every code that an error can have.
var statuses = map[string]int{
	"invalid": http.StatusBadRequest, "unauthorized": http.StatusUnauthorized, "forbidden": http.StatusForbidden,
	"not_found": http.StatusNotFound, "wrong_method": http.StatusMethodNotAllowed, "full": http.StatusConflict,
	"party_too_large": http.StatusConflict, "too_large": http.StatusRequestEntityTooLarge,
	"cut_off": http.StatusRequestTimeout, "too_often": http.StatusTooManyRequests, "unavailable": http.StatusServiceUnavailable,
}

// Config is how a host wants callers treated.
type Config struct {
	NoGuests bool
	// AddressRate is the requests a second from one address, but for those with a token known to be
	// good. GuestRate is the new guests a second from one.
	AddressRate, GuestRate float64
	// TrustedProxies are believed when they say, in X-Forwarded-For, whom they speak for.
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

	failureLog rate.Sometimes
	requests   *prometheus.CounterVec
	seconds    prometheus.Histogram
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
	if r.URL.Path != path.Clean(r.URL.Path) { // the mux would redirect, in HTML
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
	// bearer is the secret in Authorization, and caller the id of its player or the name of its credential.
	bearer, caller string
}

func (a *API) handler(route route) http.HandlerFunc {
	label := strings.TrimSpace(route.method + " " + route.path)
	return func(w http.ResponseWriter, r *http.Request) {
		began := time.Now()
		// A caller who hangs up must not cost a connection to the database.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), requestTimeout)
		defer cancel()
		c := &call{API: a, ctx: ctx, w: w, r: r, from: source(r, a.config.TrustedProxies)}
		var answer any
		err := c.admit(route.access)
		if err == nil {
			answer, err = route.serve(c)
		}
		status := http.StatusOK
		if err != nil {
			status, answer = c.failure(label, err)
		}
		write(w, status, answer)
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

// A document is an answer that is not JSON.
type document []byte

func write(w http.ResponseWriter, status int, answer any) {
	body, isDocument := answer.(document)
	w.Header().Set("Content-Type", "application/yaml")
	if !isDocument {
		body, _ = json.Marshal(answer) // plain structs cannot fail
		body = append(body, '\n')
		w.Header().Set("Content-Type", "application/json")
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_, _ = w.Write(body) // the caller has gone
}

func refuse(code, field, format string, a ...any) error {
	return &lobby.Error{Code: code, Field: field, Message: fmt.Sprintf(format, a...)}
}
