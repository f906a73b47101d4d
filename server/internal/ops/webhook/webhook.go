// Package webhook posts a server's evidence to addresses that take Discord's format. Each webhook is a reader of the
// stream on a goroutine of its own, so one that is slow or down delays nothing else.
package webhook

import (
	"context"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/ops/stream"
)

// defaultKinds are those that call for an admin, and are few enough for any channel.
var defaultKinds = []evidence.Kind{evidence.Report, evidence.Sanction, evidence.Aim, evidence.Vote, evidence.Admin}

// A Config describes one webhook.
type Config struct {
	URL       string   `toml:"url" bytes:"2048" is:"needed,secret" help:"Where to post. Whoever knows it can post there too."`
	Events    []string `toml:"events" help:"The kinds of event to post (default: report, sanction, aim, vote, admin)."`
	Addresses bool     `toml:"addresses" help:"Also post players' addresses."`
}

// Check returns an error that names the key at fault, and never shows the URL.
func (c *Config) Check() error {
	address, err := url.Parse(c.URL)
	if err != nil || address.Hostname() == "" || address.Scheme != "https" && address.Scheme != "http" {
		return textfile.Errorf("url", "must be an address that starts with https:// or http://")
	}
	if strings.ContainsFunc(c.URL, unicode.IsSpace) { // it would be posted as a part of the token
		return textfile.Errorf("url", "has a space in it, or at its end")
	}
	if _, err := stream.ParseKinds(c.Events); err != nil {
		return textfile.Errorf("events", "is wrong: %v", err)
	}
	return nil
}

func (c *Config) equal(other Config) bool {
	return c.URL == other.URL && c.Addresses == other.Addresses && slices.Equal(c.Events, other.Events)
}

// Counters are the totals of all webhooks.
type Counters struct {
	// Sent and Failed count posts. Dropped counts the events that were never posted.
	Sent, Failed, Dropped uint64
}

// A Set runs a server's webhooks. It is safe for concurrent use.
type Set struct {
	stream *stream.Stream
	// title returns the server's name, which heads each post.
	title  func() string
	log    *slog.Logger
	client *http.Client

	sent, failed, dropped atomic.Uint64

	mu      sync.Mutex
	posters []*poster
	running sync.WaitGroup
}

// New returns a set with no webhooks.
func New(from *stream.Stream, title func() string, log *slog.Logger) *Set {
	// A redirect could take the evidence to a host that no one chose.
	noRedirects := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Set{stream: from, title: title, log: log, client: &http.Client{Timeout: postTimeout, CheckRedirect: noRedirects}}
}

// Apply replaces the webhooks with some that have been checked. One that is unchanged keeps what it has yet to post,
// one that is gone posts no more, and a new one starts with the next event.
func (s *Set) Apply(configs []Config) {
	s.mu.Lock()
	defer s.mu.Unlock()
	former := s.posters
	s.posters = nil
	for i, config := range configs {
		at := slices.IndexFunc(former, func(p *poster) bool { return p.config.equal(config) })
		if at < 0 {
			s.posters = append(s.posters, s.start(config, i+1))
			continue
		}
		s.posters = append(s.posters, former[at])
		former = slices.Delete(former, at, at+1)
	}
	for _, p := range former {
		p.abort()
	}
}

func (s *Set) start(config Config, number int) *poster {
	kinds, _ := stream.ParseKinds(config.Events)
	if len(kinds) == 0 {
		kinds = defaultKinds
	}
	p := &poster{set: s, config: config, log: s.log.With("webhook", number), query: stream.Query{After: s.stream.Newest(), Kinds: kinds}}
	alive, abort := context.WithCancel(context.Background())
	working, finish := context.WithCancel(alive)
	p.abort = abort
	p.finish = finish
	s.running.Go(func() { p.run(alive, working) })
	return p
}

// Counters returns the totals so far.
func (s *Set) Counters() Counters { return Counters{s.sent.Load(), s.failed.Load(), s.dropped.Load()} }

// Close gives each webhook a moment for what it has yet to post.
func (s *Set) Close() {
	s.mu.Lock()
	for _, p := range s.posters {
		p.finish()
	}
	s.mu.Unlock()
	timeout := time.AfterFunc(closeTimeout, func() { s.Apply(nil) })
	s.running.Wait()
	timeout.Stop()
	s.Apply(nil)
	s.client.CloseIdleConnections()
}
