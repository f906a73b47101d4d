package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/tools/internal/bake/headless"
	"github.com/salient-net/salient/tools/internal/bake/label"
	"github.com/salient-net/salient/tools/internal/bake/sceneimport"
	"github.com/salient-net/salient/tools/internal/bake/verify"
)

type verifyCommand struct {
	Level string `arg:"" help:"A Godot scene (.tscn, .scn) or a glTF file (.glb, .gltf)."`
	Rays  int    `default:"20000" placeholder:"N" help:"How many rays (default: ${default})."`
	Seed  uint64 `default:"1" help:"Seeds the rays."`
	JSON  bool   `name:"json" help:"Print the report as one JSON object."`
}

// Validate is called by the command-line parser.
func (v *verifyCommand) Validate() error {
	if v.Rays < 1 || v.Rays > verify.MaxRays {
		return fmt.Errorf("--rays is %d, and must be from 1 to %d", v.Rays, verify.MaxRays)
	}
	return nil
}

func (v *verifyCommand) Run(c console) error {
	r, err := v.compare(c)
	if err != nil {
		return fmt.Errorf("%s: %w", v.Level, err)
	}
	if v.JSON {
		err = c.printJSON(r)
	} else {
		printComparison(c, r)
	}
	if err == nil && r.Differed > 0 {
		err = fmt.Errorf("%s: %d of %d rays differ", v.Level, r.Differed, r.Rays)
	}
	return err
}

func (v *verifyCommand) compare(c console) (verify.Report, error) {
	if !headless.Reads(v.Level) {
		return verify.Report{}, errors.New("not a Godot scene or a glTF file")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	c, meter := c.withMeter()
	defer meter.Close()
	meter.Begin("reading the level")
	result, err := c.collect(ctx, v.Level, nil)
	if err != nil {
		return verify.Report{}, err
	}
	meter.Begin("building the collision")
	scene, err := sceneimport.Parse(result.Collection, 1)
	for _, diagnostic := range scene.Diagnostics {
		c.printDiagnostic(diagnostic)
	}
	if err != nil {
		return verify.Report{}, err
	}
	l, err := level.Bake(scene.Source)
	if err != nil {
		return verify.Report{}, err
	}
	meter.Begin("casting the rays")
	trial := verify.NewTrial(l, v.Rays, v.Seed)
	if result, err = c.collect(ctx, v.Level, trial.ForGodot); err != nil {
		return verify.Report{}, err
	}
	return trial.Compare(scene, result), nil
}

func printComparison(c console, r verify.Report) {
	fmt.Fprintf(c.stdout, `agreed    %d, the worst by %.2f mm
grazed    %d
slipped   %d past an edge, or through a height map, in Godot
missed    %d in both
behind    %d started inside or behind a surface
`, r.Agreed, r.WorstM*1000, r.Grazed, r.Slipped, r.Missed, r.Behind)
	if r.Holes > 0 {
		fmt.Fprintf(c.stdout, "holes     %d met an HTerrain's collider in a painted hole\n", r.Holes)
	}
	fmt.Fprintf(c.stdout, "differed  %d, by over %.3g cm\n", r.Differed, r.ToleranceM*100)
	distance := func(m float32) string {
		if m < 0 {
			return "a miss"
		}
		return fmt.Sprintf("%.3f m", m)
	}
	// One node's differences come together, under one piece of advice.
	cause := func(d verify.Difference) string {
		return label.Printable(cmp.Or(d.Node, "a body with no node")) + ": " + d.Advice
	}
	slices.SortStableFunc(r.Differences, func(a, b verify.Difference) int { return cmp.Compare(cause(a), cause(b)) })
	for i, d := range r.Differences {
		if i == 0 || cause(d) != cause(r.Differences[i-1]) {
			fmt.Fprintln(c.stdout, cause(d))
		}
		fmt.Fprintf(c.stdout, "  at %.2f, from %.3f to %.3f: %s in the map, %s in Godot\n", d.At, d.From, d.To, distance(d.MapM), distance(d.GodotM))
	}
}
