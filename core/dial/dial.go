// Package dial joins a client session to the outside: a socket, the encrypted transport, and a
// cache of maps. It starts no goroutine of its own; the caller steps it.
package dial

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"io"
	"net/netip"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/enet"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/core/transport/secure"
	"github.com/salient-net/salient/core/transport/udp"
)

// Options say who connects, and how.
type Options struct {
	// Name is shown to other players: printable UTF-8 of 1 to 32 bytes.
	Name string
	// Loadout names one in the server's rules; any other name means their first.
	Loadout string
	// Maps may be nil, and then every join downloads the map.
	Maps client.MapStore
	// Link makes the network worse on purpose, repeatably for one LinkSeed.
	Link     netsim.Conditions
	LinkSeed uint64
}

// A Conn is a session on a transport, for one goroutine at a time.
type Conn struct {
	host    transport.Host
	session *client.Session
}

// Open starts to connect to HOST:PORT over UDP. It blocks only to resolve the name; how the
// attempt ends is an event of the session.
func Open(ctx context.Context, address string, options Options) (*Conn, error) {
	socket, server, err := udp.Dial(ctx, address)
	if err != nil {
		return nil, err
	}
	return Over(socket, server, options, rand.Reader)
}

// Over is Open on any socket, which it takes over even if it fails. Only a test may pass
// anything but crypto/rand.Reader.
func Over(socket transport.Socket, server netip.AddrPort, options Options, random io.Reader) (_ *Conn, err error) {
	var owned io.Closer = socket
	defer func() {
		if err != nil {
			owned.Close()
		}
	}()
	if err := options.Link.Validate(); err != nil {
		return nil, err
	}
	if options.Link != (netsim.Conditions{}) {
		socket = netsim.Impair(socket, options.Link, options.LinkSeed)
	}
	var seed uint32
	if err := binary.Read(random, binary.LittleEndian, &seed); err != nil {
		return nil, err
	}
	plain, err := enet.Dial(socket, server, seed)
	if err != nil {
		return nil, err
	}
	host := secure.Client(plain, nil, random)
	owned = host
	session, err := client.NewSession(client.Config{Name: options.Name, Loadout: options.Loadout, Maps: options.Maps}, host)
	if err != nil {
		return nil, err
	}
	return &Conn{host, session}, nil
}

// Session returns the session, which outlives Close.
func (c *Conn) Session() *client.Session { return c.session }

// Step reads the socket, runs the ticks that are due, and sends. Call it every few milliseconds.
func (c *Conn) Step(now time.Duration) {
	for _, event := range c.host.Poll(now) {
		c.session.Handle(now, event)
	}
	c.session.Update(now)
	c.host.Flush(now)
}

// Counters returns the traffic so far.
func (c *Conn) Counters() transport.Counters { return c.host.Counters() }

// Close leaves the match and frees the socket. If the goodbye is lost, the server frees the slot
// when the connection times out.
func (c *Conn) Close() error {
	c.session.Leave()
	return c.host.Close()
}
