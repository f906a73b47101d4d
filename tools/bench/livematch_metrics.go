package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
)

// A reading is the server's totals at one end of the window.
type reading struct {
	at                    time.Time
	ticks, dropped, kills float64
	// received counts datagrams.
	received float64
	buckets  []bucket
	usage
}

// A bucket counts all the ticks that took no longer than its bound.
type bucket struct{ boundS, ticks float64 }

// A usage is a process's CPU time and memory, as the kernel reports them.
type usage struct {
	cpu                      time.Duration
	residentBytes, peakBytes float64
}

func takeReading(ctx context.Context, metrics string, pid int) (reading, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+metrics+"/metrics", nil)
	if err != nil {
		return reading{}, err
	}
	// Compressing the answer would add to the server's time and memory.
	request.Header.Set("Accept-Encoding", "identity")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return reading{}, err
	}
	defer response.Body.Close()
	r, err := parseMetrics(response.Body)
	if err != nil {
		return r, fmt.Errorf("%s answered %s: %w", request.URL, response.Status, err)
	}
	r.at = time.Now()
	r.usage, err = usageOf(pid)
	return r, err
}

func parseMetrics(text io.Reader) (r reading, err error) {
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(text)
	if err != nil {
		return r, err
	}
	for name, total := range map[string]*float64{"salient_dropped_ticks_total": &r.dropped, "salient_kills_total": &r.kills} {
		for _, m := range families[name].GetMetric() {
			*total += m.GetCounter().GetValue()
		}
	}
	for _, m := range families["salient_network_datagrams_total"].GetMetric() {
		for _, label := range m.GetLabel() {
			if label.GetValue() == "received" {
				r.received = m.GetCounter().GetValue()
			}
		}
	}
	for _, m := range families["salient_tick_seconds"].GetMetric() {
		r.ticks = float64(m.GetHistogram().GetSampleCount())
		for _, b := range m.GetHistogram().GetBucket() {
			r.buckets = append(r.buckets, bucket{b.GetUpperBound(), float64(b.GetCumulativeCount())})
		}
	}
	if r.buckets == nil {
		return r, errors.New("there is no histogram salient_tick_seconds")
	}
	return r, nil
}

// quantileS returns a quantile of the tick times between two readings. Like Prometheus, it interpolates within a
// bucket, and gives the highest bound for ticks beyond it.
func quantileS(from, to reading, share float64) float64 {
	rank, below := share*(to.ticks-from.ticks), bucket{}
	for i, b := range to.buckets {
		if math.IsInf(b.boundS, 1) {
			break
		}
		b.ticks -= from.buckets[i].ticks
		if b.ticks >= rank {
			return below.boundS + (b.boundS-below.boundS)*(rank-below.ticks)/(b.ticks-below.ticks)
		}
		below = b
	}
	return below.boundS
}
