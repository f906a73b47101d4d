// Package dial joins a client session to the outside: a socket, the encrypted transport, and a
// cache of maps. The caller steps it. Its only goroutines hash resources, and unpack or load blobs.
package dial

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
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
	// Ticket, Password, Cosmetics and Others are as in client.Config.
	Ticket    string
	Password  string
	Cosmetics string
	Others    client.Mode
	// Loadout names one in the server's rules; any other name means their first.
	Loadout string
	// Maps keeps maps, blobs and broken-off downloads. With nil they last only through Reconnect.
	Maps client.MapStore
	// Resources answers a server that has a manifest. manifest.Files makes one of a folder.
	Resources client.Resources
	// RejoinKey is that of an earlier session, to get its team and score back. Reconnect sets it.
	RejoinKey client.RejoinKey
	// ServerKey, if set, is the 64 hex digits of the only server's key to accept.
	ServerKey string
	// Link makes the network worse on purpose, repeatably for one LinkSeed.
	Link     netsim.Conditions
	LinkSeed uint64
}

// A Conn is a session on a transport, for one goroutine at a time.
type Conn struct {
	host    transport.Host
	session *client.Session
	address string
	options Options
}

// Open starts to connect to HOST:PORT over UDP. It blocks only to resolve the name; how the
// attempt ends is an event of the session.
func Open(ctx context.Context, address string, options Options) (*Conn, error) {
	socket, server, err := udp.Dial(ctx, address)
	if err != nil {
		return nil, err
	}
	c, err := Over(socket, server, options, rand.Reader)
	if err != nil {
		return nil, err
	}
	c.address = address
	return c, nil
}

// Reconnect closes the connection, if it is open, and opens another to the same server as the same
// player. Within 60 s of a drop they keep their team and score, and need no new ticket. It may be called
// on the old or the new Conn again if this attempt fails.
func (c *Conn) Reconnect(ctx context.Context) (*Conn, error) {
	if c.address == "" {
		return nil, errors.New("only a connection from Open can reconnect; give Over the session's RejoinKey")
	}
	c.Close()
	options := c.options
	options.RejoinKey, options.Loadout, options.Others = c.session.RejoinKey(), c.session.Loadout(), c.session.Others()
	return Open(ctx, c.address, options)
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
	if options.Maps == nil {
		options.Maps = NewMapCache("")
	}
	var pinned *secure.PublicKey
	if options.ServerKey != "" {
		key, err := secure.ParsePublicKey(options.ServerKey)
		if err != nil {
			return nil, err
		}
		pinned = &key
	}
	var seed uint32
	if err := binary.Read(random, binary.LittleEndian, &seed); err != nil {
		return nil, err
	}
	plain, err := enet.Dial(socket, server, seed)
	if err != nil {
		return nil, err
	}
	host := secure.Client(plain, pinned, random)
	owned = host
	session, err := client.NewSession(client.Config{
		Name: options.Name, Password: options.Password, Ticket: options.Ticket,
		Cosmetics: options.Cosmetics, Others: options.Others, Loadout: options.Loadout, Maps: options.Maps, RejoinKey: options.RejoinKey,
		Resources: options.Resources, Background: func(work func()) { go work() },
	}, host)
	if err != nil {
		return nil, err
	}
	return &Conn{host: host, session: session, options: options}, nil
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
