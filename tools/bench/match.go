package main

import (
	"context"
	"time"

	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/tools/internal/bench/livematch"
	"github.com/salient-net/salient/tools/internal/bench/results"
)

const (
	matchWindow = 10 * time.Second
	// The teams have met this long after the last join. On courtyard they spawn within range.
	meet, meetOnCourtyard = 15 * time.Second, 5 * time.Second
)

func (b *bench) matchJobs() (jobs []job) {
	for _, name := range maps.Names() {
		config := livematch.Config{Bin: b.path("bin"), Map: name, Bots: sim.DefaultPlayers, Meet: meet, Window: matchWindow}
		if name == "courtyard" {
			config.Meet = meetOnCourtyard
		}
		jobs = append(jobs, job{"match", "a full match on " + name, b.Runs, nil, func(ctx context.Context) error {
			values, err := livematch.Run(ctx, config)
			if err == nil {
				b.record(results.Result{Name: "Match/map=" + name, Values: values})
			}
			return err
		}})
	}
	return jobs
}
