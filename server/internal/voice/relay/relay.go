// Package relay forwards frames of Opus from each speaker to those who may hear them. Each game server has a room, and
// tells the relay its routes again and again, so the relay keeps nothing that it cannot be told anew.
//
// It decodes no sound and records none. It reads no clock and starts no goroutine, so it runs in virtual time too.
package relay

import (
	"encoding/binary"
	"io"
	"log/slog"
	"slices"
	"time"

	"github.com/salient-net/salient/core/netcode/voicewire"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/enet"
	"github.com/salient-net/salient/core/transport/secure"
)

// Waking up costs more than handling a few datagrams, so the socket is polled. A frame waits for half an interval, on
// average.
const (
	// talkInterval is for while anyone has talked within the last activeFor.
	talkInterval = voicewire.FrameInterval / 3
	// quietInterval is for while anything at all has arrived in that time.
	quietInterval = 10 * time.Millisecond
	idleInterval  = 50 * time.Millisecond
	activeFor     = time.Second

	// upkeepInterval is how often time-outs are checked, and game servers are told their clients' bandwidth.
	upkeepInterval = 250 * time.Millisecond
)

const (
	// sparePeers is how many connections may be in their handshake or on their way out.
	sparePeers = 96
	// MaxConnections limits Config.MaxServers and Config.MaxClients together.
	MaxConnections = enet.MaxPeers - sparePeers
)

// A Config describes a relay.
type Config struct {
	// Credential is what a game server must prove to get a room. With none, only OpenRoom makes one.
	Credential             string
	MaxServers, MaxClients int
	// Random is crypto/rand.Reader outside tests.
	Random io.Reader
	Log    *slog.Logger
	// Counters are added to, so that they can outlast the relay.
	Counters *Counters
}

// A Relay is for one goroutine. Each now is the time since any fixed origin, and never goes back.
type Relay struct {
	config   Config
	host     transport.Host
	key      secure.PublicKey
	counters *Counters
	// traffic is the host's counters as of the last Step.
	traffic transport.Counters

	// Never iterate over connections: a map's random order would make runs unrepeatable.
	connections map[transport.Peer]*connection
	// strangers are the connections that have yet to join or register, oldest first.
	strangers []*connection
	rooms     []*Room
	clients   int
	// waiting has the listeners for whom frames are queued.
	waiting []*connection

	talkingUntil, quietUntil, upkeepAt time.Duration

	encoder voicewire.Encoder
	decoder voicewire.Decoder
	bundle  voicewire.Bundle
	usage   voicewire.Usage
}

// Listen returns a relay with a new key. It takes over the socket, even if it fails.
func Listen(socket transport.Socket, config Config) (*Relay, error) {
	var seed uint32
	key, err := secure.GenerateKey(config.Random)
	if err == nil {
		err = binary.Read(config.Random, binary.LittleEndian, &seed)
	}
	var plain *enet.Host
	if err == nil {
		plain, err = enet.Listen(socket, config.MaxServers+config.MaxClients+sparePeers, seed)
	}
	if err != nil {
		socket.Close()
		return nil, err
	}
	return &Relay{
		config: config, host: secure.Server(plain, key, config.Random), key: key.Public(), counters: config.Counters,
		connections: map[transport.Peer]*connection{}, decoder: voicewire.ToRelay(),
	}, nil
}

// Key returns the public key that clients pin.
func (r *Relay) Key() secure.PublicKey { return r.key }

// OpenRoom returns an empty room, with an id that no one can guess.
func (r *Relay) OpenRoom() *Room {
	room := &Room{relay: r}
	_ = binary.Read(r.config.Random, binary.LittleEndian, &room.id) // crypto/rand never fails
	r.rooms = append(r.rooms, room)
	return room
}

func (r *Relay) closeRoom(room *Room) {
	for len(room.clients) > 0 {
		r.abort(room.clients[0], transport.Stopped)
	}
	r.rooms = slices.DeleteFunc(r.rooms, func(other *Room) bool { return other == room })
}

// Step reads the socket, forwards what is due, and returns how long to wait before the next.
func (r *Relay) Step(now time.Duration) (wait time.Duration) {
	events := r.host.Poll(now)
	for i := range events {
		r.handle(now, &events[i])
	}
	r.evictStrangers()
	r.sendBundles(now)
	if now >= r.upkeepAt {
		r.upkeep(now)
	}
	r.sendReports()
	r.host.Flush(now)
	r.countTraffic(now)
	switch {
	case now < r.talkingUntil:
		return talkInterval
	case now < r.quietUntil:
		return quietInterval
	}
	return idleInterval
}

func (r *Relay) upkeep(now time.Duration) {
	r.upkeepAt = now + upkeepInterval
	r.expireStrangers(now)
	r.counters.Speakers = 0
	for _, room := range r.rooms {
		room.upkeep(now)
	}
}

func (r *Relay) countTraffic(now time.Duration) {
	c, total := r.counters, r.host.Counters()
	if total.DatagramsReceived != r.traffic.DatagramsReceived {
		r.quietUntil = now + activeFor
	}
	c.BytesSent += total.BytesSent - r.traffic.BytesSent
	c.BytesReceived += total.BytesReceived - r.traffic.BytesReceived
	c.DatagramsSent += total.DatagramsSent - r.traffic.DatagramsSent
	c.DatagramsReceived += total.DatagramsReceived - r.traffic.DatagramsReceived
	c.Dropped[Malformed] += total.Rejected - r.traffic.Rejected
	c.Rooms = len(r.rooms)
	c.Clients = r.clients
	r.traffic = total
}

// Close tells everyone that the relay has stopped, and closes its socket.
func (r *Relay) Close() error {
	r.counters.Rooms = 0
	r.counters.Clients = 0
	r.counters.Speakers = 0
	return r.host.Close()
}
