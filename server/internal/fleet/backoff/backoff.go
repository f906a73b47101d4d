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

// Next counts a failure. The wait is from half of its turn's to all of it, so that a fleet whose lobby
// comes back does not call all at once.
func (b *Backoff) Next() time.Duration {
	b.wait = min(max(2*b.wait, first), b.Limit)
	return b.wait - rand.N(b.wait/2)
}

// Reset counts a success.
func (b *Backoff) Reset() { b.wait = 0 }

// Sleep reports whether the time passed before ctx ended.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
