package service

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/lobby/store"
	"github.com/salient-net/salient/server/internal/ops/bans"
)

const (
	passInterval   = 200 * time.Millisecond
	expireInterval = 5 * time.Second
	pruneInterval  = time.Minute
	stepTimeout    = 20 * time.Second
	retryWait      = time.Second
	// maxAllocations requests may be queued for the allocator, and allocators calls to it run at once.
	maxAllocations, allocators = 1024, 8
)

// loops runs the background jobs. Every lobby instance runs them, and the database's locks make the instances take
// turns.
type loops struct {
	store              *store.Store
	allocator          lobbyclient.Allocator
	pendingAllocations chan lobby.Search
	history, guestLife time.Duration
	log                *slog.Logger

	waits, passes prometheus.Histogram
	allocations   *prometheus.CounterVec
	counts        [4]prometheus.Gauge
	sanctions     *prometheus.GaugeVec
	expiredGuests prometheus.Counter
}

func newLoops(s *store.Store, config Config, registry prometheus.Registerer) *loops {
	with := promauto.With(prometheus.WrapRegistererWithPrefix("salient_lobby_", registry))
	gauge := func(name, help string) prometheus.Gauge {
		return with.NewGauge(prometheus.GaugeOpts{Name: name, Help: help})
	}
	l := &loops{
		store: s, allocator: config.Allocator, pendingAllocations: make(chan lobby.Search, maxAllocations), history: config.History, log: config.Log,
		guestLife:     config.GuestLife,
		sanctions:     with.NewGaugeVec(prometheus.GaugeOpts{Name: "sanctions", Help: "Bans, mutes and VIPs in force."}, []string{"kind"}),
		expiredGuests: with.NewCounter(prometheus.CounterOpts{Name: "guests_expired_total", Help: "Guests who never played, and were deleted."}),
		waits: with.NewHistogram(prometheus.HistogramOpts{
			Name: "wait_seconds", Help: "How long each player whom this lobby placed had queued.", Buckets: prometheus.ExponentialBuckets(0.25, 2, 12),
		}),
		passes: with.NewHistogram(prometheus.HistogramOpts{
			Name: "round_seconds", Help: "Time of a round of matchmaking.", Buckets: prometheus.ExponentialBuckets(0.001, 3, 9),
		}),
		allocations: with.NewCounterVec(prometheus.CounterOpts{Name: "allocations_total", Help: "Servers asked for."}, []string{"outcome"}),
		counts: [4]prometheus.Gauge{
			gauge("servers", "Servers on the list."), gauge("players", "Players on servers."),
			gauge("queued_parties", "Parties and lone players in the queue."), gauge("reserved_seats", "Tickets not yet accounted for."),
		},
	}
	// A series that starts at its first increase shows none.
	l.allocations.WithLabelValues("done")
	l.allocations.WithLabelValues("failed")
	for _, kind := range bans.Kinds {
		l.sanctions.WithLabelValues(string(kind))
	}
	return l
}

// repeat runs a step for ever, sleeping for the time that the step returns. It logs only the start and the
// end of an outage.
func (l *loops) repeat(ctx context.Context, name string, step func(context.Context) (time.Duration, error)) {
	for failing := false; ; {
		stepCtx, cancel := context.WithTimeout(ctx, stepTimeout)
		rest, err := step(stepCtx)
		cancel()
		switch {
		case ctx.Err() != nil:
			return
		case err != nil && !failing:
			l.log.Error(name+" fails, and will be tried again", "error", err)
		case err == nil && failing:
			l.log.Info(name + " works again")
		}
		failing = err != nil
		if failing {
			rest = retryWait
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(rest):
		}
	}
}

func (l *loops) matchmake(ctx context.Context) (time.Duration, error) {
	began := time.Now()
	outcome, err := l.store.Place(ctx, l.allocator != nil)
	took := time.Since(began)
	l.passes.Observe(took.Seconds())
	for _, waited := range outcome.Waits {
		l.waits.Observe(waited.Seconds())
	}
	for _, kind := range outcome.Allocations {
		select {
		case l.pendingAllocations <- kind:
		default: // the queue is full; a later pass asks again
		}
	}
	if len(outcome.Waits) >= store.MaxBatch {
		return 0, err
	}
	// Slow passes are spaced out, so that a long queue does not keep the database from the heartbeats that
	// would free slots.
	return min(max(passInterval, 4*took), 2*time.Second), err
}

func (l *loops) sync(ctx context.Context) (time.Duration, error) {
	return store.SyncInterval, l.store.Sync(ctx)
}

func (l *loops) expire(ctx context.Context) (time.Duration, error) {
	if err := l.store.Expire(ctx); err != nil {
		return 0, err
	}
	c, err := l.store.Counts(ctx)
	for i, count := range []int{c.Servers, c.Playing, c.Waiting, c.Reserved} {
		l.counts[i].Set(float64(count))
	}
	return expireInterval, err
}

func (l *loops) prune(ctx context.Context) (time.Duration, error) {
	began := time.Now()
	more, err := l.store.Prune(ctx, l.history)
	if more { // while there is a backlog, spend a tenth of the time on it
		return 9 * time.Since(began), err
	}
	return pruneInterval, err
}

func (l *loops) tidy(ctx context.Context) (time.Duration, error) {
	began := time.Now()
	expired, more, err := l.store.Tidy(ctx, l.guestLife)
	l.expiredGuests.Add(float64(expired))
	if more || err != nil { // while there is a backlog, spend a tenth of the time on it
		return 9 * time.Since(began), err
	}
	counts, err := l.store.CountSanctions(ctx)
	for _, kind := range bans.Kinds {
		l.sanctions.WithLabelValues(string(kind)).Set(float64(counts[kind]))
	}
	return pruneInterval, err
}

func (l *loops) allocate(ctx context.Context) {
	var workers sync.WaitGroup
	for range allocators {
		workers.Go(func() {
			for {
				select {
				case <-ctx.Done():
					return
				case kind := <-l.pendingAllocations:
					l.allocateOne(ctx, kind)
				}
			}
		})
	}
	workers.Wait()
}

func (l *loops) allocateOne(ctx context.Context, kind lobby.Search) {
	ctx, cancel := context.WithTimeout(ctx, store.AllocationWait)
	defer cancel()
	log := l.log.With("region", kind.Region, "mode", kind.Mode, "game_version", kind.Version.Game)
	if err := l.allocator.Allocate(ctx, kind); err != nil {
		l.allocations.WithLabelValues("failed").Inc()
		log.Warn("no server was allocated", "error", err)
		return
	}
	l.allocations.WithLabelValues("done").Inc()
	log.Info("allocated a server")
}
