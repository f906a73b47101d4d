// Package transporttest is the harness of the transport tests: hosts on a simulated network, stepped in
// virtual time, with a log of each one's events. It knows no particular kind of host.
package transporttest

import (
	"bytes"
	"encoding/binary"
	"testing"
	"time"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netsim"
)

// Step is how much time passes between two polls.
const Step = 4 * time.Millisecond

// A Harness is a simulated network and the hosts on it.
type Harness struct {
	TB      testing.TB
	Network *netsim.Network
	Now     time.Duration
	nodes   []*Node
}

// New returns a harness with no hosts. Its clock does not start at zero, as a real one would not.
func New(tb testing.TB) *Harness {
	return &Harness{TB: tb, Network: netsim.NewNetwork(), Now: time.Hour}
}

// A Node is a host and all the events that it has reported.
type Node struct {
	transport.Host
	// Frozen stops the node being polled and flushed.
	Frozen bool
	Events []transport.Event
}

// Add registers a host, which the harness then steps, and closes when the test ends.
func (r *Harness) Add(host transport.Host) *Node {
	n := &Node{Host: host}
	r.nodes = append(r.nodes, n)
	r.TB.Cleanup(func() { _ = host.Close() })
	return n
}

// Run advances virtual time by d.
func (r *Harness) Run(d time.Duration) {
	for end := r.Now + d; r.Now < end; {
		r.step()
	}
}

// Until runs until done, and returns how long that took. It fails the test after limit.
func (r *Harness) Until(limit time.Duration, what string, done func() bool) time.Duration {
	r.TB.Helper()
	start := r.Now
	for !done() {
		if r.Now-start >= limit {
			r.TB.Fatalf("waited %v for %s", limit, what)
		}
		r.step()
	}
	return r.Now - start
}

func (r *Harness) step() {
	r.Now += Step
	for _, n := range r.nodes {
		if n.Frozen {
			continue
		}
		for _, event := range n.Poll(r.Now) {
			event.Data = bytes.Clone(event.Data)
			n.Events = append(n.Events, event)
		}
		n.Flush(r.Now)
	}
}

// Peers returns the peers that have connected, in order, whether or not they have since gone.
func (n *Node) Peers() (peers []transport.Peer) {
	for _, event := range n.Events {
		if event.Kind == transport.Connected {
			peers = append(peers, event.Peer)
		}
	}
	return peers
}

// Messages returns what has come on a channel, in order.
func (n *Node) Messages(channel transport.Channel) (messages [][]byte) {
	for _, event := range n.Events {
		if event.Kind == transport.Received && event.Channel == channel {
			messages = append(messages, event.Data)
		}
	}
	return messages
}

// Cause returns why the first connection to end did so, or zero if none has.
func (n *Node) Cause() transport.Cause {
	for _, event := range n.Events {
		if event.Kind == transport.Disconnected {
			return event.Cause
		}
	}
	return 0
}

// Ended reports whether any connection has ended.
func (n *Node) Ended() bool { return n.Cause() != 0 }

// Message returns size bytes, at least four, that differ for each number.
func Message(number, size int) []byte {
	message := make([]byte, size)
	for i := range message {
		message[i] = byte(number + i*7)
	}
	binary.LittleEndian.PutUint32(message, uint32(number))
	return message
}

// Number returns the number that a Message was made from.
func Number(message []byte) int { return int(binary.LittleEndian.Uint32(message)) }
