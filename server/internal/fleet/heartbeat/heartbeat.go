// Package heartbeat keeps a server on its lobby's list, from a goroutine of its own. It knows nothing of
// the match but what it is told to report.
package heartbeat

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/ops/backoff"
)

const (
	// pollInterval is how often the server's State is read, so that a change is reported at once.
	pollInterval = 200 * time.Millisecond
	// newsInterval is the least time from one heartbeat to one that comes early for its news.
	newsInterval = time.Second
	// callTimeout limits a heartbeat, and so also how stale the lobby's time can be when it arrives.
	callTimeout       = 5 * time.Second
	deregisterTimeout = 2 * time.Second
	// failureLogInterval is how often a lobby that stays out of reach is logged.
	failureLogInterval = time.Minute
)

// A Server is the game server that the heartbeats describe. Its methods may wait for a tick, but no tick waits for
// them.
type Server interface {
	// State is empty while the server is not to be reported.
	State() lobbyclient.State
	// Heartbeat describes the server, apart from its State. Redeemed has the tickets used since the last call.
	Heartbeat() lobbyclient.Heartbeat
	// HasNews reports whether the next heartbeat should not wait for its turn.
	HasNews() bool
	// Families has a way to the lobby for each IP family in which the lobby is to detect the server's address.
	Families() []*lobby.Endpoint
	// Trust is given each of the lobby's answers as soon as it comes.
	Trust(lobbyclient.Reply)
}

// A Sender sends one server's heartbeats.
type Sender struct {
	client    *lobbyclient.Client
	server    Server
	log       *slog.Logger
	reachable atomic.Bool
	cancel    context.CancelFunc
	done      chan struct{}

	// redeemed has the ids of the redeemed tickets that the lobby has not yet acknowledged.
	redeemed   []string
	failureLog rate.Sometimes
	// familiesAt is when a heartbeat was last sent over each family.
	familiesAt time.Time
}

// Start starts the heartbeats in the background. They are retried until Stop.
func Start(client *lobbyclient.Client, server Server, log *slog.Logger) *Sender {
	ctx, stop := context.WithCancel(context.Background())
	s := &Sender{client: client, server: server, log: log, cancel: stop, done: make(chan struct{}), failureLog: rate.Sometimes{Interval: failureLogInterval}}
	go s.run(ctx)
	return s
}

// Reachable reports whether the last heartbeat was accepted.
func (s *Sender) Reachable() bool { return s.reachable.Load() }

// Stop stops the heartbeats and tells the lobby, within 2 s.
func (s *Sender) Stop() {
	s.cancel()
	<-s.done
	ctx, cancel := context.WithTimeout(context.Background(), deregisterTimeout)
	defer cancel()
	if err := s.client.Deregister(ctx); err != nil {
		s.log.Warn("the lobby was not told that the server stops, and will notice its silence", "error", err)
	}
}

func (s *Sender) run(ctx context.Context) {
	defer close(s.done)
	// Retry at least as often as the usual heartbeats, or the server would stay unlisted after the lobby is back.
	retry := backoff.Backoff{Limit: lobbyclient.HeartbeatInterval}
	for {
		state := s.server.State()
		if state == "" {
			if !backoff.Sleep(ctx, pollInterval) {
				return
			}
			continue
		}
		err := s.sendOverEachFamily(ctx, state, s.send(ctx, nil, state))
		if ctx.Err() != nil {
			return
		}
		s.logOutcome(err)
		if err != nil {
			wait := retry.Next()
			if refused, ok := errors.AsType[*lobby.Error](err); ok {
				wait = max(wait, refused.RetryAfter)
			}
			backoff.Sleep(ctx, wait)
			continue
		}
		retry.Reset()
		for due := time.Now().Add(lobbyclient.HeartbeatInterval); time.Now().Before(due) && s.server.State() == state; {
			if !backoff.Sleep(ctx, pollInterval) {
				return
			}
			if time.Until(due) <= lobbyclient.HeartbeatInterval-newsInterval && s.server.HasNews() {
				break
			}
		}
	}
}

func (s *Sender) send(ctx context.Context, over *lobby.Endpoint, state lobbyclient.State) error {
	beat := s.server.Heartbeat()
	// If any ids are dropped here, their seats stay reserved until the tickets expire, which is safe.
	s.redeemed = append(s.redeemed, beat.Redeemed...)
	s.redeemed = s.redeemed[max(len(s.redeemed)-lobbyclient.MaxRedeemed, 0):]
	beat.State = state
	beat.Redeemed = s.redeemed
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	reply, err := s.client.HeartbeatOver(ctx, over, beat)
	if err != nil {
		return err
	}
	if reply.ServerID != s.client.ServerID() || len(reply.Keys) == 0 || reply.NowMs <= 0 {
		return errors.New("the answer is not a lobby's: it lacks this server's id, the keys or the time")
	}
	s.redeemed = nil
	s.server.Trust(reply)
	return nil
}

// logOutcome logs each change between success and failure, and a lasting failure now and then.
func (s *Sender) logOutcome(err error) {
	wasReachable := s.reachable.Swap(err == nil)
	if err != nil {
		s.failureLog.Do(func() {
			s.log.Warn("the lobby does not take this server's heartbeat; the match goes on, and so do the attempts", "error", err)
		})
	} else if !wasReachable {
		s.failureLog = rate.Sometimes{Interval: failureLogInterval}
		s.log.Info("registered with the lobby", "server_id", s.client.ServerID())
	}
}
