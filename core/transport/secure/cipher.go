package secure

import (
	"crypto/cipher"
	"encoding/binary"

	"github.com/flynn/noise"
	"golang.org/x/crypto/chacha20poly1305"

	"github.com/salient-net/salient/core/transport"
)

const (
	tagBytes = chacha20poly1305.Overhead
	// counterBytes is how much of its counter an unreliable message carries.
	counterBytes = transport.MaxOverhead - tagBytes
	// datagramChannel carries no messages. It gives the tags of datagrams nonces of their own.
	datagramChannel transport.Channel = transport.Channels
)

// A direction holds the key and the counters for one way of a connection. It uses Noise's cipher
// directly, because a CipherState has one counter where we need one for each channel, and allocates
// for each message.
type direction struct {
	aead  cipher.AEAD
	next  [datagramChannel + 1]uint64
	nonce [chacha20poly1305.NonceSize]byte
}

func newDirection(state *noise.CipherState) direction {
	key := state.UnsafeKey()
	aead, err := chacha20poly1305.New(key[:])
	if err != nil {
		panic(err) // only a key of the wrong length fails
	}
	return direction{aead: aead}
}

// nonceFor puts the channel in the top byte of Noise's 64-bit nonce. The other 56 bits outlast any
// connection.
func (d *direction) nonceFor(channel transport.Channel, counter uint64) []byte {
	binary.LittleEndian.PutUint64(d.nonce[4:], uint64(channel)<<56|counter)
	return d.nonce[:]
}

type sealer struct{ direction }

// seal appends the encrypted form of message to out.
func (s *sealer) seal(out []byte, channel transport.Channel, message []byte) []byte {
	counter := s.next[channel]
	s.next[channel]++
	if channel == transport.Unreliable {
		out = binary.LittleEndian.AppendUint16(out, uint16(counter))
	}
	return s.aead.Seal(out, s.nonceFor(channel, counter), message, nil)
}

// A verdict is what became of an incoming message.
type verdict uint8

const (
	genuine verdict = iota
	// forged covers altered too. It changes nothing that a genuine message relies on.
	forged
	// repeated is an unreliable message with the counter of one that came before.
	repeated
	// afterGap is a genuine reliable message whose forerunners were replaced by forgeries.
	afterGap
)

type opener struct {
	direction
	window replayWindow
	// failures counts the forgeries on each reliable channel since its last genuine message.
	failures [transport.Channels]uint64
}

// open appends the plain form of a genuine message to out.
func (o *opener) open(out []byte, channel transport.Channel, sealed []byte) ([]byte, verdict) {
	if channel == transport.Unreliable {
		return o.openUnreliable(out, sealed)
	}
	if opened, ok := o.try(out, channel, o.next[channel], sealed); ok {
		o.next[channel]++
		o.failures[channel] = 0
		return opened, genuine
	}
	if skipped := o.failures[channel]; skipped > 0 {
		if _, ok := o.try(out, channel, o.next[channel]+skipped, sealed); ok {
			return out, afterGap
		}
	}
	o.failures[channel]++
	return out, forged
}

func (o *opener) openUnreliable(out, sealed []byte) ([]byte, verdict) {
	if len(sealed) < counterBytes {
		return out, forged
	}
	counter := o.window.expand(binary.LittleEndian.Uint16(sealed))
	if o.window.has(counter) {
		return out, repeated
	}
	opened, ok := o.try(out, transport.Unreliable, counter, sealed[counterBytes:])
	if !ok {
		return out, forged
	}
	o.window.add(counter)
	return opened, genuine
}

func (o *opener) try(out []byte, channel transport.Channel, counter uint64, sealed []byte) ([]byte, bool) {
	if len(sealed) > channel.Limit()+tagBytes {
		return nil, false
	}
	opened, err := o.aead.Open(out, o.nonceFor(channel, counter), sealed, nil)
	return opened, err == nil
}
