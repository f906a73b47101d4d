package udp

import "time"

// A timestampClock converts the kernel's wall-clock timestamps to the caller's clock. It reads the wall clock
// once for each value of now, so a change of the system's date affects only one poll.
type timestampClock struct {
	now    time.Duration
	unixNs int64
}

// waited returns how long before now a timestamp is.
func (w *timestampClock) waited(now time.Duration, timestampUnixNs int64) time.Duration {
	w.set(now)
	return time.Duration(max(w.unixNs-timestampUnixNs, 0))
}

func (w *timestampClock) set(now time.Duration) {
	if now != w.now || w.unixNs == 0 {
		w.now, w.unixNs = now, time.Now().UnixNano()
	}
}
