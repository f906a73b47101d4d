package udp

import "time"

// A stopwatch relates the system's stamps, which are by the calendar, to the caller's clock. It reads
// the calendar once for each now, so setting the date can spoil no more than one poll's stamps.
type stopwatch struct {
	now    time.Duration
	unixNs int64
}

// waited returns how long before now a stamp is.
func (w *stopwatch) waited(now time.Duration, stampUnixNs int64) time.Duration {
	w.set(now)
	return time.Duration(max(w.unixNs-stampUnixNs, 0))
}

func (w *stopwatch) set(now time.Duration) {
	if now != w.now || w.unixNs == 0 {
		w.now, w.unixNs = now, time.Now().UnixNano()
	}
}
