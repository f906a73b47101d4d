package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/tools/internal/swarm"
)

type botsCommand struct {
	Server    string        `required:"" placeholder:"HOST:PORT" help:"The server to join."`
	Count     int           `default:"16" placeholder:"N" help:"How many bots (default: ${default})."`
	Duration  time.Duration `default:"30s" help:"How long to play once all have joined."`
	Latency   time.Duration `placeholder:"80ms" help:"Round trip to add."`
	Jitter    time.Duration `placeholder:"10ms" help:"How far the round trip swings either way."`
	Loss      float64       `placeholder:"0.02" help:"Share of datagrams to drop, each way."`
	Others    string        `default:"interpolated" enum:"interpolated,predicted" help:"How the bots show other players: ${enum}."`
	Seed      uint64        `default:"1" help:"Seeds the bots' play and their links."`
	Resources string        `placeholder:"FOLDER" help:"The game's files, for a server that has a manifest."`
	Password  string        `env:"SALIENT_PASSWORD" placeholder:"TEXT" help:"The server's password."`
	ServerKey string        `placeholder:"HEX" help:"Refuse a server whose key is not this one."`
	JSON      bool          `name:"json" help:"Print the figures as one JSON object."`
}

func (b *botsCommand) link() netsim.Conditions {
	return netsim.Conditions{Latency: b.Latency, Jitter: b.Jitter, Loss: b.Loss}
}

// Validate is called by the parser.
func (b *botsCommand) Validate() error {
	switch {
	case b.Count < 1 || b.Count > swarm.MaxCount:
		return fmt.Errorf("--count is %d, and must be from 1 to %d", b.Count, swarm.MaxCount)
	case b.Duration <= 0 || b.Duration > swarm.MaxDuration:
		return fmt.Errorf("--duration is %v, and must be above 0 and at most %v", b.Duration, swarm.MaxDuration)
	}
	return b.link().Validate()
}

// Run prints the figures so far when it is interrupted, or loses the server.
func (b *botsCommand) Run(c console) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	resources, closeResources, err := openResources(b.Resources)
	if err != nil {
		return err
	}
	defer closeResources()
	report, err := swarm.Run(ctx, swarm.Config{
		Server: b.Server, Count: b.Count, Duration: b.Duration, Link: b.link(), Seed: b.Seed, Resources: resources,
		Password: b.Password, ServerKey: b.ServerKey,
		Others:   map[string]client.Mode{"interpolated": client.Interpolated, "predicted": client.Predicted}[b.Others],
		Progress: func(line string) { fmt.Fprintln(c.stderr, line) },
	})
	switch {
	case err != nil && report.PredictedTicks == 0:
		return err
	case b.JSON:
		return errors.Join(err, c.printJSON(report))
	}
	printReport(c, report)
	return err
}

func printReport(c console, r swarm.Report) {
	row := func(label, format string, values ...any) {
		fmt.Fprintf(c.stdout, "%-13s%s\n", label, fmt.Sprintf(format, values...))
	}
	row("connected", "%d of %d after %.0f s", r.Connected, r.Count, r.Seconds)
	for _, text := range slices.Sorted(maps.Keys(r.Endings)) {
		row("", "%d: %s", r.Endings[text], text)
	}
	row("server", "%.1f ticks a second (the slowest bot %.1f), round trip %.0f ms", r.ServerTickHz, r.SlowestTickHz, r.RoundTripMs)
	row("down", "%.1f kbps a client, %.1f for the worst", r.DownKbpsMean, r.DownKbpsMax)
	row("up", "%.1f kbps a client", r.UpKbpsMean)
	row("entities", "%.1f known to a client, %.2f bytes for each that moves", r.EntitiesMean, r.BytesPerMovingEntity)
	row("corrections", "%d in %d predicted ticks, %d of them at a death or spawn", r.Corrections, r.PredictedTicks, r.CorrectionsAtDeathOrSpawn)
	row("shots", "%d, of which %d seen to hit and %d confirmed; %d more hit or came from the dead",
		r.Shots, r.HitsSeen, r.HitsConfirmed, r.HitsOnTheDead)
	row("kills", "%d to %d", r.KillsByTeam[0], r.KillsByTeam[1])
}
