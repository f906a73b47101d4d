// Package voiceconn is the connection to a voice relay that a client and a game server both make: the game's transport
// and encryption, and a way to notice a dead relay sooner than the transport does.
//
// Its API is not stable: only other parts of Salient should import it.
package voiceconn

import (
	"encoding/binary"
	"io"
	"net/netip"
	"time"

	"github.com/salient-net/salient/core/netcode/voicewire"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/enet"
	"github.com/salient-net/salient/core/transport/secure"
)

// A Conn is a host that has dialled a relay.
type Conn struct {
	transport.Host
	encoder voicewire.Encoder
	// heardAt is when the count of datagrams received last grew, or else the time of the first call to Silence.
	heardAt   time.Duration
	datagrams uint64
	watching  bool
}

// Dial starts to connect. It takes over the socket, even if it fails. With a nil key, the relay may have any.
func Dial(socket transport.Socket, relay netip.AddrPort, key *secure.PublicKey, random io.Reader) (*Conn, error) {
	var seed uint32
	err := binary.Read(random, binary.LittleEndian, &seed)
	var plain *enet.Host
	if err == nil {
		plain, err = enet.Dial(socket, relay, seed)
	}
	if err != nil {
		socket.Close()
		return nil, err
	}
	return &Conn{Host: secure.Client(plain, key, random)}, nil
}

// Post queues a message for the relay.
func (c *Conn) Post(m voicewire.Message) { c.encoder.Send(c, transport.ServerPeer, m) }

// Silence returns how long the relay has sent nothing. Call it after each Poll.
func (c *Conn) Silence(now time.Duration) time.Duration {
	if count := c.Counters().DatagramsReceived; count != c.datagrams || !c.watching {
		c.watching = true
		c.datagrams = count
		c.heardAt = now
	}
	return now - c.heardAt
}
