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
	// datagramChannel carries no messages. It gives the trailers a range of nonces of their own.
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

// nonceFor puts the channel in the top byte of Noise's 64-bit nonce. No connection lasts long enough to use
// up the other 56 bits.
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

// A verdict is the result of decrypting a message.
type verdict uint8

const (
	genuine verdict = iota
	// forged is a message that failed authentication, as an altered one does. It changes no state that a later genuine
	// message needs.
	forged
	// repeated is an unreliable message that was received before.
	repeated
	// afterGap is a genuine reliable message that follows one or more forged ones, so its channel has lost a message.
	afterGap
)

type opener struct {
	direction
	window antiReplayWindow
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
