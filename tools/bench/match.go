package main

import (
	"context"
	"time"

	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/tools/internal/bench/results"
)

const (
	matchWindow = 10 * time.Second
	// How long after the last join the teams take to meet. On courtyard they spawn within range of each other.
	meet, meetOnCourtyard = 15 * time.Second, 5 * time.Second
)

func (b *bench) matchJobs() (jobs []job) {
	for _, name := range maps.Names() {
		config := liveMatch{Bin: b.path("bin"), Map: name, Bots: sim.DefaultPlayers, Meet: meet, Window: matchWindow}
		if name == "courtyard" {
			config.Meet = meetOnCourtyard
		}
		jobs = append(jobs, job{"match", "a full match on " + name, b.Runs, nil, func(ctx context.Context) error {
			values, err := runLiveMatch(ctx, config)
			if err == nil {
				b.record(results.Result{Name: "Match/map=" + name, Values: values})
			}
			return err
		}})
	}
	return jobs
}
