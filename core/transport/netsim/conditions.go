// Package netsim owns the fake links: an in-memory network for tests in virtual time, and a
// wrapper that gives any socket latency, jitter, loss, duplication and reordering from a seed. It
// reads no clock and knows nothing of what the datagrams hold.
//
// Its API is not stable: only other parts of Salient should import it.
package netsim

import (
	"fmt"
	"time"
)

// maxDelay is the limit on Latency, Jitter and Queue; no connection survives more.
const maxDelay = 10 * time.Second

// Conditions describe a link. The zero value is a perfect one.
type Conditions struct {
	// Latency is the added round trip, half each way.
	Latency time.Duration
	// Jitter moves each datagram by up to ±Jitter/2, uniformly, so the round trip swings by
	// ±Jitter. Datagrams sent closer together than Jitter may swap. No delay falls below zero.
	Jitter time.Duration
	// Loss, Duplicate and Reorder are the chances, each way, that a datagram is dropped, comes
	// twice, or is held 20 to 60 ms longer so that later ones overtake it.
	Loss, Duplicate, Reorder float64
	// DownKbps limits what the socket receives and UpKbps what it sends, headers included; zero is no limit. What
	// exceeds it waits, as in a router, and is dropped once it would wait for longer than Queue.
	DownKbps, UpKbps int
	// Queue is half a second if zero.
	Queue time.Duration
}

// Validate names the first field that is out of range.
func (c Conditions) Validate() error {
	for _, field := range [...]struct {
		name  string
		delay time.Duration
	}{{"latency", c.Latency}, {"jitter", c.Jitter}, {"the queue", c.Queue}} {
		if field.delay < 0 || field.delay > maxDelay {
			return fmt.Errorf("%s is %v: use 0 to %v", field.name, field.delay, maxDelay)
		}
	}
	for _, field := range [...]struct {
		name   string
		chance float64
	}{{"loss", c.Loss}, {"duplicate", c.Duplicate}, {"reorder", c.Reorder}} {
		// The test is for a valid value, so that NaN fails it.
		if valid := field.chance >= 0 && field.chance <= 1; !valid {
			return fmt.Errorf("%s is %v: use a fraction from 0 to 1", field.name, field.chance)
		}
	}
	if kbps := min(c.DownKbps, c.UpKbps); kbps < 0 {
		return fmt.Errorf("the bandwidth is %d kbps: use 0 for no limit, or more", kbps)
	}
	return nil
}
