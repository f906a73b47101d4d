package main

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/tools/internal/run/swarm"
)

// scraped builds a reading from the counts of ticks that took up to 1 ms, up to 2 ms, and any time.
func scraped(t *testing.T, at, cpu time.Duration, kills, short, longer, all int) reading {
	t.Helper()
	r, err := parseMetrics(strings.NewReader(fmt.Sprintf(`# TYPE salient_kills_total counter
salient_kills_total{team="a"} %[1]d
salient_kills_total{team="b"} %[1]d
# TYPE salient_network_datagrams_total counter
salient_network_datagrams_total{direction="received"} %[1]d000
salient_network_datagrams_total{direction="sent"} 7
# TYPE salient_tick_seconds histogram
salient_tick_seconds_bucket{le="0.001"} %d
salient_tick_seconds_bucket{le="0.002"} %d
salient_tick_seconds_bucket{le="+Inf"} %[4]d
salient_tick_seconds_sum 1
salient_tick_seconds_count %[4]d
`, kills, short, longer, all)))
	if err != nil {
		t.Fatal(err)
	}
	r.at = time.Time{}.Add(at)
	r.cpu = cpu
	return r
}

var fought = swarm.Report{Count: 8, Connected: 8, HitsSeen: 10, HitsConfirmed: 9, PredictedTicks: 100, Corrections: 9, CorrectionsAtDeathOrSpawn: 3, CorrectionsAsPassenger: 4}

func TestOnlyTheWindowCounts(t *testing.T) {
	got, err := matchFigures(scraped(t, 0, time.Second, 1, 900, 900, 900), scraped(t, 10*time.Second, 1900*time.Millisecond, 6, 1100, 1490, 1500), fought)
	if err != nil {
		t.Fatal(err)
	}
	for unit, want := range map[string]float64{
		"cpu-ns/tick": 1.5e6, "ticks/s": 60, "kills/min": 60, "p50-ns": 1e6 + 1e6*100/390, "p99-ns": 2e6, "corrections/tick": 0.02, "confirmed/hit": 0.9,
		"datagrams/bot/s": 62.5,
	} {
		if !(math.Abs(got[unit]/want-1) < 1e-9) {
			t.Errorf("%s is %g, not %g", unit, got[unit], want)
		}
	}
}

func TestALighterMatchIsRefused(t *testing.T) {
	from, thinned := scraped(t, 0, 0, 1, 0, 0, 0), fought
	thinned.Connected--
	if _, err := matchFigures(from, scraped(t, time.Second, 0, 2, 60, 60, 60), thinned); err == nil || !strings.Contains(err.Error(), "7 of 8") {
		t.Errorf("with a bot gone: %v", err)
	}
	if _, err := matchFigures(from, scraped(t, time.Second, 0, 1, 60, 60, 60), fought); err == nil || !strings.Contains(err.Error(), "did not fight") {
		t.Errorf("with no kills: %v", err)
	}
	if _, err := parseMetrics(strings.NewReader("up 1\n")); err == nil {
		t.Error("metrics with no ticks were read")
	}
}
