package a2s

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"math"
	"net/netip"
	"time"
)

// challengePeriod is how often challenges change. Each is also good through the next period.
const challengePeriod = 30 * time.Second

// A Challenger makes the numbers by which a client proves that it receives at its address. It keeps no state for a
// client. A challenge does not depend on the port, as some clients open a socket for each request.
type Challenger struct {
	secret [32]byte
}

// NewChallenger returns a Challenger with a random secret.
func NewChallenger() *Challenger {
	c := &Challenger{}
	_, _ = rand.Read(c.secret[:]) // never fails
	return c
}

func (c *Challenger) challenge(now time.Duration, client netip.Addr) uint32 {
	ip := client.As16()
	mac := hmac.New(sha256.New, c.secret[:])
	mac.Write(binary.LittleEndian.AppendUint64(ip[:], uint64(now/challengePeriod)))
	// Clients send zero or all ones to say that they have no challenge.
	return min(max(binary.LittleEndian.Uint32(mac.Sum(nil)), 1), math.MaxUint32-1)
}

// Proves reports whether a request has a challenge that was recently sent to its address.
func (c *Challenger) Proves(now time.Duration, client netip.Addr, request Request) bool {
	return request.Challenge == c.challenge(now, client) || request.Challenge == c.challenge(now-challengePeriod, client)
}

// ChallengeReply returns the reply that tells a client to ask again with a challenge.
func (c *Challenger) ChallengeReply(now time.Duration, client netip.Addr) []byte {
	return binary.LittleEndian.AppendUint32([]byte(wholePrefix+"A"), c.challenge(now, client))
}
