// Package link keeps a client session running on its own goroutine, so that a game that hangs in a
// scene load stays in the match. It owns that goroutine and its lock, and knows nothing of Godot.
package link

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport/netsim"
)

// stepInterval bounds how late a tick's input leaves, and how long a packet waits to be read.
const stepInterval = 2 * time.Millisecond

// A Link is one attempt to play on one server. Call its methods only from the game's goroutine.
type Link struct {
	origin time.Time
	stop   context.CancelFunc
	done   chan struct{}
	frame  Frame
	meter  meter
	// nextMatchEvents waits here while a frame reports the end of the previous match.
	nextMatchEvents []client.Event

	conditions atomic.Pointer[netsim.Conditions]

	mu      sync.Mutex
	conn    *dial.Conn // nil until the address is resolved
	failure error      // an error from outside the session
	// mapBytes is kept after the download, which may begin and end between two polls.
	mapBytes int
	world    *sim.World // as of the last step
	// requests wait here for the next step.
	requests []func(*client.Session) error
}

// Open starts to connect, and returns at once. Any failure arrives through Poll.
func Open(address string, options dial.Options) *Link {
	ctx, stop := context.WithCancel(context.Background())
	l := &Link{origin: time.Now(), stop: stop, done: make(chan struct{})}
	l.SetConditions(options.Link)
	go func() {
		defer close(l.done)
		err := l.run(ctx, address, options)
		l.mu.Lock()
		defer l.mu.Unlock()
		l.failure = err
	}()
	return l
}

// Failed returns a link that could not start, whose Poll gives the reason.
func Failed(reason error) *Link {
	l := &Link{stop: func() {}, done: make(chan struct{}), failure: reason}
	close(l.done)
	return l
}

// Close leaves the match. It waits for the goroutine, so that the server is told even when the
// process is about to exit.
func (l *Link) Close() {
	l.stop()
	<-l.done
}

// now must be read under the lock, so that the session never sees time go back.
func (l *Link) now() time.Duration { return time.Since(l.origin) }

func (l *Link) run(ctx context.Context, address string, options dial.Options) (err error) {
	// A panic on this goroutine would take the whole engine down.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	conn, err := dial.Open(ctx, address, options)
	if err != nil {
		return err
	}
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		conn.Close()
	}()

	ticker := time.NewTicker(stepInterval)
	defer ticker.Stop()
	for l.step(conn) {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
	}
	return nil
}

func (l *Link) step(conn *dial.Conn) (open bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.conn = conn
	_ = conn.SetLink(*l.conditions.Load()) // Cannot fail: the conditions are valid, and the connection is from Open.
	for _, ask := range l.requests {
		_ = ask(conn.Session()) // Cannot fail: Request takes only valid ones.
	}
	l.requests = nil
	conn.Step(l.now())
	if world := conn.Session().World(); world != l.world {
		if l.world != nil {
			l.mapBytes = 0
		}
		l.world = world
	}
	if _, total := conn.Session().Download(); total > 0 {
		l.mapBytes = total
	}
	return conn.Session().State() != client.Closed
}

// SetConditions changes the simulated latency, jitter and loss. They must be valid, as must those given to Open.
func (l *Link) SetConditions(conditions netsim.Conditions) { l.conditions.Store(&conditions) }

// SetControls says what the player is doing. It is ignored until a Poll has shown them in the match.
func (l *Link) SetControls(controls client.Controls) {
	l.InMatch(func(s *client.Session) { s.SetControls(l.now(), controls) })
}

// SetLoadout chooses what the player spawns with. Like SetControls, it is ignored outside the match.
func (l *Link) SetLoadout(name string) {
	l.InMatch(func(s *client.Session) { s.SetLoadout(name) })
}

// Member returns the player who has an id, or had it last, or else the zero Member.
func (l *Link) Member(id sim.ID) (member client.Member) {
	l.InMatch(func(s *client.Session) { member, _ = s.Member(id) })
	return member
}

// Send runs something that needs a match, such as sending a line of chat, and returns why it failed.
func (l *Link) Send(send func(*client.Session) error) error {
	err := client.ErrNotPlaying
	l.InMatch(func(s *client.Session) { err = send(s) })
	return err
}

// Request hands the session a valid request that needs no match, such as for a team, as soon as there is a session.
func (l *Link) Request(ask func(*client.Session) error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.requests = append(l.requests, ask)
}

// InMatch calls a function with the session, under its lock, if the last Poll showed a match.
func (l *Link) InMatch(use func(*client.Session)) {
	if l.frame.ID != 0 {
		l.mu.Lock()
		defer l.mu.Unlock()
		use(l.conn.Session())
	}
}

// Failure classifies the last frame's Err by what can be done about it.
func (l *Link) Failure() dial.Failure {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.conn == nil {
		return dial.ConnectionLost // The DNS lookup may succeed on a retry.
	}
	return l.conn.Failure()
}

// ReconnectOptions returns what a later link needs to come back as the same player, unless this one never dialled.
func (l *Link) ReconnectOptions() (options dial.Options, ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.conn == nil {
		return dial.Options{}, false
	}
	return l.conn.ReconnectOptions(), true
}
