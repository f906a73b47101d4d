// Package ratelimit is golang.org/x/time/rate for code that is handed its time as a time.Duration. It
// reads no clock, and only New and Every allocate.
package ratelimit

import (
	"time"

	"golang.org/x/time/rate"
)

// roundingTokens absorbs floating-point error, so that a token that is due exactly now is available.
const roundingTokens = 1e-9

// A Limiter is a token bucket.
type Limiter struct {
	bucket *rate.Limiter
}

// New returns a full bucket of burst tokens, which gains perSecond of them a second.
func New(perSecond, burst int) Limiter {
	return Limiter{rate.NewLimiter(rate.Limit(perSecond), burst)}
}

// Every is New for a slow rate: the bucket gains one token in each interval.
func Every(interval time.Duration, burst int) Limiter {
	return Limiter{rate.NewLimiter(rate.Every(interval), burst)}
}

func instant(now time.Duration) time.Time { return time.Time{}.Add(now) }

// Allow takes one token, and reports whether there was one.
func (l Limiter) Allow(now time.Duration) bool { return l.AllowN(now, 1) }

// AllowN takes n tokens, or none if there are fewer.
func (l Limiter) AllowN(now time.Duration, n int) bool { return l.bucket.AllowN(instant(now), n) }

// Has reports whether AllowN would succeed, and takes nothing. It lets a caller charge two limiters or neither.
func (l Limiter) Has(now time.Duration, n int) bool {
	return l.bucket.TokensAt(instant(now))+roundingTokens >= float64(n)
}

// IsFull reports whether the limiter is the same as a new one, so that a table of them may drop it.
func (l Limiter) IsFull(now time.Duration) bool { return l.Has(now, l.bucket.Burst()) }

// SetRate changes how many tokens the bucket gains a second, from now on.
func (l Limiter) SetRate(now time.Duration, perSecond int) {
	l.bucket.SetLimitAt(instant(now), rate.Limit(perSecond))
}
