package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/voice"
)

// The metrics that are judged.
const (
	resident   = "process_resident_memory_bytes"
	liveHeap   = "go_gc_heap_live_bytes"
	goroutines = "go_goroutines"
	files      = "process_open_fds"
	ticks      = "salient_tick_seconds"
	kills      = "salient_kills_total"
)

const (
	minTickHz   = 59.5
	maxDownKbps = 190
	// minVoiceHeard is the share of the due frames that must be heard.
	minVoiceHeard = 0.97
)

// guards are the counters of the server's defences. If one does not increase, the rogues failed to test it.
var guards = []string{
	"salient_dropped_packets_total/rejected", "salient_dropped_packets_total/malformed",
	"salient_bad_inputs_total/impossible", "salient_bad_inputs_total/untimely", "salient_dismissals_total/Flooding",
}

// checkClients fails if an honest bot was dropped, or if the rogues or the spectator had no effect.
func (o *outcome) checkClients() (err error) {
	if len(o.bots.Endings) > 0 {
		err = fmt.Errorf("honest bots were dropped: %s", listed(o.bots.Endings))
	}
	if len(o.bots.Reconnects) > 0 {
		err = errors.Join(err, fmt.Errorf("honest bots had to reconnect: %s", listed(o.bots.Reconnects)))
	}
	for _, name := range guards {
		if o.increase(name) == 0 {
			err = errors.Join(err, fmt.Errorf("the rogues did not move %s", name))
		}
	}
	if restarts, sent := o.increase("salient_voice_restarts_total"), o.increase("salient_voice_frames_total/sent"); restarts > 0 || sent == 0 {
		err = errors.Join(err, fmt.Errorf("the voice relay failed %.0f times, and forwarded %.0f frames", restarts, sent))
	}
	if o.watchedBytes == 0 {
		err = errors.Join(err, errors.New("the spectator got nothing"))
	}
	return err
}

// checkRates fails unless the server and every bot kept their tick rate, within the bandwidth budget.
func (o *outcome) checkRates() (err error) {
	if rate := o.increase(ticks) / o.seconds(); rate < minTickHz || o.increase("salient_dropped_ticks_total") > 0 {
		err = fmt.Errorf("the server ran %.2f ticks a second, and gave up %.0f", rate, o.increase("salient_dropped_ticks_total"))
	}
	if b := o.bots; b.SlowestTickHz < minTickHz-1 || b.DownKbpsMax > maxDownKbps {
		err = errors.Join(err, fmt.Errorf("the slowest bot ran %.1f ticks a second, and the busiest got %.0f kbps", b.SlowestTickHz, b.DownKbpsMax))
	}
	if v := o.bots.VoiceReport; float64(v.FramesHeard) < minVoiceHeard*float64(v.FramesDue) || v.KbpsMax > voice.MaxKbps {
		err = errors.Join(err, fmt.Errorf("%d of %d frames of voice were heard, at up to %.0f kbps", v.FramesHeard, v.FramesDue, v.KbpsMax))
	}
	return err
}

// A gauge is something that a leak would raise.
type gauge struct {
	metric, title string
	unit          float64
	// The last quarter's level may exceed the second's by share times that level, plus slack units.
	share, slack float64
}

var gauges = []gauge{
	{resident, "resident MB", 1e6, 0.10, 8},
	{liveHeap, "live heap MB", 1e6, 0.05, 1},
	{goroutines, "goroutines", 1, 0, 1},
	{files, "files", 1, 0, 1},
}

// levels returns the lower quartile of each quarter of the samples, which reflects the rotation's smaller map. The
// minimum and maximum would be noisy: they depend on when the garbage collector runs during a change of map.
func (g gauge) levels(samples []sample) (levels [4]float64) {
	for i := range levels {
		var values []float64
		for _, s := range samples[i*len(samples)/4 : (i+1)*len(samples)/4] {
			values = append(values, s.values[g.metric]/g.unit)
		}
		slices.Sort(values)
		levels[i] = values[len(values)/4]
	}
	return levels
}

// checkNoLeaks compares the last quarter of the run with the second. In the first, buffers and pools are still growing.
func (s *testbed) checkNoLeaks(samples []sample) (err error) {
	if len(samples) < 4 {
		return errors.New("the run is too short to have quarters")
	}
	s.printf("\n%-13s %35s %8s", "", "lower quartile of each quarter", "allowed")
	for _, g := range gauges {
		level := g.levels(samples)
		allowed := level[1]*(1+g.share) + g.slack
		s.printf("%-13s %8.1f %8.1f %8.1f %8.1f %8.1f", g.title, level[0], level[1], level[2], level[3], allowed)
		if level[1] == 0 {
			err = errors.Join(err, fmt.Errorf("the server has no metric %s", g.metric))
		} else if level[3] > allowed {
			err = errors.Join(err, fmt.Errorf("%s rose from %.1f to %.1f", g.title, level[1], level[3]))
		}
	}
	return err
}
