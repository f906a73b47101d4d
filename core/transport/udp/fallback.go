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

// maxAddresses is how many of a name's addresses are tried.
const maxAddresses = 16

// A Fallback is a transport.Socket to a host that may have several addresses. The first datagram goes to
// one of them, and later ones to all, until one answers. From then on it talks to that address alone.
type Fallback struct {
	// sockets has one socket for each address that is still being tried.
	sockets []*Socket
	// server is the address that callers see, whichever one answers.
	server  netip.AddrPort
	sentOne bool
}

// DialAny is like Dial, but uses whichever of the name's addresses answers. If preferred is among them, it is
// tried first. Callers send to the returned address, and see it as the sender of all that they receive.
func DialAny(ctx context.Context, hostport string, preferred netip.AddrPort) (*Fallback, netip.AddrPort, error) {
	return dialAny(ctx, net.DefaultResolver.LookupNetIP, hostport, preferred)
}

func dialAny(ctx context.Context, lookup lookupFunc, hostport string, preferred netip.AddrPort) (*Fallback, netip.AddrPort, error) {
	remotes, err := resolveAll(ctx, lookup, hostport)
	if err == nil && remotes[0].Port() == 0 {
		err = ErrBadPort
	}
	if err != nil {
		return nil, netip.AddrPort{}, fmt.Errorf("connect to %q: %w", hostport, err)
	}
	if i := slices.Index(remotes, preferred); i > 0 {
		remotes[0], remotes[i] = remotes[i], remotes[0]
	}
	f := &Fallback{}
	for _, remote := range remotes[:min(len(remotes), maxAddresses)] {
		var socket *Socket
		socket, _, err = Dial(ctx, remote.String())
		if err == nil { // There may be no route to one address, and one to the next.
			f.sockets = append(f.sockets, socket)
		}
	}
	if len(f.sockets) == 0 {
		return nil, netip.AddrPort{}, err
	}
	f.server = f.Remote()
	return f, f.server, nil
}

// Remote returns the address that has answered, or else the one that was tried first.
func (f *Fallback) Remote() netip.AddrPort { return f.sockets[0].remote }

// Send implements transport.Socket.
func (f *Fallback) Send(now time.Duration, to netip.AddrPort, data []byte) {
	if to != f.server {
		return
	}
	targets := f.sockets
	if !f.sentOne {
		targets = targets[:1]
	}
	f.sentOne = true
	for _, socket := range targets {
		socket.Send(now, socket.remote, data)
	}
}

// Receive implements transport.Socket.
func (f *Fallback) Receive(now time.Duration, buf []byte) (n int, from netip.AddrPort, ok bool) {
	for i, socket := range f.sockets {
		if n, _, ok := socket.Receive(now, buf); ok {
			f.keepOnly(i)
			return n, f.server, true
		}
	}
	return 0, netip.AddrPort{}, false
}

func (f *Fallback) keepOnly(kept int) {
	for i, socket := range f.sockets {
		if i != kept {
			socket.Close()
		}
	}
	f.sockets = f.sockets[kept : kept+1]
}

// Close frees the ports.
func (f *Fallback) Close() (err error) {
	for _, socket := range f.sockets {
		err = errors.Join(err, socket.Close())
	}
	return err
}
