package transport

import "net/netip"

// An Authenticator detects forged and replayed datagrams on one connection. The encryption layer, which has
// the keys, gives one to the ENet layer, which sees the datagrams.
type Authenticator interface {
	// Trailer appends a datagram's authentication trailer, TrailerBytes long, to out.
	Trailer(out, datagram []byte) []byte
	// Verify checks a datagram that ends in a trailer. If it is Genuine, counter gives its position in the
	// order of sending.
	Verify(datagram []byte) (counter uint64, verdict Verdict)
	// PathToken returns an unguessable number for an address. A peer that echoes it has proved that it
	// receives datagrams at that address.
	PathToken(at netip.AddrPort) uint64
}

// A Verdict is the result of verifying a datagram.
type Verdict uint8

// The verdicts.
const (
	Genuine Verdict = iota
	// Repeated is authentic, but was received before. Networks do duplicate datagrams.
	Repeated
	Forged
)
