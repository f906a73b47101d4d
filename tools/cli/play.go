package cli

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/tools/internal/bake/label"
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
	emit := func(kind, text string) { fmt.Fprintln(c.stdout, kind, label.Printable(text)) }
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
			digest = fmt.Sprintf("%x", sha256.Sum256(collected))
			unread = ""
		}
		requests <- play.Request{
			Scene: digest, Mode: request.Mode, Bots: request.Bots, Teams: request.Teams,
			Design: request.Design, Reload: request.Reload, Prepare: p.refresher(collected, digest, emit),
		}
	}
	return nil
}

func (p *playCommand) refresher(collected []byte, digest string, emit func(kind, text string)) func() error {
	return func() error { return p.refresh(collected, digest, emit) }
}

// refresh bakes the map, unless the scene, the map and this program are unchanged since the last bake. Either way
// it prints that bake's diagnostics.
func (p *playCommand) refresh(collected []byte, digest string, emit func(kind, text string)) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	program, err := os.Stat(self)
	if err != nil {
		return err
	}
	stampFile := filepath.Join(p.Folder, "baked")
	stamp := func(file []byte) []byte {
		return fmt.Appendf(nil, "%s %x %d\n", digest, sha256.Sum256(file), program.ModTime().UnixNano())
	}
	// A file that cannot be read counts as stale.
	old, _ := os.ReadFile(p.Output)
	last, _ := os.ReadFile(stampFile)
	if diagnostics, fresh := bytes.CutPrefix(last, stamp(old)); fresh {
		printDiagnostics(diagnostics, emit)
		return nil
	}

	emit("progress", "baking "+filepath.Base(p.Output))
	var diagnostics []byte
	finish := completion{rules: rules.Default(), progress: func(text string) { emit("progress", text) }}
	finish.report = func(diagnostic sceneimport.Diagnostic) {
		kind := "omitted"
		if diagnostic.Warning {
			kind = "warning"
		}
		diagnostics = fmt.Appendln(diagnostics, kind, diagnostic)
	}
	l, _, err := bakeCollection(collected, 1, &finish)
	printDiagnostics(diagnostics, emit)
	if err != nil {
		return err
	}
	file := l.Encode()
	if !bytes.Equal(file, old) {
		if err := replaceFile(p.Output, file); err != nil {
			return fmt.Errorf("cannot write %s: %w", p.Output, cause(err))
		}
	}
	return os.WriteFile(stampFile, append(stamp(file), diagnostics...), 0o600)
}

// printDiagnostics prints lines that each hold a kind and a text, up to the limit for each kind.
func printDiagnostics(diagnostics []byte, emit func(kind, text string)) {
	counts := map[string]int{}
	for line := range strings.Lines(string(diagnostics)) {
		kind, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		counts[kind]++
		switch {
		case counts[kind] <= maxListedDiagnostics:
			emit(kind, text)
		case counts[kind] == maxListedDiagnostics+1:
			emit(kind, "there are more; Bake Map and salient bake list them")
		}
	}
}
