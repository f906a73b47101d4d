package query

import (
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/udp"
)

// maxWaiting is how many queries may wait for an answer, and how many are taken in one poll.
const maxWaiting = 256

// A Responder is a transport.BatchSocket that answers status queries and A2S, and passes on all other datagrams.
// Receive only queues a query: a goroutine of its own answers, so that no tick waits for a reply. Any goroutine may
// call Publish and Counters.
type Responder struct {
	transport.BatchSocket
	status   atomic.Pointer[Status]
	answerer *answerer
	waiting  chan request
	done     chan struct{}
	closing  sync.Once

	// taken counts the queries of the poll at polledAt.
	polledAt time.Duration
	taken    int
}

// Respond wraps a socket, and takes over closing it. Queries go unanswered until the first Publish.
func Respond(socket *udp.Socket) *Responder {
	r := &Responder{BatchSocket: socket, answerer: newAnswerer(), waiting: make(chan request, maxWaiting), done: make(chan struct{})}
	go r.run()
	return r
}

func (r *Responder) run() {
	defer close(r.done)
	var batch []transport.Datagram
	for q := range r.waiting {
		batch = batch[:0]
		for _, data := range r.answerer.answer(q, r.status.Load()) {
			batch = append(batch, transport.Datagram{From: q.local, To: q.from, Data: data})
		}
		r.SendBatch(q.at, batch)
	}
}

// Publish sets the answer to queries. The caller must not change the roster afterwards.
func (r *Responder) Publish(status Status) { r.status.Store(&status) }

// Counters returns the totals so far.
func (r *Responder) Counters() Counters { return r.answerer.counters() }

// Receive implements transport.Socket. A query for which there is no room is passed on like any junk datagram, so
// that a flood of them hits the caller's limit on reads.
func (r *Responder) Receive(now time.Duration, buf []byte) (n int, from netip.AddrPort, ok bool) {
	for {
		if n, from, ok = r.BatchSocket.Receive(now, buf); !ok || !r.take(now, from, buf[:n]) {
			return n, from, ok
		}
	}
}

func (r *Responder) take(now time.Duration, from netip.AddrPort, datagram []byte) bool {
	q, ok := parseRequest(datagram)
	if !ok {
		return false
	}
	if now != r.polledAt {
		r.polledAt = now
		r.taken = 0
	}
	// Only this goroutine adds to the queue, so one that has room cannot block.
	if r.taken == maxWaiting || len(r.waiting) == maxWaiting {
		r.answerer.drop(q)
		return false
	}
	r.taken++
	q.at, q.waited = now, r.Waited()
	q.from, q.local = from, r.LocalIP()
	r.waiting <- q
	return true
}

// Close ends the goroutine, and closes the socket.
func (r *Responder) Close() error {
	r.closing.Do(func() { close(r.waiting) })
	<-r.done
	return r.BatchSocket.Close()
}
