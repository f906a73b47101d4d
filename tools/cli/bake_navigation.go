package cli

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/tools/internal/bake/sceneimport"
)

const (
	// progressEvery is the time between two lines of progress. Work that is quicker prints none.
	progressEvery = 2 * time.Second
	// maxListedUnreachable is how many spawn points and sectors a bake names.
	maxListedUnreachable = 10
)

// A completion gives a baked level its navigation mesh and any spawn points that it lacks, and keeps the report.
type completion struct {
	rules rules.Rules
	// progress is given a line from time to time, and report each warning.
	progress func(text string)
	report   func(sceneimport.Diagnostic)
	maps.Report
}

func (c console) newCompletion(r rules.Rules) *completion {
	return &completion{rules: r, progress: c.printProgress, report: c.printDiagnostic}
}

func (c console) printProgress(text string) { fmt.Fprintln(c.stderr, text) }

// percentages returns a function that passes on the progress of some work, as a line every progressEvery.
func percentages(work string, progress func(text string)) func(done, total int) {
	last := time.Now()
	return func(done, total int) {
		if time.Since(last) >= progressEvery {
			last = time.Now()
			progress(fmt.Sprintf("%s: %d%%", work, 100*done/total))
		}
	}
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

func (c *completion) run(l *level.Level) (*level.Level, error) {
	g, err := withLevelMechanics(nil, nil, l)
	if err != nil {
		return nil, err
	}
	r := c.rules
	r.Game = rules.GameRules{} // they are for a game that a bake does not have
	options := nav.Options{Workers: runtime.GOMAXPROCS(0), Progress: percentages("baking the navigation mesh", c.progress)}
	l, c.Report, err = maps.Complete(context.Background(), l, g, r, options)
	warn := func(text string) { c.report(sceneimport.Diagnostic{Path: "navigation", Text: text, Warning: true}) }
	for _, text := range c.Warnings {
		warn(text)
	}
	for _, problem := range c.Unreachable[:min(len(c.Unreachable), maxListedUnreachable)] {
		warn(problem.String())
	}
	if more := len(c.Unreachable) - maxListedUnreachable; more > 0 {
		warn(fmt.Sprint(more, " more spawn points and sectors cannot be reached"))
	}
	return l, err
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
