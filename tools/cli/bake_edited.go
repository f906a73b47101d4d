package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/tools/internal/bake/headless"
	"github.com/salient-net/salient/tools/internal/bake/label"
	"github.com/salient-net/salient/tools/internal/bake/progress"
	"github.com/salient-net/salient/tools/internal/bake/sceneimport"
	"github.com/salient-net/salient/tools/internal/design"
)

// bakeEditedCommand is what the editor's Bake Map button and its export of a server's folder run. Anything more on
// its standard input than the design, or the end of that, cancels it. Each line that it prints starts with a kind:
// baking, progress, summary, warning or omitted.
type bakeEditedCommand struct {
	Level  string `arg:"" help:"What the addon collected of the edited scene, or a saved scene."`
	Output string `short:"o" required:"" placeholder:"OUT.smap" help:"The scene's map."`
	Folder string `required:"" help:"Where to keep the record of the last bake, and what the editor draws."`
	Design bool   `help:"Read the scene's design, as JSON, from standard input. The navigation mesh is drawn for its rules."`
	Check  bool   `help:"Leave the map as it is, and fail if it is stale."`
}

func (b *bakeEditedCommand) Run(c console) error {
	signal.Ignore(syscall.SIGPIPE) // Otherwise an editor that stops reading could end this in the middle of a write.
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	input := json.NewDecoder(os.Stdin)
	input.UseNumber()
	var played *rules.Rules
	if b.Design {
		var d design.Design
		if err := input.Decode(&d); err != nil {
			return fmt.Errorf("cannot read the design: %w", err)
		}
		played = new(d.EngineRules())
	}
	go func() {
		defer cancel()
		input.More()
	}()
	collected, err := b.read(ctx, c)
	if err != nil {
		return err
	}
	emit := c.printForAddon
	meter := progress.Forward(func(text string) { emit("progress", text) })
	m := sceneMap{path: b.Output, folder: b.Folder, checkOnly: b.Check, played: played, meter: meter}
	m.onBake = func() { emit("baking", b.Output) }
	report, err := m.refresh(ctx, collected)
	meter.Close()
	for line := range strings.Lines(report.Summary) {
		emit("summary", strings.TrimSpace(line))
	}
	for _, diagnostic := range report.Diagnostics {
		emit(kindOf(diagnostic), diagnostic.String())
	}
	if errors.Is(err, context.Canceled) {
		return errors.New("the bake was cancelled")
	}
	return err
}

func (b *bakeEditedCommand) read(ctx context.Context, c console) ([]byte, error) {
	if !headless.Reads(b.Level) {
		return sceneimport.Read(b.Level)
	}
	result, err := c.collect(ctx, b.Level, nil)
	return result.Collection, err
}

// printForAddon prints a line of a kind, for the addon's scripts to read.
func (c console) printForAddon(kind, text string) {
	fmt.Fprintln(c.stdout, kind, label.Printable(text))
}

func kindOf(diagnostic sceneimport.Diagnostic) string {
	if diagnostic.Warning {
		return "warning"
	}
	return "omitted"
}
