package gate

import "time"

// alarmSlack is how late an alarm may be, to save setting it again.
const alarmSlack = 2 * time.Microsecond

// An alarm is a timer that is left alone when it is already about right.
type alarm struct {
	clock func() time.Duration
	timer *time.Timer
	at    time.Duration
}

func newAlarm(clock func() time.Duration) alarm { return alarm{clock, time.NewTimer(0), never} }

func (a *alarm) set(at time.Duration) {
	if a.at < at || a.at-at > alarmSlack {
		a.at = at
		a.timer.Reset(at - a.clock())
	}
}
