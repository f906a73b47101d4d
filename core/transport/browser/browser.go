// Package browser asks servers for their status, and scans the local network, for a program that must never wait,
// such as a game's main thread. Requests run on goroutines, and their results are collected by polling.
//
// Its API is not stable: only other parts of Salient should import it.
package browser

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/salient-net/salient/core/transport/lan"
	"github.com/salient-net/salient/core/transport/query"
)

const (
	// MaxRequests is how many requests may be unfinished, or have results that Poll has not returned.
	MaxRequests = 1024
	// maxRunning is how many run at once. More would fill a slow link, and distort the round trips.
	maxRunning = 32
	// askTimeout starts when a request's turn comes.
	askTimeout = 3 * time.Second
)

// The errors of Ask and Scan.
var (
	ErrTooMany = fmt.Errorf("%d requests are waiting already", MaxRequests)
	ErrClosed  = errors.New("the browser is closed")
)

// A Result is a server that a request has found, or the end of a request, or both.
type Result struct {
	// Request is what Ask or Scan returned.
	Request int
	// Server has no roster. It is nil if the request failed, and at the end of a scan.
	Server *query.Answer
	// Done marks a request's last result, which has its Err.
	Done bool
	Err  error
}

// A Browser is safe for concurrent use, and none of its methods blocks.
type Browser struct {
	game  string
	turns chan struct{}

	mu sync.Mutex
	// running cancels each request until Poll has returned its end. It is nil once the browser is closed.
	running map[int]context.CancelFunc
	lastID  int
	results []Result
}

// New returns a browser whose scans list the servers of one game, by its name. An empty name lists all.
func New(game string) *Browser {
	return &Browser{game: game, turns: make(chan struct{}, maxRunning), running: map[int]context.CancelFunc{}}
}

// Ask starts to get the status and the round trip of the server at HOST:PORT. The request has one result.
func (b *Browser) Ask(address string) (request int, err error) {
	return b.start(func(ctx context.Context) []Result {
		ctx, cancel := context.WithTimeout(ctx, askTimeout)
		defer cancel()
		answer, err := query.Ping(ctx, address)
		if err != nil {
			return []Result{{Done: true, Err: err}}
		}
		return []Result{{Done: true, Server: &answer}}
	})
}

// Scan starts a lan.Scan. The request has a result for each server, and then one that is Done.
func (b *Browser) Scan() (request int, err error) {
	return b.start(func(ctx context.Context) (results []Result) {
		answers, err := lan.Scan(ctx, b.game)
		for i := range answers {
			results = append(results, Result{Server: &answers[i]})
		}
		return append(results, Result{Done: true, Err: err})
	})
}

func (b *Browser) start(work func(context.Context) []Result) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case b.running == nil:
		return 0, ErrClosed
	case len(b.running) == MaxRequests:
		return 0, ErrTooMany
	}
	ctx, cancel := context.WithCancel(context.Background())
	b.lastID++
	b.running[b.lastID] = cancel
	go b.run(ctx, b.lastID, work)
	return b.lastID, nil
}

func (b *Browser) run(ctx context.Context, request int, work func(context.Context) []Result) {
	select {
	case b.turns <- struct{}{}:
	case <-ctx.Done():
		return
	}
	results := work(ctx)
	<-b.turns
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.running == nil {
		return
	}
	for _, result := range results {
		result.Request = request
		b.results = append(b.results, result)
	}
}

// Poll returns the results that have come since the last call.
func (b *Browser) Poll() []Result {
	b.mu.Lock()
	defer b.mu.Unlock()
	results := b.results
	b.results = nil
	for _, result := range results {
		if result.Done {
			b.running[result.Request]()
			delete(b.running, result.Request)
		}
	}
	return results
}

// Close abandons all requests. Their goroutines and sockets end soon after.
func (b *Browser) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, cancel := range b.running {
		cancel()
	}
	b.running = nil
	b.results = nil
}
