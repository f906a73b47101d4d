// Package voicelink keeps a player's connection to a voice relay running on its own goroutine, between their sender and
// their listener. It owns that goroutine, the clock and the locks.
package voicelink

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/salient-net/salient/core/voice"
	"github.com/salient-net/salient/gdext/internal/audio/capture"
	"github.com/salient-net/salient/gdext/internal/audio/playout"
)

// stepInterval bounds how long a packet waits to be read.
const stepInterval = 2 * time.Millisecond

// A Link is one player's voice chat. It is safe for concurrent use.
type Link struct {
	// Listener has the sound of the others.
	Listener *playout.Listener

	origin time.Time
	stop   chan struct{}
	done   sync.WaitGroup

	// senderMu is taken before clientMu.
	senderMu sync.Mutex
	sender   *capture.Sender

	clientMu sync.Mutex
	client   *voice.Client
	failure  error
}

// Open returns a link that has no relay yet, and whose listener is read at a sample rate.
func Open(rate int) (*Link, error) {
	listener, err := playout.NewListener(rate)
	if err != nil {
		return nil, err
	}
	l := &Link{Listener: listener, origin: time.Now(), stop: make(chan struct{})}
	l.client = voice.NewClient(voice.Options{LinkSeed: rand.Uint64()})
	l.sender = capture.NewSender(l.send)
	l.done.Go(l.run)
	return l, nil
}

// Close leaves the relay, and waits for the goroutine. The listener can still be read.
func (l *Link) Close() {
	close(l.stop)
	l.done.Wait()
	l.WithSender((*capture.Sender).Close)
	l.WithClient((*voice.Client).Close)
	l.Listener.Clear()
}

// WithSender calls a function with the sender, under its lock.
func (l *Link) WithSender(use func(*capture.Sender)) {
	l.senderMu.Lock()
	defer l.senderMu.Unlock()
	use(l.sender)
}

// WithClient calls a function with the relay's client, under its lock.
func (l *Link) WithClient(use func(*voice.Client)) {
	l.clientMu.Lock()
	defer l.clientMu.Unlock()
	use(l.client)
}

// Status returns how far the connection has got, and any reason why it has got no further.
func (l *Link) Status() (voice.State, error) {
	l.clientMu.Lock()
	defer l.clientMu.Unlock()
	if l.failure != nil {
		return voice.Connecting, l.failure
	}
	return l.client.State(), l.client.Err()
}

// now must be read under clientMu, so that the client never sees time go back.
func (l *Link) now() time.Duration { return time.Since(l.origin) }

func (l *Link) send(frame voice.Frame) {
	l.WithClient(func(c *voice.Client) {
		_ = c.Send(l.now(), frame) // What is said while there is no relay is lost, and Status says why.
	})
}

func (l *Link) run() {
	// A panic on this goroutine would take the whole engine down.
	defer func() {
		if cause := recover(); cause != nil {
			l.WithClient(func(*voice.Client) { l.failure = fmt.Errorf("internal error: %v", cause) })
		}
	}()
	ticker := time.NewTicker(stepInterval)
	defer ticker.Stop()
	for {
		select {
		case <-l.stop:
			return
		case <-ticker.C:
			l.WithClient(l.step)
		}
	}
}

func (l *Link) step(c *voice.Client) {
	for _, frame := range c.Step(l.now()) {
		l.Listener.Push(frame)
	}
}
