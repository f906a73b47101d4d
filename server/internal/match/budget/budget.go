// Package budget owns the bandwidth budget: how many bytes one client may be sent, and the congestion
// control that lowers it while the client's link is full. Events, messages, snapshots, relayed inputs and
// downloads all spend from the same Budget, in that order. It knows nothing of what is sent.
package budget

import (
	"net/netip"
	"time"

	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
)

const (
	// MaxKbps is the most that one client is sent. The rest of the 190 kbps limit is left for the
	// transport's own acks, pings and trailers.
	MaxKbps = 180
	// MinKbps is the lowest budget. At that rate a snapshot would be all headers.
	MinKbps = 40

	// MaxIntervalBytes is MaxKbps over one snapshot interval.
	MaxIntervalBytes = MaxKbps * 1000 / 8 * snapshot.Interval / sim.TickRate
	// MinIntervalBytes is MinKbps over one snapshot interval.
	MinIntervalBytes = MaxIntervalBytes * MinKbps / MaxKbps

	// DatagramOverheadBytes is the most that IPv4, UDP, ENet and encryption add to a message. Charge adds the rest
	// for IPv6.
	DatagramOverheadBytes = 58

	// maxCreditBytes is how much unused credit carries over, and also how far it may be overdrawn.
	maxCreditBytes = 2 * MaxIntervalBytes
)

// A Budget is one client's bandwidth budget. The zero value has no credit yet, and has seen no congestion.
type Budget struct {
	creditBytes, intervalBytes int
	congestion                 congestionControl
	// extraHeaderBytes is how much longer the client's headers are than IPv4's.
	extraHeaderBytes int
}

// SetAddress says where the client is now, as the size of its headers depends on that.
func (b *Budget) SetAddress(addr netip.Addr) {
	b.extraHeaderBytes = transport.HeaderBytes(addr) - transport.MinHeaderBytes
}

// CreditBytes returns what may still be sent, headers included. It is negative while the budget is overdrawn.
func (b *Budget) CreditBytes() int { return b.creditBytes }

// Charge pays for one message. It never refuses: what must be sent overdraws the budget, and
// the next snapshots are smaller for it.
func (b *Budget) Charge(messageBytes int) {
	b.spend(DatagramOverheadBytes + b.extraHeaderBytes + messageBytes)
}

// ChargeResent pays for what the transport has resent, headers included. On a full link resends would otherwise pile up
// beside the budget, and cause more of themselves.
func (b *Budget) ChargeResent(bytes int) {
	b.spend(bytes)
	b.congestion.resentBytes += bytes
}

func (b *Budget) spend(bytes int) {
	b.creditBytes = max(b.creditBytes-bytes, -maxCreditBytes)
	b.congestion.sentBytes += bytes
}

// Refill adds the credit of one snapshot interval. limitKbps is the host's setting.
func (b *Budget) Refill(limitKbps int) {
	b.congestion.endInterval()
	b.intervalBytes = min(b.congestion.intervalBytes(), MaxIntervalBytes*limitKbps/MaxKbps)
	b.creditBytes = min(b.creditBytes+b.intervalBytes, 2*b.intervalBytes)
}

// IntervalBytes returns the credit of the last Refill.
func (b *Budget) IntervalBytes() int { return b.intervalBytes }

// Fill sets the credit to its maximum, for a player's first snapshot. That cancels any overdraft from the map's
// download.
func (b *Budget) Fill() { b.creditBytes = maxCreditBytes }

// ObserveAck takes the tick of a snapshot that the client has acked, and how long ago that snapshot was sent.
func (b *Budget) ObserveAck(ack sim.Tick, rtt time.Duration) { b.congestion.observeAck(ack, rtt) }

// Kbps returns the rate that congestion control allows now.
func (b *Budget) Kbps() int { return b.congestion.intervalBytes() * MaxKbps / MaxIntervalBytes }

// RTT returns the smoothed time from sending a snapshot to receiving its ack.
func (b *Budget) RTT() time.Duration { return b.congestion.smoothedRTT }

// Loss returns the smoothed share of snapshots that were not acked.
func (b *Budget) Loss() float32 { return b.congestion.loss }
