package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/tools/internal/run/swarm"
	"github.com/salient-net/salient/tools/soak/internal/rogue"
)

const (
	sampleInterval = time.Second
	// progressLines is how many lines of progress a trial prints while it runs.
	progressLines = 30
	botsPerTalker = 8
	// churnInterval stays within the server's limit on connections from one address, which all the bots share.
	churnInterval = 600 * time.Millisecond
)

// An outcome is what was measured from when the last bot had joined.
type outcome struct {
	samples []sample
	bots    swarm.Report
	rogues  []rogue.Report
	// watchedBytes is what the spectator got.
	watchedBytes int64
	mapChanges   int
}

// increase returns how much a counter grew during the trial.
func (o *outcome) increase(name string) float64 {
	return o.samples[len(o.samples)-1].values[name] - o.samples[0].values[name]
}

func (o *outcome) seconds() float64 {
	return o.samples[len(o.samples)-1].at.Sub(o.samples[0].at).Seconds()
}

// play has the bots join. Then it runs the rogues, a spectator and any other jobs for the duration.
func (s *testbed) play(ctx context.Context, bots swarm.Config, jobs ...func(context.Context) error) (o outcome, err error) {
	for _, name := range s.Maps {
		l, err := maps.Open(name, rules.Default())
		if err != nil {
			return o, err
		}
		bots.Known = append(bots.Known, l)
	}
	playing, end := context.WithCancel(ctx)
	defer end()
	var all sync.WaitGroup
	var mu sync.Mutex
	spawn := func(job func(context.Context) error) {
		all.Go(func() {
			defer end()
			failure := job(playing)
			mu.Lock()
			defer mu.Unlock()
			if !errors.Is(failure, context.Canceled) {
				err = errors.Join(err, failure)
			}
		})
	}
	jobs = append(jobs,
		func(ctx context.Context) (err error) {
			o.rogues, err = rogue.Run(ctx, s.game, s.Seed)
			return err
		},
		func(ctx context.Context) (err error) {
			o.watchedBytes, err = s.spectate(ctx)
			return err
		},
		func(ctx context.Context) (err error) {
			o.samples, err = s.measure(ctx)
			return err
		})
	bots.Server = s.game.String()
	bots.Seed = s.Seed
	bots.Talkers = max(bots.Count/botsPerTalker, 1)
	bots.Duration = swarm.MaxDuration
	bots.Link = netsim.Conditions{Latency: 80 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.02}
	bots.Progress = func(line string) {
		s.printf("%s", line)
		for _, job := range jobs {
			spawn(job)
		}
	}
	spawn(func(ctx context.Context) (err error) {
		o.bots, err = swarm.Run(ctx, bots)
		return err
	})
	all.Wait()
	if err = errors.Join(err, ctx.Err(), s.server.Ended()); err != nil {
		return o, err
	}
	log, err := os.ReadFile(s.path("salient-server.log"))
	o.mapChanges = strings.Count(string(log), `msg="map changed"`)
	s.report(&o, strings.Count(string(log), "\n"))
	return o, err
}

func (s *testbed) measure(ctx context.Context) (samples []sample, _ error) {
	ticker := time.NewTicker(sampleInterval)
	defer ticker.Stop()
	s.printf("%8s %8s %12s %12s %11s %6s %8s", "time", "players", "resident MB", "live heap MB", "goroutines", "files", "ticks/s")
	for printed := 0; ; <-ticker.C {
		now, err := s.sample(ctx)
		if err != nil {
			return samples, err
		}
		samples = append(samples, now)
		elapsed := now.at.Sub(samples[0].at)
		before := samples[printed]
		v := now.values
		if since := now.at.Sub(before.at); since >= s.Duration/progressLines {
			printed = len(samples) - 1
			s.printf("%8v %8.0f %12.1f %12.1f %11.0f %6.0f %8.1f", elapsed.Round(time.Second), v["salient_players"], v[resident]/1e6, v[liveHeap]/1e6,
				v[goroutines], v[files], (v[ticks]-before.values[ticks])/since.Seconds())
		}
		if elapsed >= s.Duration {
			return samples, nil
		}
	}
}

// spectate watches one match after another.
func (s *testbed) spectate(ctx context.Context) (total int64, _ error) {
	for {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+s.watch, nil)
		if err != nil {
			return total, err
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return total, err
		}
		count, err := io.Copy(io.Discard, response.Body)
		response.Body.Close()
		total += count
		if err != nil {
			return total, err
		}
		if response.StatusCode != http.StatusOK {
			return total, fmt.Errorf("the spectator was answered %s", response.Status)
		}
	}
}

func (s *testbed) report(o *outcome, logLines int) {
	seconds, b := o.seconds(), o.bots
	s.printf("\n%-11s %6s %8s %8s %10s  %s", "rogue", "dials", "entries", "up kbps", "down kbps", "ended by the server")
	for _, r := range o.rogues {
		kbps := func(bytes int) float64 { return float64(bytes) * 8 / 1000 / seconds }
		s.printf("%-11s %6d %8d %8.0f %10.0f  %s", r.Name, r.Dials, r.Entries, kbps(r.SentBytes), kbps(r.ReceivedBytes), listed(r.Endings))
	}
	s.printf("\nserver      %.2f ticks a second for %.0f s, of %.2f ms on average; %.0f overran and %.0f were given up; %.0f%% of a core",
		o.increase(ticks)/seconds, seconds, 1000*o.increase(ticks+"/sum")/o.increase(ticks), o.increase("salient_tick_overruns_total"),
		o.increase("salient_dropped_ticks_total"), 100*o.increase("process_cpu_seconds_total")/seconds)
	s.printf("match       %d changes of map, %.0f kills, %d lines of log, %d bytes to the spectator", o.mapChanges, o.increase(kills), logLines, o.watchedBytes)
	s.printf("bots        %s; %.0f kbps down, and %.0f for the worst; the slowest ran %.1f ticks a second",
		describeBots(b), b.DownKbpsMean, b.DownKbpsMax, b.SlowestTickHz)
	if v := b.VoiceReport; v != nil {
		s.printf("voice       %d of %d frames heard; %.0f kbps down for the worst; the relay was busy for %.1f%% of the time",
			v.FramesHeard, v.FramesDue, v.KbpsMax, 100*o.increase("salient_voice_busy_seconds_total")/seconds)
	}
	if t := b.Turnover; t != (swarm.Turnover{}) {
		s.printf("turnover    %d left, %d vanished, %d reconnected", t.Left, t.Vanished, t.Returned)
	}
	for _, name := range guards {
		s.printf("guard       %8.0f %s", o.increase(name), name)
	}
}

// describeBots says how many bots are in each state. With churn, a run may end while the newest are still joining.
func describeBots(b swarm.Report) string {
	dropped := 0
	for _, count := range b.Endings {
		dropped += count
	}
	return fmt.Sprintf("%d connected, %d still joining, %d dropped", b.Connected, b.Count-b.Connected-dropped, dropped)
}

func listed(counts map[string]int) string {
	return strings.TrimSuffix(strings.TrimPrefix(fmt.Sprint(counts), "map["), "]")
}
