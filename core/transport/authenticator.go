package transport

import "net/netip"

// An Authenticator proves that the datagrams of one connection are from its other side, and new. The layer
// that has the keys gives one to the layer that has the datagrams.
type Authenticator interface {
	// Trailer appends to out the TrailerBytes that are to follow a datagram.
	Trailer(out, datagram []byte) []byte
	// Verify judges a datagram that ends in a trailer. The counter of a Genuine one rises in the order of sending.
	Verify(datagram []byte) (counter uint64, verdict Verdict)
	// PathToken returns a number that the other side can learn only by receiving it at an address.
	PathToken(at netip.AddrPort) uint64
}

// A Verdict is what an Authenticator makes of a datagram.
type Verdict uint8

// The verdicts.
const (
	Genuine Verdict = iota
	// Repeated has the counter of one that came before, as networks do cause.
	Repeated
	Forged
)
