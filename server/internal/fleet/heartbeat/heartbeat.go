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
	"github.com/salient-net/salient/server/internal/fleet/backoff"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
)

const (
	// lookInterval is how soon a change of state is noticed.
	lookInterval = 200 * time.Millisecond
	// callLimit also bounds how stale the lobby's time can be when it arrives.
	callLimit     = 5 * time.Second
	farewellLimit = 2 * time.Second
	// failureLogInterval is how often a lobby that stays out of reach is logged.
	failureLogInterval = time.Minute
)

// A Server is what is reported on. Its methods may wait for a tick, and are never waited for by one.
type Server interface {
	// State is empty while the server is not to be reported.
	State() lobbyclient.State
	// Heartbeat leaves State out, and gives in Redeemed the tickets spent since it was last called.
	Heartbeat() lobbyclient.Heartbeat
	// Trust is given each of the lobby's answers as soon as it comes.
	Trust(lobbyclient.Reply)
}

// A Member is one server's place on the list.
type Member struct {
	client    *lobbyclient.Client
	server    Server
	log       *slog.Logger
	reachable atomic.Bool
	stop      context.CancelFunc
	done      chan struct{}

	// redeemed is what no answered heartbeat has carried yet.
	redeemed   []string
	failureLog rate.Sometimes
}

// Join returns at once, and keeps trying for as long as it takes.
func Join(client *lobbyclient.Client, server Server, log *slog.Logger) *Member {
	ctx, stop := context.WithCancel(context.Background())
	m := &Member{client: client, server: server, log: log, stop: stop, done: make(chan struct{}), failureLog: rate.Sometimes{Interval: failureLogInterval}}
	go m.run(ctx)
	return m
}

// Reachable reports whether the last heartbeat was accepted.
func (m *Member) Reachable() bool { return m.reachable.Load() }

// Leave stops the heartbeats and tells the lobby, within 2 s.
func (m *Member) Leave() {
	m.stop()
	<-m.done
	ctx, cancel := context.WithTimeout(context.Background(), farewellLimit)
	defer cancel()
	if err := m.client.Deregister(ctx); err != nil {
		m.log.Warn("the lobby was not told that the server stops, and will notice its silence", "error", err)
	}
}

func (m *Member) run(ctx context.Context) {
	defer close(m.done)
	// A server that waited longer than it does between heartbeats would stay off a lobby that is back.
	retry := backoff.Backoff{Limit: lobbyclient.HeartbeatInterval}
	for {
		state := m.server.State()
		if state == "" {
			if !backoff.Sleep(ctx, lookInterval) {
				return
			}
			continue
		}
		err := m.beat(ctx, state)
		if ctx.Err() != nil {
			return
		}
		m.logOutcome(err)
		if err != nil {
			wait := retry.Next()
			if refused, ok := errors.AsType[*lobby.Error](err); ok {
				wait = max(wait, refused.RetryAfter)
			}
			backoff.Sleep(ctx, wait)
			continue
		}
		retry.Reset()
		for due := time.Now().Add(lobbyclient.HeartbeatInterval); time.Now().Before(due) && m.server.State() == state; {
			if !backoff.Sleep(ctx, lookInterval) {
				return
			}
		}
	}
}

func (m *Member) beat(ctx context.Context, state lobbyclient.State) error {
	beat := m.server.Heartbeat()
	// The seats of any that are dropped here stay reserved until their tickets expire, which is safe.
	m.redeemed = append(m.redeemed, beat.Redeemed...)
	m.redeemed = m.redeemed[max(len(m.redeemed)-lobbyclient.MaxRedeemed, 0):]
	beat.State = state
	beat.Redeemed = m.redeemed
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	reply, err := m.client.Heartbeat(ctx, beat)
	if err != nil {
		return err
	}
	if reply.ServerID != m.client.ServerID() || len(reply.Keys) == 0 || reply.NowMs <= 0 {
		return errors.New("the answer is not a lobby's: it lacks this server's id, the keys or the time")
	}
	m.redeemed = nil
	m.server.Trust(reply)
	return nil
}

// logOutcome logs each change between success and failure, and a lasting failure now and then.
func (m *Member) logOutcome(err error) {
	wasReachable := m.reachable.Swap(err == nil)
	if err != nil {
		m.failureLog.Do(func() {
			m.log.Warn("the lobby does not take this server's heartbeat; the match goes on, and so do the attempts", "error", err)
		})
	} else if !wasReachable {
		m.failureLog = rate.Sometimes{Interval: failureLogInterval}
		m.log.Info("registered with the lobby", "server_id", m.client.ServerID())
	}
}
