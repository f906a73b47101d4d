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

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/nav/navcache"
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
	// restInterval is the longest time between two steps of a bot that has no tick due and no datagram.
	restInterval = 20 * time.Millisecond
	// serialTime is how long one goroutine works on a step before others join in. Waking them is costly, and may
	// take the core of a server on the same machine.
	serialTime = stepInterval
	// maxShards is how many goroutines share the bots.
	maxShards = 8
)

// A Config describes a run.
type Config struct {
	// Game must be the one that the servers were built with. Nil is the built-in game.
	Game *game.Game
	// Server is where the bots go, unless there is a Queue.
	Server string
	Queue  *Queue
	Count  int
	// Talkers is how many of the bots talk. With any, all listen, and with none no bot connects to the voice relay.
	Talkers int
	// Duration counts from when the last bot is in the match, or in the server's queue.
	Duration time.Duration
	// UntilEnd has each bot leave once it has seen the results of a match that it played.
	UntilEnd bool
	// Churn, if set, is how often one bot is replaced by another, once all have connected. It needs a Server.
	Churn time.Duration
	// Known are maps that the bots have already.
	Known  []*level.Level
	Link   netsim.Conditions
	Seed   uint64
	Others client.Mode
	Skill  bot.Skill
	// Resources may be nil, unless the server has a manifest.
	Resources client.Resources
	// Password and ServerKey are as in dial.Options.
	Password, ServerKey string
	// Progress gets a line at each stage.
	Progress func(line string)
}

type swarm struct {
	config    Config
	joinQueue joinQueue
	random    geom.Random
	clients   []*botClient
	sockets   udp.Group
	turnover  Turnover
	voice     voiceJudge
	// routes is what each bot starts with.
	routes routes
	// departed has the worst rates of the bots that Config.Churn has replaced.
	departed worstRates

	nextJoin, nextObserve, nextChurn time.Duration
}

// Run plays until the time is up, the context ends, or no bot is left.
func Run(ctx context.Context, config Config) (Report, error) {
	if err := config.Link.Validate(); err != nil {
		return Report{}, err
	}
	s := swarm{config: config, random: geom.Random(config.Seed)}
	stop, err := s.joinQueue.start(ctx, config)
	if err != nil {
		return Report{}, err
	}
	defer stop()
	var reported sync.Once
	s.routes = routes{loader: navcache.NewBackground(), failed: func(err error) {
		reported.Do(func() { config.Progress("the bots have no routes: " + err.Error()) })
	}}
	defer s.routes.loader.Close()
	defer s.close()
	ticker := time.NewTicker(stepInterval)
	defer ticker.Stop()
	began, allJoinedAt := time.Now(), time.Duration(-1)
	for {
		if err := errors.Join(s.addClient(ctx, time.Since(began)), s.churn(ctx, time.Since(began))); err != nil {
			return Report{}, err
		}
		waiting, settled := s.step(began)
		now := time.Since(began)
		s.observe(now)
		allStarted := len(s.clients)+len(s.joinQueue.refused) == config.Count
		if allJoinedAt < 0 && waiting == 0 && allStarted {
			allJoinedAt = now
			if s.entered() > 0 {
				config.Progress(fmt.Sprintf("%d of %d bots joined in %.1f s", s.entered(), config.Count, now.Seconds()))
			}
		}
		switch {
		case waiting+settled == 0 && (allStarted || config.Queue == nil && !s.clients[0].joined()):
			return s.report(now, allJoinedAt), s.failure()
		case ctx.Err() != nil, allJoinedAt >= 0 && now-allJoinedAt >= config.Duration:
			return s.report(now, allJoinedAt), nil
		}
		<-ticker.C
	}
}

func (s *swarm) entered() (count int) {
	for _, c := range s.clients {
		if c.joined() {
			count++
		}
	}
	return count
}

// failure says why no bot is left, unless one has finished its match.
func (s *swarm) failure() error {
	switch {
	case len(s.clients) == 0:
		return s.joinQueue.refused[0].refusal
	case slices.ContainsFunc(s.clients, func(c *botClient) bool { return c.finished }):
		return nil
	}
	last := s.clients[len(s.clients)-1]
	return fmt.Errorf("%s: %w", last.Address, last.player.Ending())
}

// addClient connects the next bot, if one is due.
func (s *swarm) addClient(ctx context.Context, now time.Duration) error {
	if now < s.nextJoin {
		return nil
	}
	c := s.joinQueue.next()
	if c == nil {
		return nil
	}
	s.nextJoin = now + joinInterval
	if err := s.connect(ctx, c, len(s.clients), client.RejoinKey{}); err != nil {
		return err
	}
	s.clients = append(s.clients, c)
	return nil
}

// step steps every bot. It counts those that are joining, and those that play or have a place in a server's queue.
func (s *swarm) step(began time.Time) (waiting, settled int) {
	s.regroup()
	s.sockets.Check()
	var next atomic.Int64
	work := func(until time.Duration) (finished bool) {
		for now := time.Since(began); now < until; {
			i := next.Add(1) - 1
			if i >= int64(len(s.clients)) {
				return true
			}
			s.clients[i].stepVoice(now)
			if s.clients[i].step(now) {
				now = time.Since(began)
			}
		}
		return false
	}
	if !work(time.Since(began) + serialTime) {
		var helpers sync.WaitGroup
		for range min(runtime.GOMAXPROCS(0), maxShards) - 1 {
			helpers.Go(func() { work(math.MaxInt64) })
		}
		work(math.MaxInt64)
		helpers.Wait()
	}
	for _, c := range s.clients {
		switch {
		case c.state == client.Playing, c.isQueued():
			settled++
		case c.state != client.Closed:
			waiting++
		}
	}
	return waiting, settled
}

// regroup brings the group of sockets up to date, if a bot has a new one.
func (s *swarm) regroup() {
	if !slices.ContainsFunc(s.clients, func(c *botClient) bool {
		return !c.grouped || c.voice != nil && c.voice.socket != nil && !c.voice.grouped
	}) {
		return
	}
	s.sockets = udp.Group{}
	for _, c := range s.clients {
		s.sockets.Add(c.socket)
		c.grouped = true
		if v := c.voice; v != nil && v.socket != nil {
			s.sockets.Add(v.socket)
			v.grouped = true
		}
	}
}

func (s *swarm) close() {
	for _, c := range s.clients {
		c.close()
	}
}
