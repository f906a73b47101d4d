// Package dial supplies the I/O that a client session lacks: a socket, the encrypted transport, and a cache of maps. It
// knows nothing of how a match is played. The caller steps it. Its only goroutines load and store maps and blobs, hash
// resources, and find a Reconnector its server.
package dial

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"net/netip"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/enet"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/core/transport/secure"
	"github.com/salient-net/salient/core/transport/udp"
)

// Options say who connects, and how.
type Options struct {
	// Game must be the one that the server was built with. Nil is the built-in game.
	Game *game.Game
	// Name is shown to other players: up to 32 characters, as names.Normalize takes them.
	Name string
	// Ticket, Password, Cosmetics and Others are as in client.Config. A server that lacks the key which the
	// ticket names is sent nothing, and the session ends with client.TicketWrongServer.
	Ticket    string
	Password  string
	Cosmetics string
	Others    client.Mode
	// Loadout names one in the server's rules; any other name means their first.
	Loadout string
	// Team and Spawn are the ones to ask for, as in client.Config.
	Team  sim.Team
	Spawn string
	// Maps keeps maps, blobs and broken-off downloads. If it is nil, they are kept only across Reconnect.
	Maps client.MapStore
	// MapFiles, if set, is searched for .smap files that came with the game. A map that is among them, or built in, is not downloaded.
	MapFiles fs.FS
	// RealTime tells Over that Step follows a real clock, so that maps are loaded and stored on other goroutines.
	// Without it that is done within Step, and a join in virtual time repeats exactly. Open always sets it.
	RealTime bool
	// Resources answers a server that has a manifest. manifest.Files makes one of a folder.
	Resources client.Resources
	// Key is the player's lasting identity, unless a Ticket gives them an account. LoadKey keeps one in a file. With
	// zero, a RealTime connection makes a new one, which Reconnect keeps; in virtual time it is as in client.Config.
	// A second connection with the same Key replaces the first.
	Key client.Key
	// NoQueue is as in client.Config.
	NoQueue bool
	// RejoinKey is that of an earlier session, to get its team and score back. Reconnect sets it.
	RejoinKey client.RejoinKey
	// ServerKey, if set, pins the server's public key, as 64 hex digits. Reconnect sets it.
	ServerKey string
	// Link simulates a bad network. The same LinkSeed gives the same faults.
	Link     netsim.Conditions
	LinkSeed uint64

	// lastRemote is which of the name's addresses an earlier connection used.
	lastRemote netip.AddrPort
}

// A Conn is a session on a transport, for one goroutine at a time.
type Conn struct {
	host    transport.Host
	session *client.Session
	options Options
	// serverKey is the pinned key, or else that of the handshake. cause is why the transport ended, if it has.
	serverKey string
	cause     transport.Cause

	// These are set only for a connection from Open.
	address string
	socket  *udp.Fallback
	link    *netsim.Impaired
}

// Open starts to connect to HOST:PORT over UDP, at whichever of the name's addresses answers, in either family. Commas
// may separate several HOST:PORT of one server. It blocks only to resolve names; how the attempt ends is an event of
// the session.
func Open(ctx context.Context, address string, options Options) (*Conn, error) {
	if err := options.Link.Validate(); err != nil {
		return nil, err
	}
	socket, server, err := udp.DialAny(ctx, address, options.lastRemote)
	if err != nil {
		return nil, err
	}
	link := netsim.Impair(socket, options.Link, options.LinkSeed)
	conditions := options.Link
	options.Link = netsim.Conditions{} // cleared, or Over would apply the bad network a second time
	options.RealTime = true
	c, err := Over(link, server, options, rand.Reader)
	if err != nil {
		return nil, err
	}
	c.address = address
	c.socket = socket
	c.link = link
	c.options.Link = conditions
	return c, nil
}

// Reconnect closes the connection, if it is open, and opens another to the same server as the same
// player. Within 60 s of a drop they keep their team and score, and need no new ticket. The name is looked up
// again, and a server with another key than the first is refused. It may be called on the old or the new Conn
// again if this attempt fails. A Reconnector does all that by itself.
func (c *Conn) Reconnect(ctx context.Context) (*Conn, error) {
	if c.address == "" {
		return nil, errors.New("only a connection from Open can reconnect; give Over its ReconnectOptions")
	}
	c.Close()
	return Open(ctx, c.address, c.ReconnectOptions())
}

// ReconnectOptions returns the options with which Reconnect opens the next connection.
func (c *Conn) ReconnectOptions() Options {
	options := c.options
	options.RejoinKey = c.session.RejoinKey()
	options.ServerKey = c.serverKey
	options.Loadout = c.session.Loadout()
	options.Others = c.session.Others()
	options.Spawn = c.session.RequestedSpawn().Name
	if options.RejoinKey != c.options.RejoinKey { // the server now remembers the player's team, which may have changed
		options.Team = sim.NoTeam
	}
	if c.socket != nil {
		options.lastRemote = c.socket.Remote()
	}
	return options
}

// SetLink replaces Options.Link, for a connection from Open.
func (c *Conn) SetLink(conditions netsim.Conditions) error {
	if c.link == nil {
		return errors.New("only a connection from Open can change its link")
	}
	if err := conditions.Validate(); err != nil {
		return err
	}
	c.link.SetConditions(conditions)
	c.options.Link = conditions
	return nil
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
	if options.Key == (client.Key{}) && options.RealTime {
		options.Key = NewKey()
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
	var clock func() time.Duration
	if options.RealTime {
		began := time.Now()
		clock = func() time.Duration { return time.Since(began) }
	}
	session, err := client.NewSession(client.Config{
		Game: options.Game, Team: options.Team, Spawn: options.Spawn, Name: options.Name, Password: options.Password, Ticket: options.Ticket,
		Cosmetics: options.Cosmetics, Others: options.Others, Loadout: options.Loadout, Maps: options.Maps, RejoinKey: options.RejoinKey,
		Key: options.Key, NoQueue: options.NoQueue, Resources: options.Resources, Background: func(work func()) { go work() },
		FindMap: localMaps(options.MapFiles), LoadInline: !options.RealTime, Clock: clock,
	}, host)
	if err != nil {
		return nil, err
	}
	return &Conn{host: host, session: session, options: options, serverKey: options.ServerKey}, nil
}

// Session returns the session, which outlives Close.
func (c *Conn) Session() *client.Session { return c.session }

// Step reads the socket, runs the ticks that are due, and sends. Call it every few milliseconds.
func (c *Conn) Step(now time.Duration) {
	for _, event := range c.host.Poll(now) {
		switch event.Kind {
		case transport.Connected:
			c.checkServer(event)
		case transport.Disconnected:
			c.cause = event.Cause
		default:
		}
		c.session.Handle(now, event)
	}
	c.session.Update(now)
	c.host.Flush(now)
}

// checkServer runs before the session has sent anything. It ends the session if the ticket is for another server.
func (c *Conn) checkServer(connected transport.Event) {
	key := secure.PublicKey(connected.Handshake.ServerKey).String()
	if named, ok := credential.TicketServerKey(c.options.Ticket); ok && named != key {
		c.session.End(client.Ending{Reason: client.TicketWrongServer, Text: "the ticket is for a server with another key: ask the lobby for a new one"})
		c.host.Disconnect(connected.Peer)
		return
	}
	c.serverKey = key
}

// Counters returns the traffic so far.
func (c *Conn) Counters() transport.Counters { return c.host.Counters() }

// Close leaves the match and frees the socket. If the goodbye is lost, the server frees the slot
// when the connection times out.
func (c *Conn) Close() error {
	c.session.Leave()
	return c.host.Close()
}
