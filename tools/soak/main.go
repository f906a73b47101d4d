// Command soak is ./build.sh soak: it builds the real server, starts it on loopback, and connects bots and
// misbehaving clients (rogues). It observes the server only as a host could, by its metrics, and needs Linux.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/tools/internal/run/swarm"
	"github.com/salient-net/salient/tools/soak/internal/rogue"
)

const (
	// spareSlots are for the rogues, and for bots that have vanished and have yet to time out.
	spareSlots = 3 * rogue.Count
	maxBots    = sim.MaxPlayers - spareSlots
)

type options struct {
	Rogues   bool          `xor:"trial" help:"In place of the soak, play one steady match beside the rogues, and fail unless it keeps 60 Hz."`
	Race     bool          `xor:"trial" help:"In place of the soak, run the server and half of the bots under the race detector."`
	Duration time.Duration `placeholder:"30m" help:"How long to play once all have joined (default: 30m; 1m with --rogues; 2m with --race)."`
	Bots     int           `placeholder:"N" help:"How many honest bots (default: 128; 120 with --rogues; 24 with --race)."`
	Maps     []string      `default:"valley,courtyard" placeholder:"NAME_OR_FILE" help:"The rotation; --rogues plays the first (default: ${default})."`
	Seed     uint64        `default:"1" help:"Seeds the bots and the rogues."`
}

// Validate is called by the command-line parser.
func (o *options) Validate() error {
	switch {
	case o.Bots < 0 || o.Bots == 1 || o.Bots > maxBots:
		return fmt.Errorf("--bots is %d, and must be from 2 to %d", o.Bots, maxBots)
	case o.Duration < 0 || o.Duration > swarm.MaxDuration:
		return fmt.Errorf("--duration is %v, and must be above 0 and at most %v", o.Duration, swarm.MaxDuration)
	case len(o.Maps) == 0:
		return errors.New("--maps is empty")
	}
	return nil
}

func main() {
	var o options
	kong.Parse(&o, kong.Name("soak"), kong.Description("Fail unless the server's memory, goroutines and files stay flat while bots come and go."))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, o, os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "soak:", err)
		os.Exit(1)
	}
	fmt.Println("passed")
}

func run(ctx context.Context, o options, out io.Writer) error {
	trial := soak
	bots := sim.DefaultPlayers
	duration := 30 * time.Minute
	if o.Rogues {
		trial = steady
		bots = sim.DefaultPlayers - rogue.Count
		duration = time.Minute
	} else if o.Race {
		trial = race
		bots = 24
		duration = 2 * time.Minute
	}
	o.Bots = cmp.Or(o.Bots, bots)
	o.Duration = cmp.Or(o.Duration, duration)
	folder, err := os.MkdirTemp("", "salient-soak")
	if err != nil {
		return err
	}
	if err := trial(ctx, &testbed{options: o, folder: folder, out: out}); err != nil {
		return fmt.Errorf("%w\nthe logs are in %s", err, folder)
	}
	return os.RemoveAll(folder)
}
