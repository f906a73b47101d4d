// Package swarm runs many bots as real clients, each on a UDP socket of its own, and sums up what
// they saw. It knows the server only through the network.
package swarm

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/transport/netsim"
)

// Limits of a run.
const (
	MaxCount    = 1024
	MaxDuration = 24 * time.Hour
)

const (
	// stepInterval is how often every socket is polled. It adds up to this much delay each way.
	stepInterval = 3 * time.Millisecond
	// joinInterval spreads the joins. Real clients do not share a processor, so one's start does not
	// make the others' inputs late.
	joinInterval = 20 * time.Millisecond
	// maxShards is how many goroutines share the bots.
	maxShards = 8
)

// A Config describes a run.
type Config struct {
	Server string
	Count  int
	// Duration counts from when the last bot is in the match.
	Duration time.Duration
	Link     netsim.Conditions
	Seed     uint64
	Others   client.Mode
	// Resources may be nil, unless the server has a manifest.
	Resources client.Resources
	// Password and ServerKey are as in dial.Options.
	Password, ServerKey string
	// Progress gets a line at each stage.
	Progress func(line string)
}

type member struct {
	conn *dial.Conn
	bot  *bot.Bot
	tally
}

type swarm struct {
	config   Config
	maps     *dial.MapCache
	random   geom.Random
	members  []*member
	nextJoin time.Duration
}

// Run plays until the time is up, the context ends, or no bot is left.
func Run(ctx context.Context, config Config) (Report, error) {
	s := swarm{config: config, maps: dial.NewMapCache(""), random: geom.Random(config.Seed)}
	defer s.close()
	ticker := time.NewTicker(stepInterval)
	defer ticker.Stop()
	began, allIn := time.Now(), time.Duration(-1)
	for {
		if err := s.grow(ctx, time.Since(began)); err != nil {
			return Report{}, err
		}
		waiting, playing := s.step(began)
		now := time.Since(began)
		if allIn < 0 && waiting == 0 && len(s.members) == config.Count {
			allIn = now
			config.Progress(fmt.Sprintf("%d of %d bots joined in %.1f s", playing, config.Count, now.Seconds()))
		}
		switch {
		case waiting+playing == 0 && (len(s.members) == config.Count || !s.members[0].entered):
			return s.report(now, allIn), fmt.Errorf("%s: %w", config.Server, s.members[len(s.members)-1].conn.Session().Ending())
		case ctx.Err() != nil, allIn >= 0 && now-allIn >= config.Duration:
			return s.report(now, allIn), nil
		}
		<-ticker.C
	}
}

// grow adds bots. The first downloads the map alone, and the rest find it in the shared cache.
func (s *swarm) grow(ctx context.Context, now time.Duration) error {
	if len(s.members) == s.config.Count || now < s.nextJoin || len(s.members) > 0 && !s.members[0].entered {
		return nil
	}
	s.nextJoin = now + joinInterval
	conn, err := dial.Open(ctx, s.config.Server, dial.Options{
		Name: fmt.Sprintf("bot %d", len(s.members)+1), Maps: s.maps, Link: s.config.Link, LinkSeed: s.random.Uint64(),
		Resources: s.config.Resources, Others: s.config.Others, Password: s.config.Password, ServerKey: s.config.ServerKey,
	})
	if err != nil {
		return err
	}
	s.members = append(s.members, &member{conn: conn, bot: bot.New(s.random.Uint64())})
	return nil
}

func (s *swarm) step(began time.Time) (waiting, playing int) {
	var group sync.WaitGroup
	var next atomic.Int64
	for range min(runtime.GOMAXPROCS(0), maxShards) {
		group.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(s.members)); i = next.Add(1) - 1 {
				s.members[i].step(time.Since(began))
			}
		})
	}
	group.Wait()
	for _, m := range s.members {
		switch m.conn.Session().State() {
		case client.Playing:
			playing++
		case client.Closed:
		default:
			waiting++
		}
	}
	return waiting, playing
}

func (m *member) step(now time.Duration) {
	session := m.conn.Session()
	if session.State() == client.Closed {
		return
	}
	m.bot.Play(now, session)
	m.conn.Step(now)
	if m.count(now, m.conn); session.State() == client.Closed {
		m.conn.Close()
	}
}

func (s *swarm) close() {
	for _, m := range s.members {
		m.conn.Close()
	}
}
