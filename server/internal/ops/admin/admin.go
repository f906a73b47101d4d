// Package admin owns the HTTP API through which a host runs a server: its token, its routes and their
// JSON. It reaches the match only through Match.
package admin

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/salient-net/salient/core/common/securehttp"
	"github.com/salient-net/salient/server/internal/ops/bans"
)

const (
	maxBodyBytes = 8 << 10
	// refusalLogInterval keeps a caller without the token from filling the log.
	refusalLogInterval = 10 * time.Second
)

// An API is an http.Handler.
type API struct {
	match Match
	bans  *bans.List
	log   *slog.Logger
	guard *securehttp.Guard

	// loading is held while a map is loaded, as each takes a level's memory.
	loading sync.Mutex

	refused    atomic.Uint64
	refusalLog rate.Sometimes
}

// New returns an API that answers only to those whom the guard admits.
func New(match Match, list *bans.List, guard *securehttp.Guard, log *slog.Logger) *API {
	return &API{match: match, bans: list, log: log, guard: guard, refusalLog: rate.Sometimes{Interval: refusalLogInterval}}
}

// Refused returns how many requests had a missing or wrong token.
func (a *API) Refused() uint64 { return a.refused.Load() }

// A statusError is an error with an HTTP status. Any other error is answered with 400.
type statusError struct {
	status int
	error
}

// notSaved is the error for a change that is in force and not yet on the disk. done is the response that a success
// would have had.
type notSaved struct {
	done object
	error
}

func (a *API) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	result, err := a.serve(w, r)
	status := http.StatusOK
	if err != nil {
		answer := object{}
		status = http.StatusBadRequest
		if f, ok := errors.AsType[statusError](err); ok {
			status = f.status
		} else if partial, ok := errors.AsType[notSaved](err); ok {
			status = http.StatusInternalServerError
			answer = partial.done
		}
		answer["error"] = err.Error()
		result = answer
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(result) // it fails only if the client has disconnected
}

// serve checks the token before it looks at the path, so that no route can lack the check.
func (a *API) serve(w http.ResponseWriter, r *http.Request) (any, error) {
	if err := a.guard.Check(w, r); err != nil {
		a.countRefusal(r, err)
		w.Header().Set("Connection", "close")
		if errors.Is(err, securehttp.ErrWrong) {
			err = errors.New("the admin token is missing or wrong")
		}
		return nil, statusError{http.StatusUnauthorized, err}
	}
	route, known := routes[r.URL.Path]
	switch {
	case !known:
		return nil, statusError{http.StatusNotFound, fmt.Errorf("there is no route %.64q", r.URL.Path)}
	case r.Method != route.method:
		w.Header().Set("Allow", route.method)
		return nil, statusError{http.StatusMethodNotAllowed, fmt.Errorf("%s takes %s", r.URL.Path, route.method)}
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if err != nil {
		return nil, fmt.Errorf("the body is cut off, or over the limit of %d bytes", maxBodyBytes)
	}
	result, err := route.run(a, body)
	_, unsaved := errors.AsType[notSaved](err)
	if (err == nil || unsaved) && route.method == http.MethodPost {
		a.log.Info("admin", "route", r.URL.Path, "request", strings.TrimSpace(string(body)), "from", r.RemoteAddr)
	}
	if unsaved {
		a.log.Error("the ban list is not saved", "error", err)
	}
	return result, err
}

func (a *API) countRefusal(r *http.Request, why error) {
	total := a.refused.Add(1)
	a.refusalLog.Do(func() { a.log.Warn("admin request refused", "from", r.RemoteAddr, "reason", why, "total", total) })
}
