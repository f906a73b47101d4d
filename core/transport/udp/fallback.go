package udp

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"time"
)

const (
	// maxAddresses is how many of a name's addresses are tried.
	maxAddresses = 16
	// attemptDelay is the head start of the first address over the second, and of the second over the rest. It is
	// the one that Happy Eyeballs (RFC 8305) recommends.
	attemptDelay = 250 * time.Millisecond
	// After searchAfter with no datagram, the other addresses are tried again. An idle connection hears from its
	// server once a second.
	searchAfter = 2 * time.Second
	// During that search, one datagram in searchShare goes to the other addresses in place of the silent one. A
	// server would ignore a mere copy, if the original still reaches it.
	searchShare = 4
)

// A Fallback is a transport.Socket to a host that may have several addresses, of both families. It tries them
// as Happy Eyeballs does, and then talks to the first that answers. If that one falls silent it tries the others
// again, so a connection outlives a move to a network that has only the other family.
type Fallback struct {
	// paths has the one in use first.
	paths []path
	// server is the address that callers see, whichever one answers.
	server netip.AddrPort
	closed bool

	// Until there is an answer, paths[:started] are being tried, and latest is the last datagram sent.
	answered bool
	started  int
	latest   []byte

	heardAt       time.Duration
	sentInSilence int
}

// A path is one of the host's addresses. Its socket is nil while it is not being tried, or has no route.
type path struct {
	remote    netip.AddrPort
	socket    *Socket
	startedAt time.Duration
}

func (p *path) open() (err error) {
	if p.socket == nil {
		p.socket, err = connect(openNative, p.remote)
	}
	return err
}

func (p *path) send(now time.Duration, data []byte) {
	if p.socket != nil {
		p.socket.Send(now, p.remote, data)
	}
}

func (p *path) close() (err error) {
	if p.socket != nil {
		err = p.socket.Close()
		p.socket = nil
	}
	return err
}

// DialAny is like Dial, but uses whichever of the name's addresses answers. hostport may also be a list, with
// commas. If preferred is among the addresses, it is tried first. Callers send to the returned address, and see it as
// the sender of all that they receive.
func DialAny(ctx context.Context, hostport string, preferred netip.AddrPort) (*Fallback, netip.AddrPort, error) {
	return dialAny(ctx, net.DefaultResolver.LookupNetIP, hostport, preferred)
}

func dialAny(ctx context.Context, lookup lookupFunc, hostport string, preferred netip.AddrPort) (*Fallback, netip.AddrPort, error) {
	remotes, err := resolveList(ctx, lookup, hostport)
	if err != nil {
		return nil, netip.AddrPort{}, fmt.Errorf("connect to %q: %w", hostport, err)
	}
	if i := slices.Index(remotes, preferred); i > 0 {
		remotes[0], remotes[i] = remotes[i], remotes[0]
	}
	var routed, unrouted []path
	for _, remote := range alternateFamilies(remotes)[:min(len(remotes), maxAddresses)] {
		p := path{remote: dialable(remote)}
		err = p.open()
		if err == nil {
			routed = append(routed, p)
		} else {
			unrouted = append(unrouted, p)
		}
	}
	if len(routed) == 0 {
		return nil, netip.AddrPort{}, fmt.Errorf("connect to %q: %w", hostport, err)
	}
	return &Fallback{paths: slices.Concat(routed, unrouted), server: routed[0].remote}, routed[0].remote, nil
}

// alternateFamilies keeps the first address first, and follows each with one of the other family while there is one.
func alternateFamilies(remotes []netip.AddrPort) []netip.AddrPort {
	remotes = slices.Clone(remotes)
	for i := 1; i < len(remotes); i++ {
		ahead := slices.IndexFunc(remotes[i:], func(r netip.AddrPort) bool { return isIPv4(r) != isIPv4(remotes[i-1]) })
		if ahead > 0 {
			other := remotes[i+ahead]
			copy(remotes[i+1:], remotes[i:i+ahead])
			remotes[i] = other
		}
	}
	return remotes
}

// Remote returns the address that has last answered, or else the one that was tried first.
func (f *Fallback) Remote() netip.AddrPort { return f.paths[0].remote }

// StartedAt returns when Remote was first sent to. A round trip measured from an earlier Send would include the
// wait for other addresses.
func (f *Fallback) StartedAt() time.Duration { return f.paths[0].startedAt }

// Send implements transport.Socket.
func (f *Fallback) Send(now time.Duration, to netip.AddrPort, data []byte) {
	switch {
	case to != f.server || f.closed:
	case !f.answered:
		for i := range f.started {
			f.paths[i].send(now, data)
		}
		f.latest = append(f.latest[:0], data...)
		f.startDue(now)
	case len(f.paths) > 1 && now-f.heardAt > searchAfter:
		f.search(now, data)
	default:
		f.paths[0].send(now, data)
	}
}

// startDue sends the latest datagram to each address whose turn has come.
func (f *Fallback) startDue(now time.Duration) {
	for ; f.started < len(f.paths); f.started++ {
		if f.started > 0 && now-f.paths[0].startedAt < time.Duration(min(f.started, 2))*attemptDelay {
			return
		}
		f.paths[f.started].startedAt = now
		f.paths[f.started].send(now, f.latest)
	}
}

func (f *Fallback) search(now time.Duration, data []byte) {
	f.sentInSilence++
	if f.sentInSilence%searchShare != 0 {
		f.paths[0].send(now, data)
		return
	}
	for i := 1; i < len(f.paths); i++ {
		_ = f.paths[i].open() // with no route now, it may have one at the next try
		f.paths[i].send(now, data)
	}
}

// Receive implements transport.Socket.
func (f *Fallback) Receive(now time.Duration, buf []byte) (n int, from netip.AddrPort, ok bool) {
	for i := range f.paths {
		if f.paths[i].socket == nil {
			continue
		}
		if n, _, ok := f.paths[i].socket.Receive(now, buf); ok {
			f.keepOnly(i)
			f.answered = true
			f.heardAt = now
			return n, f.server, true
		}
	}
	if !f.answered && f.started > 0 {
		f.startDue(now)
	}
	return 0, netip.AddrPort{}, false
}

// keepOnly closes the other sockets, so a server that got the first datagram twice completes only one connection.
func (f *Fallback) keepOnly(kept int) {
	f.paths[0], f.paths[kept] = f.paths[kept], f.paths[0]
	for i := 1; i < len(f.paths); i++ {
		_ = f.paths[i].close()
	}
}

// Close frees the ports.
func (f *Fallback) Close() (err error) {
	f.closed = true
	for i := range f.paths {
		err = errors.Join(err, f.paths[i].close())
	}
	return err
}
