package netsim

import (
	"net/netip"
	"time"

	"github.com/salient-net/salient/core/transport"
)

// maxQueued is how many datagrams wait in one queue. Further ones are dropped, as a router would.
const maxQueued = 16384

type datagram struct {
	due    time.Duration
	serial uint64 // keeps datagrams that are due together in order
	addr   netip.AddrPort
	data   []byte
}

func (d *datagram) before(other *datagram) bool {
	return d.due < other.due || d.due == other.due && d.serial < other.serial
}

// A queue returns datagrams in the order of their due times. It is a binary heap. The entries past count keep
// their buffers for reuse.
type queue struct {
	heap   []datagram
	count  int
	serial uint64
}

func (q *queue) push(due time.Duration, addr netip.AddrPort, data []byte) {
	if q.count == maxQueued || len(data) > transport.MaxDatagram {
		return
	}
	if q.count == len(q.heap) {
		q.heap = append(q.heap, datagram{data: make([]byte, 0, transport.MaxDatagram)})
	}
	heap, i := q.heap, q.count
	heap[i] = datagram{due, q.serial, addr, append(heap[i].data[:0], data...)}
	q.count++
	q.serial++
	for parent := (i - 1) / 2; i > 0 && heap[i].before(&heap[parent]); i, parent = parent, (parent-1)/2 {
		heap[i], heap[parent] = heap[parent], heap[i]
	}
}

func (q *queue) due(now time.Duration) bool { return q.count > 0 && q.heap[0].due <= now }

// pop returns the earliest datagram due by now, valid until the next push, or nil.
func (q *queue) pop(now time.Duration) *datagram {
	if !q.due(now) {
		return nil
	}
	q.count--
	heap := q.heap
	heap[0], heap[q.count] = heap[q.count], heap[0]
	for i, child := 0, 1; child < q.count; i, child = child, 2*child+1 {
		if child+1 < q.count && heap[child+1].before(&heap[child]) {
			child++
		}
		if !heap[child].before(&heap[i]) {
			break
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
	return &heap[q.count]
}

// receive is pop with the signature of Socket.Receive. It drops a datagram that does not fit buf.
func (q *queue) receive(now time.Duration, buf []byte) (int, netip.AddrPort, bool) {
	for d := q.pop(now); d != nil; d = q.pop(now) {
		if len(d.data) <= len(buf) {
			return copy(buf, d.data), d.addr, true
		}
	}
	return 0, netip.AddrPort{}, false
}
