// Package backoff spaces out attempts at something that keeps failing. It knows nothing of what that is.
package backoff

import (
	"context"
	"math/rand/v2"
	"time"
)

const first = 250 * time.Millisecond

// A Backoff doubles its wait with each failure, up to Limit.
type Backoff struct {
	Limit time.Duration
	wait  time.Duration
}

// Next counts a failure, and returns how long to wait: at random, from half of the current delay to all of it, so
// that servers do not all call at once when their lobby comes back.
func (b *Backoff) Next() time.Duration {
	b.wait = min(max(2*b.wait, first), b.Limit)
	return b.wait - rand.N(b.wait/2)
}

// Reset records a success, and so resets the delay.
func (b *Backoff) Reset() { b.wait = 0 }

// Sleep waits for d, and returns false if ctx ends first.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
