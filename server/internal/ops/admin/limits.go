package admin

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/time/rate"

	"github.com/salient-net/salient/core/common/admincmd"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/ops/admins"
)

const (
	// A network may guess guessBurst times, and then once in each guessInterval.
	guessBurst    = 10
	guessInterval = 6 * time.Second
	// All the networks beyond loopback together may guess allGuessesBurst times, and then once a second.
	allGuessesBurst = 600
	// maxNetworks is how many networks' guesses are remembered.
	maxNetworks = 4096
	// refusalLogInterval keeps a stranger from filling the log.
	refusalLogInterval = 10 * time.Second

	// An admin's commands beyond commandsPerSecond wait.
	commandsPerSecond, commandBurst = 100, 200
	// A viewer or a moderator who adds more than eventsPerSecond to the evidence waits. Otherwise their commands, even
	// forbidden ones, could push all the rest off the disk in hours.
	eventsPerSecond, eventBurst = 2, 200
	// maxRunning is how many commands an admin may have running or waiting. It does not hold for an owner.
	maxRunning = 16
)

var errGuessedTooOften = failure(http.StatusTooManyRequests, "too many wrong tokens: wait a minute")

// refusals counts those who were not let in, and limits how often they may guess.
type refusals struct {
	log      *slog.Logger
	evidence evidence.Sink
	total    atomic.Uint64
	logged   rate.Sometimes

	mu       sync.Mutex
	networks *simplelru.LRU[netip.Prefix, *rate.Limiter]
	all      *rate.Limiter
}

func newRefusals(log *slog.Logger, sink evidence.Sink) *refusals {
	networks, _ := simplelru.NewLRU[netip.Prefix, *rate.Limiter](maxNetworks, nil) // it fails only for a size under 1
	return &refusals{
		log: log, evidence: sink, logged: rate.Sometimes{Interval: refusalLogInterval},
		networks: networks, all: rate.NewLimiter(1, allGuessesBurst),
	}
}

// Refused returns how many requests and RCON logins had a missing or wrong secret.
func (s *Service) Refused() uint64 { return s.refusals.total.Load() }

// count returns why.
func (r *refusals) count(from netip.AddrPort, why error) error {
	total := r.total.Add(1)
	r.logged.Do(func() { r.log.Warn("admin request refused", "from", from.String(), "reason", why, "total", total) })
	return why
}

// attempt runs a check of a secret, one at a time so that guesses in parallel cannot pass the limit. If limited is set,
// the check must fail for any secret that a person chose. It may still take a random one, which cannot be guessed, so
// that a stranger behind the same proxy cannot lock the admins out.
func (r *refusals) attempt(from netip.AddrPort, secret string, check func(limited bool) bool) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	network, isLocal := transport.Network(from.Addr()), from.Addr().IsLoopback()
	guesses, known := r.networks.Get(network)
	if !known {
		guesses = rate.NewLimiter(rate.Every(guessInterval), guessBurst)
	}
	limited := guesses.Tokens() < 1 || !isLocal && r.all.Tokens() < 1
	if check(limited) {
		return nil
	}
	if limited {
		return r.count(from, errGuessedTooOften)
	}
	guesses.Allow()
	if !isLocal {
		r.all.Allow()
	}
	r.networks.Add(network, guesses)
	r.evidence.Report(evidence.Event{Kind: evidence.Refusal, Action: secret, Player: evidence.Person{Address: from.Addr()}})
	return r.count(from, errWrongToken)
}

// quotas keep one admin from taking all of a port's connections, or of the tick's lock.
type quotas struct {
	mu     sync.Mutex
	byName map[string]*quota
}

type quota struct {
	commands, events *rate.Limiter
	running          int
}

// take waits until an admin may run a command. release is told whether that was reported as evidence.
func (q *quotas) take(ctx context.Context, admin admins.Admin) (release func(reported bool), err error) {
	q.mu.Lock()
	if q.byName == nil || len(q.byName) > 2*admins.MaxAdmins { // most are then of admins who have been removed
		q.byName = map[string]*quota{}
	}
	own := q.byName[admin.Name]
	if own == nil {
		own = &quota{commands: rate.NewLimiter(commandsPerSecond, commandBurst), events: rate.NewLimiter(eventsPerSecond, eventBurst)}
		q.byName[admin.Name] = own
	}
	own.running++
	tooMany := own.running > maxRunning && admin.Role < admincmd.Owner
	q.mu.Unlock()
	release = func(reported bool) {
		if reported && admin.Role < admincmd.Admin {
			own.events.Reserve() // it may go into debt, which later commands wait for
		}
		q.mu.Lock()
		defer q.mu.Unlock()
		own.running--
	}
	if tooMany {
		err = failure(http.StatusTooManyRequests, "you have %d commands running already", maxRunning)
	} else {
		err = cmp.Or(own.commands.Wait(ctx), own.events.WaitN(ctx, 0))
	}
	if err != nil {
		release(false)
	}
	return release, err
}
