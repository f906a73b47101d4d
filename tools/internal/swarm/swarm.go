// Package swarm runs many bots as real clients, each on a UDP socket of its own, and sums up what
// they saw. It knows the server only through the network.
package swarm

import (
	"context"
	"crypto/rand"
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
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/transport"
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

type member struct {
	socket *udp.Socket
	// link is nil if the network is left as it is.
	link  *netsim.Impaired
	conn  *dial.Conn
	state client.State
	bot   *bot.Bot
	site  *site
	seat
	part
	tally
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
			if allIn = now; s.entered() > 0 {
				config.Progress(fmt.Sprintf("%d of %d bots joined in %.1f s", s.entered(), config.Count, now.Seconds()))
			}
		}
		switch {
		case waiting+playing == 0 && (allOut || config.Queue == nil && !s.members[0].entered):
			return s.report(now, allIn), s.failure()
		case ctx.Err() != nil, allIn >= 0 && now-allIn >= config.Duration:
			return s.report(now, allIn), nil
		}
		<-ticker.C
	}
}

func (s *swarm) entered() (count int) {
	for _, m := range s.members {
		if m.entered {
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
	return fmt.Errorf("%s: %w", last.Address, last.conn.Session().Ending())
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
	s.sockets.Add(m.socket)
	return nil
}

func (s *swarm) connect(ctx context.Context, m *member, key client.RejoinKey) error {
	socket, server, err := udp.Dial(ctx, m.Address)
	if err != nil {
		return err
	}
	m.socket = socket
	outer, linkSeed := transport.Socket(socket), s.random.Uint64()
	if s.config.Link != (netsim.Conditions{}) {
		m.link = netsim.Impair(socket, s.config.Link, linkSeed)
		outer = m.link
	}
	m.conn, err = dial.Over(outer, server, dial.Options{
		Name: m.name, Ticket: m.Ticket, ServerKey: m.Key, Maps: m.site, RejoinKey: key,
		Resources: s.config.Resources, Others: s.config.Others, Password: s.config.Password,
	}, rand.Reader)
	if err != nil {
		return err
	}
	m.bot = bot.New(s.random.Uint64())
	return nil
}

func (s *swarm) step(began time.Time) (waiting, playing int) {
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

// step reports whether there was anything to do.
func (m *member) step(now time.Duration) bool {
	if m.state == client.Closed {
		return false
	}
	session, heard := m.conn.Session(), m.socket.Waiting()
	if m.link != nil {
		heard = m.link.Move(now)
	}
	if !heard && m.state == client.Playing && now-m.to < restInterval && !session.TickDue(now) {
		return false
	}
	m.bot.Play(now, session)
	m.conn.Step(now)
	m.count(now, m.conn)
	if m.state = session.State(); m.state == client.Closed {
		m.conn.Close()
	}
	return true
}

func (s *swarm) close() {
	for _, m := range s.members {
		m.conn.Close()
	}
}
