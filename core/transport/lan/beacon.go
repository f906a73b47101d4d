package lan

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/udp"
)

// subnetsLifetime is how soon a beacon notices that its machine has joined another network.
const subnetsLifetime = time.Second

// The limits on replies. A scan sends 3 probes to each subnet.
var (
	repliesToEach = transport.Rate{PerSecond: 10, Burst: 30}
	repliesInAll  = transport.Rate{PerSecond: 500, Burst: 500}
)

// A Beacon answers the probes of scans on a server's own links. It sends nothing unasked.
type Beacon struct {
	game    *udp.Socket
	id      serverID
	began   time.Time
	conns   []*net.UDPConn
	readers sync.WaitGroup

	mu        sync.Mutex
	limiter   *transport.ReplyLimiter
	subnets   []subnet
	subnetsAt time.Duration

	answered, dropped atomic.Uint64
}

// Announce lets scans find the server that listens on game, unless that is on loopback.
func Announce(game *udp.Socket) (*Beacon, error) {
	b := &Beacon{game: game, began: time.Now(), limiter: transport.NewReplyLimiter(repliesToEach, repliesInAll)}
	_, _ = rand.Read(b.id[:]) // never fails
	ip := game.Addr().Addr()
	if ip.IsLoopback() {
		return b, nil
	}
	var err error
	b.subnets, err = subnets()
	if err != nil {
		return nil, fmt.Errorf("list the network interfaces: %w", err)
	}
	if ip.Is4() || ip.IsUnspecified() {
		err = b.listen("udp4", netip.AddrFrom4([4]byte{224, 0, 0, 1}))
	}
	if ip.Is6() {
		err = cmp.Or(b.listen("udp6", allNodes), err)
	}
	if len(b.conns) == 0 {
		return nil, err
	}
	return b, nil
}

// listen opens the shared port. Given any multicast address, package net binds the wildcard address in a way that
// other processes can share, and each of them gets every broadcast.
func (b *Beacon) listen(network string, group netip.Addr) error {
	conn, err := net.ListenUDP(network, net.UDPAddrFromAddrPort(netip.AddrPortFrom(group, Port)))
	if err != nil {
		return err
	}
	b.conns = append(b.conns, conn)
	b.readers.Go(func() { readAll(conn, b.handle) })
	return nil
}

// readAll calls handle for each datagram until the socket is closed.
func readAll(conn *net.UDPConn, handle func(from netip.AddrPort, datagram []byte)) {
	buf := make([]byte, transport.MaxDatagram)
	for {
		n, from, err := conn.ReadFromUDPAddrPort(buf)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err == nil { // other errors concern one datagram
			handle(from, buf[:n])
		}
	}
}

func (b *Beacon) handle(from netip.AddrPort, datagram []byte) {
	n, ok := decodeProbe(datagram)
	if !ok || !b.allows(from.Addr()) {
		b.dropped.Add(1)
		return
	}
	b.answered.Add(1)
	b.game.Send(0, from, encodeReply(n, b.id))
}

// allows reports whether an address is on a link on which the server listens, and within the limits. A probe can be
// sent to the port from anywhere, but no reply then leaves the link.
func (b *Beacon) allows(from netip.Addr) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Since(b.began)
	if now-b.subnetsAt >= subnetsLifetime {
		b.subnetsAt = now
		b.subnets, _ = subnets() // with none, nobody is answered until the next try
	}
	own := b.game.Addr().Addr().WithZone("")
	isServed := func(s subnet) bool { return (own.IsUnspecified() || own == s.prefix.Addr()) && s.isOnLink(from) }
	return slices.ContainsFunc(b.subnets, isServed) && b.limiter.Allow(now, from, 1)
}

// Counters returns how many probes got a reply, and how many were malformed, from afar or over a limit. A nil Beacon
// has none.
func (b *Beacon) Counters() (answered, dropped uint64) {
	if b == nil {
		return 0, 0
	}
	return b.answered.Load(), b.dropped.Load()
}

// Close stops answering, and leaves the game's socket open. It does nothing to a nil Beacon.
func (b *Beacon) Close() {
	if b == nil {
		return
	}
	for _, conn := range b.conns {
		_ = conn.Close()
	}
	b.readers.Wait()
}
