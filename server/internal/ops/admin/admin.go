// Package admin runs the commands of core/common/admincmd for every front end: it knows who may run what, what each
// command does, and its result as JSON and as text. It also owns the HTTP API. It reaches the match only through Match.
package admin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/salient-net/salient/core/common/admincmd"
	"github.com/salient-net/salient/core/common/securehttp"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/ops/admins"
	"github.com/salient-net/salient/server/internal/ops/bans"
	"github.com/salient-net/salient/server/internal/ops/stream"
)

// A Config is what a Service acts on.
type Config struct {
	Match  Match
	Admins *admins.List
	Bans   *bans.List
	Recent *bans.Recent
	Stream *stream.Stream
	// Identity is the certificate of the HTTP API's port.
	Identity *securehttp.Identity
	Log      *slog.Logger
	// Page, if set, serves the admin page's files to someone who has logged in with a token.
	Page func(w http.ResponseWriter, r *http.Request, token string)
}

// A Service runs commands, and is the http.Handler of the admin API. It is safe for concurrent use.
type Service struct {
	Config
	secrets  atomic.Pointer[secrets]
	refusals *refusals
	quotas   quotas
	// loading is held while a map is loaded, as each takes a level's memory.
	loading sync.Mutex
}

// New returns a Service that knows only the named admins, until SetSecrets.
func New(config Config) *Service {
	s := &Service{Config: config, refusals: newRefusals(config.Log, config.Stream.Report)}
	s.SetSecrets("", "")
	return s
}

// A statusError is an error with an HTTP status. Any other error is answered with 400.
type statusError struct {
	status int
	error
}

func failure(status int, format string, values ...any) error {
	return statusError{status, fmt.Errorf(format, values...)}
}

func statusOf(err error) int {
	if known, ok := errors.AsType[statusError](err); ok {
		return known.status
	}
	return http.StatusBadRequest
}

var errRevoked = failure(http.StatusUnauthorized, "you are no longer an admin")

// A call is one command being run by one admin.
type call struct {
	*Service
	caller Caller
	admin  admins.Admin
	// event is the call's evidence, to which the command adds its target and details.
	event evidence.Event
}

// run is the one way to run a command, so no front end can lack a check. A result that comes with an error is of a
// change that is in force and not saved.
func (s *Service) run(ctx context.Context, caller Caller, request admincmd.Request) (result, error) {
	command := request.Command
	admin, ok := caller.current()
	if !ok {
		return result{}, errRevoked
	}
	release, err := s.quotas.take(ctx, admin)
	if err != nil {
		return result{}, err
	}
	reported := false
	defer func() { release(reported) }()
	// The wait for the quota may have outlasted the admin.
	admin, ok = caller.current()
	if !ok {
		return result{}, errRevoked
	}
	c := &call{Service: s, caller: caller, admin: admin, event: evidence.Event{
		Kind: evidence.Admin, Action: command.Name, Admin: admin.Name, Player: caller.person, Details: map[string]any{"via": caller.via},
	}}
	var r result
	if err = c.mayRun(command); err == nil {
		r, err = c.dispatch(ctx, request.Args)
	}
	if statusOf(err) == http.StatusForbidden {
		c.event.Details["forbidden"] = true
		c.Stream.Report(c.event)
		reported = true
	} else if command.Method == http.MethodPost && (err == nil || r.data != nil) {
		c.record(request)
		reported = true
	}
	return r, err
}

func (c *call) mayRun(command *admincmd.Command) error {
	if command.Private && c.caller.via == viaChat {
		return failure(http.StatusForbidden, "%s cannot be run from chat", command.Name)
	}
	return c.needs(command.Role, command.Name)
}

func (c *call) needs(role admincmd.Role, what string) error {
	if c.admin.Role < role {
		return failure(http.StatusForbidden, "%s needs the role %v, and yours is %v", what, role, c.admin.Role)
	}
	return nil
}

// The lowest roles that are shown where players are in the map, their addresses, and paths on the server's machine.
const (
	positionsRole = admincmd.Moderator
	addressesRole = admincmd.Admin
	pathsRole     = admincmd.Owner
)

// sees reports whether the caller is shown what needs a role. Chat shows none of it, as a screen may be streamed.
func (c *call) sees(role admincmd.Role) bool { return c.admin.Role >= role && c.caller.via != viaChat }

// withoutPaths returns an error that may name a path to an owner. Anyone else gets only what failed.
func (c *call) withoutPaths(what string, err error) error {
	if c.sees(pathsRole) {
		return fmt.Errorf("%s: %w", what, err)
	}
	c.Log.Warn(what, "admin", c.admin.Name, "error", err)
	return errors.New(what + ": the server's log says why")
}

// record logs a change and reports it as evidence. No command has a secret among its arguments.
func (c *call) record(request admincmd.Request) {
	arguments, _ := json.Marshal(request.Values()) // each was read from JSON or could have been
	c.Log.Info("admin", "route", request.Command.Route, "request", string(arguments), "from", c.caller.from, "admin", c.admin.Name, "via", c.caller.via)
	c.Stream.Report(c.event)
}

// RunLine runs a line of text, and returns its reply with no final line end. allowed is false if the caller is no
// longer an admin.
func (s *Service) RunLine(ctx context.Context, caller Caller, text string) (reply string, allowed bool) {
	var r result
	line, err := admincmd.ParseLine(text)
	if err == nil {
		r, err = s.run(ctx, caller, line.Request)
	} else if _, ok := caller.current(); !ok {
		err = errRevoked
	}
	allowed = !errors.Is(err, errRevoked)
	if line.JSON {
		return string(r.json(err, false)), allowed
	}
	return r.text(err), allowed
}
