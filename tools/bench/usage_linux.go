package main

import (
	"fmt"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

func usageOf(pid int) (usage, error) {
	// This is the clock that clock_getcpuclockid names. It counts every thread, living or ended, to the
	// nanosecond, where the times in /proc/PID/stat move in steps of 10 ms.
	const schedulerClock = 2
	var cpu unix.Timespec
	if err := unix.ClockGettime(int32(^pid<<3|schedulerClock), &cpu); err != nil {
		return usage{}, fmt.Errorf("the CPU clock of process %d: %w", pid, err)
	}
	proc, err := procfs.NewProc(pid)
	if err != nil {
		return usage{}, err
	}
	status, err := proc.NewStatus()
	return usage{time.Duration(cpu.Nano()), float64(status.VmRSS), float64(status.VmHWM)}, err
}
