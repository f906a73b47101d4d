// Package swarm runs many bots as real clients, each on a UDP socket of its own, and sums up what
// they saw. It knows the server only through the network.
package swarm

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/core/transport/udp"
)

// Limits of a run.
const (
	MaxCount    = 1024
	MaxDuration = 24 * time.Hour
)

const (
	// stepInterval is how often the sockets are checked. It adds up to this much delay each way.
	stepInterval = 3 * time.Millisecond
	// joinInterval spreads the joins. Real clients do not share a processor, so one's start does not
	// make the others' inputs late.
	joinInterval = 20 * time.Millisecond
	// restInterval is the longest that a bot goes without a step, when it has no tick and no datagram.
	restInterval = 20 * time.Millisecond
	// aloneFor is how long one goroutine works on a step before it calls for help, which costs
	// wake-ups and may take the core of a server on the same machine.
	aloneFor = stepInterval
	// maxShards is how many goroutines share the bots.
	maxShards = 8
)

// A Config describes a run.
type Config struct {
	// Server is where the bots go, unless there is a Queue.
	Server string
	Queue  *Queue
	Count  int
	// Duration counts from when the last bot is in the match.
	Duration time.Duration
	// UntilEnd has each bot leave once it has seen the results of a match that it played.
	UntilEnd bool
	// Churn, if set, is how often a bot goes and another comes, once all are out. It needs a Server.
	Churn time.Duration
	// Known are maps that the bots have already.
	Known  []*level.Level
	Link   netsim.Conditions
	Seed   uint64
	Others client.Mode
	// Resources may be nil, unless the server has a manifest.
	Resources client.Resources
	// Password and ServerKey are as in dial.Options.
	Password, ServerKey string
	// Progress gets a line at each stage.
	Progress func(line string)
}

type swarm struct {
	config   Config
	arrivals arrivals
	random   geom.Random
	members  []*member
	sockets  udp.Group
	turnover Turnover
	// departed has the extremes of the bots that Config.Churn has replaced.
	departed extremes

	nextJoin, nextSurvey, nextChurn time.Duration
}

// Run plays until the time is up, the context ends, or no bot is left.
func Run(ctx context.Context, config Config) (Report, error) {
	if err := config.Link.Validate(); err != nil {
		return Report{}, err
	}
	s := swarm{config: config, random: geom.Random(config.Seed)}
	stop, err := s.arrivals.start(ctx, config)
	if err != nil {
		return Report{}, err
	}
	defer stop()
	defer s.close()
	ticker := time.NewTicker(stepInterval)
	defer ticker.Stop()
	began, allIn := time.Now(), time.Duration(-1)
	for {
		if err := errors.Join(s.grow(ctx, time.Since(began)), s.churn(ctx, time.Since(began))); err != nil {
			return Report{}, err
		}
		waiting, playing := s.step(began)
		now := time.Since(began)
		s.survey(now)
		allOut := len(s.members)+len(s.arrivals.refused) == config.Count
		if allIn < 0 && waiting == 0 && allOut {
			allIn = now
			if s.entered() > 0 {
				config.Progress(fmt.Sprintf("%d of %d bots joined in %.1f s", s.entered(), config.Count, now.Seconds()))
			}
		}
		switch {
		case waiting+playing == 0 && (allOut || config.Queue == nil && !s.members[0].joined()):
			return s.report(now, allIn), s.failure()
		case ctx.Err() != nil, allIn >= 0 && now-allIn >= config.Duration:
			return s.report(now, allIn), nil
		}
		<-ticker.C
	}
}

func (s *swarm) entered() (count int) {
	for _, m := range s.members {
		if m.joined() {
			count++
		}
	}
	return count
}

// failure says why no bot is left, unless one has finished its match.
func (s *swarm) failure() error {
	switch {
	case len(s.members) == 0:
		return s.arrivals.refused[0].refusal
	case slices.ContainsFunc(s.members, func(m *member) bool { return m.finished }):
		return nil
	}
	last := s.members[len(s.members)-1]
	return fmt.Errorf("%s: %w", last.Address, last.player.Ending())
}

// grow adds a bot, if one is due.
func (s *swarm) grow(ctx context.Context, now time.Duration) error {
	if now < s.nextJoin {
		return nil
	}
	m := s.arrivals.next()
	if m == nil {
		return nil
	}
	s.nextJoin = now + joinInterval
	if err := s.connect(ctx, m, client.RejoinKey{}); err != nil {
		return err
	}
	s.members = append(s.members, m)
	return nil
}

func (s *swarm) step(began time.Time) (waiting, playing int) {
	s.regroup()
	s.sockets.Check()
	var next atomic.Int64
	work := func(until time.Duration) (finished bool) {
		for now := time.Since(began); now < until; {
			i := next.Add(1) - 1
			if i >= int64(len(s.members)) {
				return true
			}
			if s.members[i].step(now) {
				now = time.Since(began)
			}
		}
		return false
	}
	if !work(time.Since(began) + aloneFor) {
		var helpers sync.WaitGroup
		for range min(runtime.GOMAXPROCS(0), maxShards) - 1 {
			helpers.Go(func() { work(math.MaxInt64) })
		}
		work(math.MaxInt64)
		helpers.Wait()
	}
	for _, m := range s.members {
		switch m.state {
		case client.Playing:
			playing++
		case client.Closed:
		default:
			waiting++
		}
	}
	return waiting, playing
}

// regroup brings the group of sockets up to date, if a bot has a new one.
func (s *swarm) regroup() {
	if !slices.ContainsFunc(s.members, func(m *member) bool { return !m.grouped }) {
		return
	}
	s.sockets = udp.Group{}
	for _, m := range s.members {
		s.sockets.Add(m.socket)
		m.grouped = true
	}
}

func (s *swarm) close() {
	for _, m := range s.members {
		m.player.Close()
	}
}
