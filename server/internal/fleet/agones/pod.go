// Package agones owns the calls to Agones on Kubernetes: a Pod reports a game server to its sidecar, and an
// Allocator asks the cluster for a server on the lobby's behalf. It knows nothing of the match.
package agones

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/ops/backoff"
)

const (
	healthInterval  = 2 * time.Second
	stepInterval    = 250 * time.Millisecond
	shutdownTimeout = 5 * time.Second
	// failureLogInterval is how often a call that keeps failing is logged.
	failureLogInterval = time.Minute
)

// The states of a GameServer that matter here.
const ready, allocated, reserved = "Ready", "Allocated", "Reserved"

var (
	starting = []string{"", "PortAllocation", "Creating", "Starting", "Scheduled"}
	ending   = []string{"Shutdown", "Unhealthy", "Error"}
)

// A Config describes a server to its sidecar.
type Config struct {
	// URL is from Find. Transport defaults to a plain one with no proxy.
	URL       string
	Transport http.RoundTripper
	// Describe returns the labels and the most players. The labels are set before the server is ready, and when they
	// change.
	Describe func() (labels map[string]string, capacity int)
	// SetVoicePort, unless it is nil, is given the node's port for voice each time that Agones reports, or 0 for none.
	SetVoicePort func(uint16)
	// An allocated server that has been empty for Idle asks for no more players. If it is still empty after Grace, in
	// which those who were sent already can arrive, it drains. An Idle of zero disables this.
	Idle, Grace time.Duration

	// Health must not wait for the tick loop. Seats counts the players, with those who may yet return.
	Health func() error
	Seats  func() int
	Drain  func()
	Log    *slog.Logger
}

// A Pod keeps Agones's GameServer resource in step with the game server that runs in the pod.
type Pod struct {
	config  Config
	sidecar sidecar
	stop    context.CancelFunc
	workers sync.WaitGroup

	// latest is nil until the sidecar has answered.
	latest            atomic.Pointer[gameServer]
	closing, stopping atomic.Bool
	// failureLogs has a *rate.Sometimes for each kind of call.
	failureLogs sync.Map

	// The remaining fields are used only by the goroutine that calls step.
	readied, drained bool
	// labels, players and capacity are what Agones has been told.
	labels                   map[string]string
	players, capacity        int
	usedAt, askedAt, countAt time.Time
}

// StartPod starts reporting in the background. The sidecar may start later than the server, and may restart.
func StartPod(config Config) *Pod {
	if config.Transport == nil {
		config.Transport = &http.Transport{}
	}
	ctx, stop := context.WithCancel(context.Background())
	p := &Pod{config: config, sidecar: sidecar{config.URL, &http.Client{Transport: config.Transport}}, stop: stop, labels: map[string]string{}, players: -1, usedAt: time.Now()}
	p.workers.Go(func() { p.watch(ctx) })
	p.workers.Go(func() {
		for p.ping(ctx); backoff.Sleep(ctx, healthInterval); {
			p.ping(ctx)
		}
	})
	p.workers.Go(func() {
		for backoff.Sleep(ctx, stepInterval) && !p.stopping.Load() {
			p.step(ctx)
		}
	})
	return p
}

// State returns what to tell the lobby. It is Open only while the GameServer is allocated, as Agones may delete
// any other at any moment. It is empty while Agones could not allocate the server, so that the lobby does not
// count on it.
func (p *Pod) State() lobbyclient.State {
	switch g := p.latest.Load(); {
	case g == nil:
	case g.leaving() || p.closing.Load():
		return lobbyclient.Draining
	case g.Status.State == allocated:
		return lobbyclient.Open
	case g.Status.State == ready:
		return lobbyclient.Standby
	}
	return ""
}

// Public returns where players reach the server. A node may have a host in each IP family. Either part is empty while
// it is unknown.
func (p *Pod) Public() (hosts []string, port string) {
	if g := p.latest.Load(); g != nil {
		return g.hosts(), g.gamePort()
	}
	return nil, ""
}

// HasVoicePort reports whether the GameServer has a port for voice.
func (p *Pod) HasVoicePort() bool {
	g := p.latest.Load()
	return g != nil && g.voicePort() != 0
}

// Stopping says that the tick loop ends on purpose. From then on the pod reports itself healthy, so that Agones
// leaves it time to send its results.
func (p *Pod) Stopping() { p.stopping.Store(true) }

// Shutdown has Agones delete the GameServer, trying for up to 5 s.
func (p *Pod) Shutdown() {
	defer p.sidecar.client.CloseIdleConnections()
	p.stop()
	p.workers.Wait()
	ctx, cancel := context.WithTimeout(context.Background(), shutdownTimeout)
	defer cancel()
	for retry := (backoff.Backoff{Limit: time.Second}); ; {
		err := p.sidecar.signal(ctx, "/shutdown")
		if err == nil {
			return
		}
		if !backoff.Sleep(ctx, retry.Next()) {
			p.config.Log.Warn("Agones was not told that the server stops, and will see it exit", "error", err)
			return
		}
	}
}

func (g *gameServer) leaving() bool {
	return g.ObjectMeta.DeletionTimestamp != 0 || g.ObjectMeta.Labels[retireLabel] == "true" || slices.Contains(ending, g.Status.State)
}

// watch keeps latest up to date, and reconnects when the stream breaks.
func (p *Pod) watch(ctx context.Context) {
	for retry := (backoff.Backoff{Limit: healthInterval}); ; {
		err := p.sidecar.watch(ctx, func(g *gameServer) {
			// This comes first, so that no player is sent before it.
			if p.config.SetVoicePort != nil {
				p.config.SetVoicePort(g.voicePort())
			}
			if before := p.latest.Swap(g); before == nil || before.Status.State != g.Status.State {
				p.config.Log.Info("Agones state", "state", g.Status.State, "game_server", g.ObjectMeta.Name, "host", strings.Join(g.hosts(), ","), "port", g.gamePort(), "voice_port", g.voicePort())
			}
			retry.Reset()
		})
		p.checkCall(ctx, "watch", err)
		if !backoff.Sleep(ctx, retry.Next()) {
			return
		}
	}
}

func (p *Pod) ping(ctx context.Context) {
	if p.latest.Load() != nil && (p.stopping.Load() || p.config.Health() == nil) {
		p.checkCall(ctx, "health", p.sidecar.signal(ctx, "/health"))
	}
}

func (p *Pod) step(ctx context.Context) {
	g := p.latest.Load()
	if g == nil || p.config.Health() != nil {
		return
	}
	seats, state := p.config.Seats(), g.Status.State
	labels, capacity := p.config.Describe()
	if seats > 0 || state != allocated {
		p.usedAt = time.Now()
	}
	empty, limit := time.Since(p.usedAt), p.config.Idle
	p.closing.Store(limit > 0 && empty >= limit)
	switch {
	case g.leaving():
		p.drain("Agones retires this server")
	case limit > 0 && empty >= limit+p.config.Grace:
		p.drain(fmt.Sprint("the server has been empty for ", empty.Round(time.Second)))
	case !maps.Equal(labels, p.labels):
		p.label(ctx, labels)
	case !p.readied && slices.Contains(starting, state):
		// In any later state, calling ready would undo an allocation.
		p.readied = p.checkCall(ctx, "ready", p.sidecar.signal(ctx, "/ready"))
	case seats > 0 && (state == ready || state == reserved) && time.Since(p.askedAt) >= healthInterval:
		// A player has joined without an allocation. Allocate the server, so that a scale-down does not delete it.
		p.askedAt = time.Now()
		p.checkCall(ctx, "allocate", p.sidecar.signal(ctx, "/allocate"))
	}
	// Each change is a write to the cluster's database, so they are spaced out.
	if count := min(seats, capacity); (count != p.players || capacity != p.capacity) && time.Since(p.countAt) >= healthInterval {
		p.countAt = time.Now()
		if p.checkCall(ctx, "player count", p.sidecar.setPlayers(ctx, count, capacity)) {
			p.players = count
			p.capacity = capacity
		}
	}
}

func (p *Pod) label(ctx context.Context, labels map[string]string) {
	for key, value := range labels {
		if told, ok := p.labels[key]; ok && told == value {
			continue
		}
		if !p.checkCall(ctx, "label", p.sidecar.setLabel(ctx, key, value)) {
			return
		}
		p.labels[key] = value
	}
}

func (p *Pod) drain(why string) {
	if !p.drained {
		p.drained = true
		p.config.Log.Info("draining", "reason", why)
		p.config.Drain()
	}
}

func (p *Pod) checkCall(ctx context.Context, call string, err error) bool {
	if err == nil || ctx.Err() != nil {
		return err == nil
	}
	failureLog, _ := p.failureLogs.LoadOrStore(call, &rate.Sometimes{Interval: failureLogInterval})
	failureLog.(*rate.Sometimes).Do(func() {
		p.config.Log.Warn("a call to the Agones sidecar failed, and will be made again", "call", call, "error", err)
	})
	return false
}
