package secure

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"net/netip"

	"github.com/salient-net/salient/core/transport"
)

// An authenticator is a connection's transport.Authenticator. A trailer is the low bits of a counter, and the
// tag of an empty message that has the datagram as its associated data.
type authenticator struct {
	in     *opener
	out    *sealer
	window antiReplayWindow
	// tokenKey is known only to the server. The client has all the other keys, so it could compute a path
	// token made from those.
	tokenKey [32]byte
}

func (a *authenticator) Trailer(out, datagram []byte) []byte {
	counter := a.out.next[datagramChannel]
	a.out.next[datagramChannel]++
	out = binary.LittleEndian.AppendUint16(out, uint16(counter))
	return a.out.aead.Seal(out, a.out.nonceFor(datagramChannel, counter), nil, datagram)
}

func (a *authenticator) Verify(datagram []byte) (uint64, transport.Verdict) {
	end := len(datagram) - transport.TrailerBytes
	if end < 0 {
		return 0, transport.Forged
	}
	counter := a.window.expand(binary.LittleEndian.Uint16(datagram[end:]))
	if _, err := a.in.aead.Open(nil, a.in.nonceFor(datagramChannel, counter), datagram[end+counterBytes:], datagram[:end]); err != nil {
		return 0, transport.Forged
	}
	if a.window.has(counter) {
		return 0, transport.Repeated
	}
	a.window.add(counter)
	return counter, transport.Genuine
}

func (a *authenticator) PathToken(at netip.AddrPort) uint64 {
	mac := hmac.New(sha256.New, a.tokenKey[:])
	address, _ := at.MarshalBinary() // never fails
	mac.Write(address)
	return binary.LittleEndian.Uint64(mac.Sum(nil))
}
