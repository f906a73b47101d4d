package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/nav/navcache"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/tools/internal/bake/progress"
	"github.com/salient-net/salient/tools/internal/bake/sceneimport"
)

// maxListedUnreachable is how many spawn points and sectors a bake names in a terminal.
const maxListedUnreachable = 10

// A completion gives a baked level its navigation mesh and any spawn points that it lacks, and keeps the report.
type completion struct {
	rules rules.Rules
	// played, if set, are other rules than the map is baked for. The report is then of the mesh for these.
	played *rules.Rules
	meter  *progress.Meter
	// report is given each warning, with at most maxListed of the spawn points and sectors that cannot be reached.
	report    func(sceneimport.Diagnostic)
	maxListed int
	// scene names the nodes of a level that came from Godot. It is nil for any other.
	scene *sceneimport.Scene
	// prepare, if set, gets the level before the slow work. It may give it a mesh to keep, or end the bake.
	prepare func(*level.Level) (*level.Level, error)
	maps.Report
}

func (c console) newCompletion(r rules.Rules, meter *progress.Meter) *completion {
	return &completion{rules: r, meter: meter, report: c.printDiagnostic, maxListed: maxListedUnreachable}
}

// withLevelMechanics returns a game with some scripts, and with those of the library that a level's triggers are for.
func withLevelMechanics(g *game.Game, files []script.File, l *level.Level) (*game.Game, error) {
	files, err := library.With(files, library.ForLevel(l)...)
	if err != nil || len(files) == 0 {
		return g, err
	}
	compiled, err := scripted.Compile(g, files)
	if err != nil {
		return nil, err
	}
	return compiled.Game, nil
}

// readRules returns the rules in a file, or the defaults for no file.
func readRules(path string) (rules.Rules, error) {
	if path == "" {
		return rules.Default(), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return rules.Rules{}, err
	}
	defer file.Close()
	document, err := textfile.Read(path, file, rules.MaxFileBytes)
	if err != nil {
		return rules.Rules{}, err
	}
	return rules.Parse(path, document)
}

func (c *completion) run(ctx context.Context, l *level.Level) (*level.Level, error) {
	g, err := withLevelMechanics(nil, nil, l)
	if err == nil && c.prepare != nil {
		l, err = c.prepare(l)
	}
	if err != nil {
		return nil, err
	}
	r := c.rules
	r.Game = rules.GameRules{} // they are for a game that a bake does not have
	const lastStage = "finding and checking spawn points"
	if len(l.Navigation()) > 0 {
		c.meter.Begin(lastStage)
	} else {
		c.meter.Begin("baking the navigation mesh")
	}
	count := func(done, total int) {
		c.meter.Count(done, total)
		if done == total {
			c.meter.Begin(lastStage)
		}
	}
	l, c.Report, err = maps.Complete(ctx, l, g, r, nav.Options{Workers: runtime.GOMAXPROCS(0), Progress: count})
	if err == nil && c.played != nil {
		err = c.reportAsPlayed(ctx, l, g)
	}
	c.meter.End()
	for _, text := range c.Warnings {
		c.warn("", text)
	}
	for _, problem := range c.Unreachable[:min(len(c.Unreachable), c.maxListed)] {
		c.warn(c.pathOf(problem, l), problem.String())
	}
	if more := len(c.Unreachable) - c.maxListed; more > 0 {
		c.warn("", fmt.Sprint(more, " more spawn points and sectors cannot be reached"))
	}
	return l, err
}

// reportAsPlayed replaces the report's mesh if the played rules need another. A server on this machine finds that one
// in the cache.
func (c *completion) reportAsPlayed(ctx context.Context, l *level.Level, g *game.Game) error {
	world, err := g.NewWorld(l, *c.played, 1)
	if err != nil { // A vehicle or a trigger may name what these rules lack. The server reports that.
		r := c.rules
		r.Body, r.Movement = c.played.Body, c.played.Movement
		r.Stand, r.Crouch = c.played.Stand, c.played.Crouch
		r.Prone, r.Water = c.played.Prone, c.played.Water
		world, err = g.NewWorld(l.WithoutVehicles(), r, 1)
	}
	if err != nil || c.Mesh == nil || nav.Suits(l.Navigation(), world) {
		return err
	}
	c.meter.Begin("baking the navigation mesh for the game's rules")
	c.Mesh, err = navcache.Load(ctx, world)
	c.Unreachable = nil
	if errors.Is(err, nav.ErrNoGround) {
		c.Warnings = append(c.Warnings, "under the game's rules a player can stand nowhere; check their body and their stances")
		return nil
	}
	if err != nil {
		return err
	}
	navigator := nav.NewNavigator(c.Mesh, world)
	c.Reached = navigator.ZonesFromSpawns()
	c.Unreachable = navigator.Unreachable()
	return nil
}

func (c *completion) warn(path, text string) {
	c.report(sceneimport.Diagnostic{Path: cmp.Or(path, "navigation"), Text: text, Warning: true})
}

// pathOf returns the path of the node that has a problem, or "".
func (c *completion) pathOf(problem nav.Problem, l *level.Level) string {
	switch {
	case c.scene == nil:
		return ""
	case problem.What == "sector":
		return c.scene.SectorPath(l.Fixtures().Sectors[problem.Index])
	}
	return c.scene.SpawnPath(problem.Index)
}

// describeSpawns says where a level's spawn points came from, and how good found ones are.
func (c *completion) describeSpawns() string {
	switch {
	case !c.FoundSpawns:
		return "marked in the level"
	case c.Exposed > 0:
		return fmt.Sprintf("found on walkable ground; the teams start %.0f m apart, in sight of each other, as too little hides them", c.ApartM)
	}
	return fmt.Sprintf("found on walkable ground; the teams start %.0f m apart, out of each other's sight", c.ApartM)
}

func (c *completion) describeMesh() string {
	if c.Mesh == nil {
		return "none"
	}
	return fmt.Sprintf("%d polygons, %d links", c.Mesh.PolygonCount(), len(c.Mesh.Links()))
}
