package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/tools/internal/bake/headless"
	"github.com/salient-net/salient/tools/internal/bake/obj"
	"github.com/salient-net/salient/tools/internal/bake/roam"
)

type roamCommand struct {
	Level    string        `arg:"" help:"An OBJ level, a .smap file or the name of a built-in map."`
	Scale    float64       `default:"1" placeholder:"S" help:"Metres in one unit of an OBJ level. The default is 1."`
	Players  int           `default:"128" placeholder:"N" help:"How many walkers (default: ${default})."`
	Duration time.Duration `default:"10m" help:"How long each walks, in simulated time."`
	Seed     uint64        `default:"1" help:"Seeds the walkers. The same seed gives the same report."`
	JSON     bool          `name:"json" help:"Print the report as one JSON object."`
}

func (r *roamCommand) config() roam.Config {
	return roam.Config{Players: r.Players, Duration: r.Duration, Seed: r.Seed}
}

// Validate is called by the command-line parser.
func (r *roamCommand) Validate() error {
	if err := r.config().Validate(); err != nil {
		return fmt.Errorf("--%w", err)
	}
	return nil
}

func (r *roamCommand) Run(c console) error {
	l, err := r.open(c)
	if err != nil {
		return err
	}
	report, err := roam.Run(l, rules.Default(), r.config())
	if err != nil {
		return fmt.Errorf("%s: %w", r.Level, err)
	}
	if r.JSON {
		err = c.printJSON(report)
	} else {
		printRoaming(c, report)
	}
	if err == nil && report.Faults > 0 {
		err = fmt.Errorf("%s: faults found: %d", r.Level, report.Faults)
	}
	return err
}

func (r *roamCommand) open(c console) (*level.Level, error) {
	if err := checkLevel(r.Level, r.Scale); err != nil {
		return nil, err
	}
	if headless.Reads(r.Level) {
		return nil, fmt.Errorf("%s: bake it first, and roam the .smap", r.Level)
	}
	if !strings.EqualFold(filepath.Ext(r.Level), ".obj") {
		if r.Scale != 1 {
			return nil, errors.New("--scale is only for an OBJ level; a map is in metres already")
		}
		return maps.Open(r.Level, rules.Default())
	}
	source, err := obj.Load(r.Level, r.Scale, c.warn)
	if err != nil {
		return nil, err
	}
	l, err := level.Bake(source)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.Level, err)
	}
	return l, nil
}

func printRoaming(c console, r roam.Report) {
	fmt.Fprintf(c.stdout, `walked   %.1f km: %d players for %g s each
dropped  %d times, and %d fell off the level
faults   %d
`, r.DistanceM/1000, r.Players, r.Seconds, r.Drops, r.Falls, r.Faults)
	listed := 0
	for _, p := range r.Locations {
		fmt.Fprintf(c.stdout, "%6d %-7s at (%.2f, %.2f, %.2f)\n", p.Count, p.Fault, p.Feet[0], p.Feet[1], p.Feet[2])
		listed += p.Count
	}
	if listed < r.Faults {
		fmt.Fprintf(c.stdout, "%6d elsewhere\n", r.Faults-listed)
	}
}
