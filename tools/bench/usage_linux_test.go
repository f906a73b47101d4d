package main

import (
	"os"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestTheUsageIsOfTheWholeProcess(t *testing.T) {
	own := func() time.Duration {
		var cpu unix.Timespec
		if err := unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &cpu); err != nil {
			t.Fatal(err)
		}
		return time.Duration(cpu.Nano())
	}
	before := own()
	a, err := usageOf(os.Getpid())
	if after := own(); err != nil || a.cpu < before || a.cpu > after || a.residentBytes < 1e6 || a.peakBytes < a.residentBytes {
		t.Errorf("got %+v, %v, between %v and %v", a, err, before, after)
	}
}
