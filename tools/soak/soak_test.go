//go:build cgo && linux

package main

import (
	"context"
	"io"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/tools/internal/run/swarm"
	"github.com/salient-net/salient/tools/soak/internal/rogue"
)

func TestRoguesReachEveryGuardOfTheRealServerAndNoHonestBotIsDropped(t *testing.T) {
	var out strings.Builder
	s := &testbed{options: options{Bots: 8, Duration: 6 * time.Second, Maps: []string{"courtyard"}}, folder: t.TempDir(), out: &out}
	o, err := s.runTrial(t.Context(), s.shortMatches(), swarm.Config{Count: s.Bots, Churn: churnInterval})
	if err == nil {
		err = o.checkClients()
	}
	if turnover := o.bots.Turnover; err != nil || turnover.Left == 0 || turnover.Vanished == 0 || turnover.Returned == 0 {
		t.Fatalf("%v\n%s", err, &out)
	}
	for _, g := range gauges {
		if o.samples[len(o.samples)-1].values[g.metric] == 0 {
			t.Errorf("the server has no metric %s", g.metric)
		}
	}
	o.bots.Endings["kicked"]++
	o.bots.Reconnects["timed out"]++
	if err := o.checkClients(); err == nil || !strings.Contains(err.Error(), "kicked:1") || !strings.Contains(err.Error(), "timed out:1") {
		t.Errorf("with a bot dropped: %v", err)
	}
}

func TestTheReportTellsBotsOnTheirWayInFromDroppedOnes(t *testing.T) {
	got := describeBots(swarm.Report{Count: 12, Connected: 7, Endings: map[string]int{"kicked": 1, "timed out": 2}})
	if want := "7 connected, 2 still joining, 3 dropped"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRoguesRefuseAnyServerButOneOnLoopback(t *testing.T) {
	// The context is already cancelled, so nothing would be sent even if the check failed.
	ended, end := context.WithCancel(t.Context())
	end()
	if _, err := rogue.Run(ended, netip.AddrPort{}, 1); err == nil {
		t.Error("no error")
	}
}

func TestALeakOfAnyKindIsNotFlatAndARotationIs(t *testing.T) {
	// Over half an hour: 3 KB of heap for each join, or a goroutine or a file for every tenth match.
	for leaking, increase := range map[string]float64{"": 0, resident: 60e6, liveHeap: 9e6, goroutines: 4, files: 4} {
		var samples []sample
		for second := range 1800 {
			large := float64(second / 60 % 2)
			warm := min(float64(second)/300, 1)
			values := map[string]float64{resident: 80e6*warm + 200e6*large, liveHeap: 40e6*warm + 100e6*large, goroutines: 14 + 3*large, files: 12 + large}
			if second == 600 { // a garbage collection during a change of map
				values[liveHeap] /= 2
			}
			values[leaking] += increase * float64(second) / 1800
			samples = append(samples, sample{values: values})
		}
		if err := (&testbed{out: io.Discard}).checkNoLeaks(samples); (err == nil) != (leaking == "") {
			t.Errorf("with a leak of %q: %v", leaking, err)
		}
	}
}

func TestASlowServerOrBotIsNotInTime(t *testing.T) {
	for name, c := range map[string]struct{ ticks, dropped, botHz, kbps float64 }{
		"": {3600, 0, 60, 180}, "slow": {3500, 0, 60, 180}, "stalled": {3590, 20, 60, 180}, "starved": {3600, 0, 50, 180}, "flooded": {3600, 0, 60, 200},
	} {
		o := outcome{bots: swarm.Report{SlowestTickHz: c.botHz, DownKbpsMax: c.kbps, VoiceReport: &swarm.VoiceReport{}}, samples: []sample{
			{}, {time.Time{}.Add(time.Minute), map[string]float64{ticks: c.ticks, "salient_dropped_ticks_total": c.dropped}},
		}}
		if err := o.checkRates(); (err == nil) != (name == "") {
			t.Errorf("%q: %v", name, err)
		}
	}
}

func TestAReportOfARaceFails(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	if err := os.WriteFile(log, []byte("==================\nWARNING: DATA RACE\n"), 0o600); err != nil || racesIn(log) == nil {
		t.Errorf("it passed (%v)", err)
	}
}
