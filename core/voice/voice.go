// Package voice is a player's connection to a match's voice relay. It moves frames of Opus, and has no codec. The game
// server decides who hears whom: docs/concepts/voice.md explains how.
//
// A Client reads no clock and starts no goroutine, so it runs in virtual time too.
package voice

import (
	"errors"
	"io"
	"net/netip"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/netcode/voicewire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netsim"
)

// The limits of voice.
const (
	// FrameInterval is how much sound each frame must hold.
	FrameInterval = voicewire.FrameInterval
	// MaxFrameBytes limits a frame's Opus packet. On average it must be within 60 bytes, which is 24 kbps.
	MaxFrameBytes = voicewire.MaxFrameBytes
	// MaxSpeakers is how many a listener hears at once.
	MaxSpeakers = voicewire.MaxSpeakers
	// MaxKbps is the most that a listener is sent, with all headers.
	MaxKbps = voicewire.MaxKbps
)

// The ids of the built-in channels. A mode's own come after them.
const (
	Proximity uint8 = iota
	Squad
	Command
	Team
)

// ErrNotConnected is the error for a frame that is sent while the client has no seat at a relay.
var ErrNotConnected = errors.New("not connected to the voice relay")

// A Grant is what the game's connection gives a Client to connect with. See dial.Conn.VoiceGrant.
type Grant = client.VoiceGrant

// A Frame is FrameInterval of one player's voice.
type Frame struct {
	// Speaker is set in a frame that was received.
	Speaker sim.ID
	// Channel is the ID of one of the session's voice channels.
	Channel uint8
	// Seq is the speaker's own count of frames, which goes on through silence. The relay does not change it.
	Seq uint16
	// End marks the last frame before a silence. It may be lost, and a speaker may be cut off before it.
	End bool
	// Opus is one packet, whose framing has been checked.
	Opus []byte
	// At is the time of the Step that received it.
	At time.Duration
}

// A State is how far a Client has got.
type State uint8

// The states.
const (
	// Off means that the client has no Grant.
	Off State = iota
	// Connecting lasts for as long as the relay does not answer.
	Connecting
	Connected
)

// Options say how a Client connects. The zero value uses UDP.
type Options struct {
	// Link simulates a bad network. The same LinkSeed gives the same faults.
	Link     netsim.Conditions
	LinkSeed uint64
	// Open, if set, makes the socket of each attempt to connect. The client closes it.
	Open func(relay netip.AddrPort) (transport.Socket, error)
	// Random defaults to crypto/rand.Reader. Only a test may set it.
	Random io.Reader
}

// Stats are a client's totals, over all its connections.
type Stats struct {
	// Connections counts the times that the client has taken its seat.
	Connections                uint64
	FramesSent, FramesReceived uint64
	// BytesSent and BytesReceived include the IP and UDP headers.
	BytesSent, BytesReceived uint64
	// Malformed counts the relay's messages that were dropped as unreadable.
	Malformed uint64
}
