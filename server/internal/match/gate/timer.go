package gate

import "time"

// timerSlack is how late a lazyTimer may fire, to save a reset.
const timerSlack = 2 * time.Microsecond

// A lazyTimer skips a reset when it is already set to about the right time.
type lazyTimer struct {
	clock func() time.Duration
	timer *time.Timer
	at    time.Duration
}

func newLazyTimer(clock func() time.Duration) lazyTimer {
	return lazyTimer{clock, time.NewTimer(0), never}
}

func (a *lazyTimer) set(at time.Duration) {
	if a.at < at || a.at-at > timerSlack {
		a.at = at
		a.timer.Reset(at - a.clock())
	}
}
