package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/gamefolder"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	levels "github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/nav/navcache"
	"github.com/salient-net/salient/core/nav/navtrial"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/tools/internal/bake/headless"
	"github.com/salient-net/salient/tools/internal/bake/progress"
)

const (
	maxRoutePairs = 1_000_000
	// wantedArrivalPercent of the walks must arrive.
	wantedArrivalPercent = 99
	// maxListedFailures is how many walks the report names. With --json it has them all.
	maxListedFailures = 20
)

type routesCommand struct {
	Level string  `arg:"" help:"A .smap file, the name of a built-in map or of one in --game, or a level that salient bake takes."`
	Scale float64 `default:"1" placeholder:"S" help:"Metres in one unit of a level that is not baked. The default is 1."`
	Pairs int     `default:"1000" placeholder:"N" help:"How many walks (default: ${default})."`
	Seed  uint64  `default:"1" help:"Seeds the places. The same seed gives the same report."`
	Game  string  `placeholder:"FOLDER" help:"Walk with the mechanics in this folder, and with its rules.toml."`
	Rules string  `placeholder:"FILE" help:"Rules to walk with, in place of the defaults."`
	JSON  bool    `name:"json" help:"Print the report as one JSON object."`
}

// Validate is called by the command-line parser.
func (r *routesCommand) Validate() error {
	if r.Pairs < 1 || r.Pairs > maxRoutePairs {
		return fmt.Errorf("--pairs is %d, and must be from 1 to %d", r.Pairs, maxRoutePairs)
	}
	return nil
}

func (r *routesCommand) Run(c console, g *game.Game) error {
	c, meter := c.withMeter()
	defer meter.Close()
	world, err := r.open(c, g, meter)
	if err != nil {
		return err
	}
	meter.Begin("loading the navigation mesh")
	mesh, err := navcache.Load(context.Background(), world)
	if err != nil {
		return fmt.Errorf("%s: %w", r.Level, err)
	}
	meter.Begin("walking")
	options := navtrial.Options{Pairs: r.Pairs, Seed: r.Seed, NewWalker: botWalkers(world, mesh), Progress: meter.Count}
	result, err := navtrial.Run(context.Background(), world, mesh, options)
	meter.End()
	if err != nil {
		return fmt.Errorf("%s: %w", r.Level, err)
	}
	if r.JSON {
		err = c.printJSON(result)
	} else {
		printRoutes(c, result, nav.NewNavigator(mesh, world).Unreachable())
	}
	if err == nil && 100*result.Arrived < wantedArrivalPercent*result.Pairs {
		err = fmt.Errorf("%s: under %d%% of the walks arrived", r.Level, wantedArrivalPercent)
	}
	return err
}

// botWalkers returns what makes a whole bot for each walk, with a goal to touch.
func botWalkers(world *sim.World, mesh *nav.Mesh) func(goal geom.Vec3, seed uint64) navtrial.Walker {
	navigator := nav.NewNavigator(mesh, world)
	var view client.View
	return func(goal geom.Vec3, seed uint64) navtrial.Walker {
		walker := bot.New(seed)
		walker.SetNavigator(navigator)
		walker.SetGoals([]match.Goal{{At: goal}})
		return func(f *sim.Frame) sim.Input {
			view.Fill(world, f, 0)
			navigator.Update(f.Entities)
			return walker.Think(world, &view).Input()
		}
	}
}

// open returns a world of the level, with the game and the rules that the flags ask for.
func (r *routesCommand) open(c console, g *game.Game, meter *progress.Meter) (*sim.World, error) {
	path, rulesFile := r.Level, r.Rules
	var files []script.File
	if r.Game != "" {
		paths, err := gamefolder.Maps(r.Game)
		if err != nil {
			return nil, err
		}
		path = cmp.Or(paths[path], path)
		files, err = gamefolder.ReadGame(r.Game)
		if err != nil {
			return nil, err
		}
		own := filepath.Join(r.Game, gamefolder.RulesFile)
		if _, err := os.Stat(own); !errors.Is(err, fs.ErrNotExist) {
			rulesFile = cmp.Or(rulesFile, own)
		}
	}
	played, err := readRules(rulesFile)
	if err != nil {
		return nil, err
	}
	l, err := r.openLevel(c, path, played, meter)
	if err != nil {
		return nil, err
	}
	g, err = withLevelMechanics(g, files, l)
	if err != nil {
		return nil, err
	}
	return g.NewWorld(l, played, 1)
}

func (r *routesCommand) openLevel(c console, path string, played rules.Rules, meter *progress.Meter) (*level.Level, error) {
	if err := checkLevel(path, r.Scale); err != nil {
		return nil, err
	}
	if headless.Reads(path) || strings.EqualFold(filepath.Ext(path), ".obj") {
		baker := bakeCommand{Level: path, Scale: r.Scale}
		l, _, err := baker.build(c, c.newCompletion(played, meter))
		return l, err
	}
	if r.Scale != 1 {
		return nil, errors.New("--scale is only for a level that is not baked; a map is in metres already")
	}
	return levels.Open(path, played)
}

func printRoutes(c console, r navtrial.Result, unreachable []nav.Problem) {
	var links []string
	for _, kind := range slices.Sorted(maps.Keys(r.Links)) {
		links = append(links, fmt.Sprint(kind, " ", r.Links[kind]))
	}
	fmt.Fprintf(c.stdout, `arrived  %d of %d (%.1f%%), %d of them hurt
routes   %.1f km, in %.0f s of the simulation
links    %s
`, r.Arrived, r.Pairs, 100*float64(r.Arrived)/float64(r.Pairs), r.Hurt, r.RouteM/1000, r.Seconds, cmp.Or(strings.Join(links, ", "), "none"))
	printSome(c, r.Failures)
	printSome(c, unreachable)
}

func printSome[T fmt.Stringer](c console, items []T) {
	for _, item := range items[:min(len(items), maxListedFailures)] {
		fmt.Fprintln(c.stdout, item)
	}
	if more := len(items) - maxListedFailures; more > 0 {
		fmt.Fprintln(c.stdout, "and", more, "more")
	}
}
