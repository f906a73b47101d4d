package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/tools/internal/bake/progress"
	"github.com/salient-net/salient/tools/internal/bake/sceneimport"
	"github.com/salient-net/salient/tools/internal/design"
	"github.com/salient-net/salient/tools/internal/run/child"
	"github.com/salient-net/salient/tools/internal/run/play"
)

// playCommand is what the addon runs when a designer presses Play. The end of its standard input means that the
// game has ended. Each line that it prints starts with a kind: progress, warning, omitted, report,
// script_ms, address or failure.
type playCommand struct {
	Collection string `arg:"" help:"What the addon collected of the running scene. It is deleted."`
	Output     string `short:"o" required:"" placeholder:"OUT.smap" help:"The scene's map."`
	Folder     string `required:"" help:"Where the games of one match meet."`
}

// A playRequest is the match that a game asks for. Each is a line of JSON on standard input.
type playRequest struct {
	// Collection is "" if the level has not changed since the previous request.
	Collection, Mode string
	Bots, Teams      int
	Design           design.Design
	// Reload is set if only the design has changed, and the game awaits no address.
	Reload bool
}

// maxListedDiagnostics limits the warnings that Play shows, and separately the nodes listed as left out.
const maxListedDiagnostics = 100

func (r playRequest) check() error {
	if r.Bots < 0 || r.Bots >= sim.DefaultPlayers {
		return fmt.Errorf("there are %d bots, and there may be from 0 to %d", r.Bots, sim.DefaultPlayers-1)
	}
	if r.Collection != "" && filepath.Ext(r.Collection) != sceneimport.Extension {
		return fmt.Errorf("%s is not a %s file", r.Collection, sceneimport.Extension)
	}
	return nil
}

// Validate is called by the command-line parser.
func (p *playCommand) Validate() error { return playRequest{Collection: p.Collection}.check() }

func (p *playCommand) Run(c console, g *game.Game) error {
	// The process that hosts the server can outlive its own game, which is the reader of its output.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	instance, gameEnded := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGHUP)
	defer gameEnded()
	server, err := child.Beside("salient-server")
	if err != nil {
		return err
	}
	emit := c.printForAddon
	requests := make(chan play.Request)
	go func() {
		defer gameEnded()
		if err := p.readRequests(os.Stdin, requests, emit); err != nil {
			emit("failure", err.Error())
		}
	}()
	return play.Run(ctx, instance, play.Config{Game: g, Folder: p.Folder, Server: server, Map: p.Output, Print: emit}, requests)
}

// readRequests returns at the end of the input, or at a request that cannot be used.
func (p *playCommand) readRequests(input io.Reader, requests chan<- play.Request, emit func(kind, text string)) error {
	var collected []byte
	var digest string
	unread := p.Collection
	for decoder := json.NewDecoder(input); decoder.More(); {
		var request playRequest
		decoder.UseNumber()
		if err := decoder.Decode(&request); err != nil {
			return err
		}
		if err := request.check(); err != nil {
			return err
		}
		if collection := cmp.Or(request.Collection, unread); collection != "" {
			var err error
			collected, err = sceneimport.Read(collection)
			if err != nil {
				return err
			}
			_ = os.Remove(collection) // The game cannot delete it if it is killed.
			digest = digestOf(collected)
			unread = ""
		}
		requests <- play.Request{
			Scene: digest, Mode: request.Mode, Bots: request.Bots, Teams: request.Teams,
			Design: request.Design, Reload: request.Reload, Prepare: p.refresher(collected, request.Design, emit),
		}
	}
	return nil
}

// refresher returns a function that bakes the map if it is stale. Either way that prints the bake's diagnostics.
func (p *playCommand) refresher(collected []byte, d design.Design, emit func(kind, text string)) func(context.Context) error {
	return func(ctx context.Context) error {
		meter := progress.Forward(func(text string) { emit("progress", text) })
		defer meter.Close()
		m := sceneMap{path: p.Output, folder: p.Folder, played: new(d.EngineRules()), meter: meter}
		m.onBake = func() { emit("progress", "baking "+filepath.Base(p.Output)) }
		report, err := m.refresh(ctx, collected)
		printDiagnostics(report.Diagnostics, emit)
		return err
	}
}

// printDiagnostics prints each diagnostic, up to the limit for its kind.
func printDiagnostics(diagnostics []sceneimport.Diagnostic, emit func(kind, text string)) {
	counts := map[string]int{}
	for _, diagnostic := range diagnostics {
		kind := kindOf(diagnostic)
		counts[kind]++
		switch {
		case counts[kind] <= maxListedDiagnostics:
			emit(kind, diagnostic.String())
		case counts[kind] == maxListedDiagnostics+1:
			emit(kind, "there are more; Bake Map and salient bake list them")
		}
	}
}
