package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/tools/internal/bake/headless"
	"github.com/salient-net/salient/tools/internal/bake/sceneimport"
)

// bakeScene has Godot read the level, and lists on stderr what the map lacks.
func (b *bakeCommand) bakeScene(c console, finish *completion) (*level.Level, level.Source, error) {
	// An interrupted run still ends Godot, and removes its working files.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	result, err := c.collect(ctx, b.Level, nil)
	stop()
	if err != nil {
		return nil, level.Source{}, err
	}
	l, source, err := bakeCollection(context.Background(), result.Collection, b.Scale, finish)
	if headless.IsGLTF(b.Level) {
		b.warnOfUnits(c, source)
	}
	return l, source, err
}

func (c console) collect(ctx context.Context, path string, rays []headless.Ray) (headless.Result, error) {
	result, err := headless.Collect(ctx, path, rays, func(step string) { fmt.Fprintln(c.stderr, step) })
	for _, text := range result.Errors {
		fmt.Fprintln(c.stderr, "warning: Godot:", text)
	}
	return result, err
}

func (c console) printDiagnostic(diagnostic sceneimport.Diagnostic) {
	kind := "left out:"
	if diagnostic.Warning {
		kind = "warning:"
	}
	fmt.Fprintln(c.stderr, kind, diagnostic)
}

func (c console) warn(location, text string) {
	c.printDiagnostic(sceneimport.Diagnostic{Path: location, Text: text, Warning: true})
}

// bakeCollection bakes what the addon's collector found. It reports the diagnostics even if it fails, as they
// often say why.
func bakeCollection(ctx context.Context, collected []byte, scale float64, finish *completion) (l *level.Level, source level.Source, err error) {
	finish.meter.Begin("reading the shapes")
	scene, err := sceneimport.Parse(collected, scale)
	finish.scene = scene
	if err == nil {
		l, err = bake(ctx, scene.Source, finish, func(team int) string {
			return fmt.Sprintf("add a SalientSpawnPoint for team %d, or in a glTF file an object named spawn_%c", team, 'a'+team-1)
		})
	}
	if err == nil {
		scene.CheckSpawns(l)
	}
	for _, diagnostic := range scene.Diagnostics {
		finish.report(diagnostic)
	}
	return l, scene.Source, err
}
