package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/tools/internal/child"
	"github.com/salient-net/salient/tools/internal/collection"
	"github.com/salient-net/salient/tools/internal/label"
	"github.com/salient-net/salient/tools/internal/play"
)

// playCommand is what the addon runs for Play. It takes the end of its standard input as the end of
// the game, and prints lines of a kind and a text: progress, warning or address.
type playCommand struct {
	Collection string `arg:"" help:"What the addon collected of the running scene. It is deleted."`
	Output     string `short:"o" required:"" placeholder:"OUT.smap" help:"The scene's map."`
	Folder     string `required:"" help:"Where the games of one match meet."`
	Bots       int    `placeholder:"N" help:"How many bots join."`
	Mode       string `default:"deathmatch" help:"The server's mode."`
}

// Validate is called by the parser.
func (p *playCommand) Validate() error {
	if p.Bots < 0 || p.Bots >= sim.DefaultPlayers {
		return fmt.Errorf("there are %d bots, and there may be from 0 to %d", p.Bots, sim.DefaultPlayers-1)
	}
	if filepath.Ext(p.Collection) != collection.Extension {
		return fmt.Errorf("%s is not a %s file", p.Collection, collection.Extension)
	}
	return nil
}

func (p *playCommand) Run(c console) error {
	// A host outlives its own game, and with it the reader of its output.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	game, gameEnded := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGHUP)
	defer gameEnded()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // An error ends the game too.
		gameEnded()
	}()

	collected, err := collection.Read(p.Collection)
	if err != nil {
		return err
	}
	_ = os.Remove(p.Collection) // A game that is killed could not. One that quits tries too.
	self, err := os.Executable()
	if err != nil {
		return err
	}
	server, err := child.Beside("salient-server")
	if err != nil {
		return err
	}
	rules := strings.TrimSuffix(p.Output, filepath.Ext(p.Output)) + ".rules.toml"
	if _, err := os.Stat(rules); err != nil {
		rules = ""
	}
	digest := fmt.Sprintf("%x", sha256.Sum256(collected))
	say := func(kind, text string) { fmt.Fprintln(c.stdout, kind, label.Printable(text)) }
	return play.Run(ctx, game, play.Config{
		Folder: p.Folder, Server: server, Map: p.Output, Rules: rules, Scene: digest, Bots: p.Bots, Mode: p.Mode, Say: say,
		Prepare: func() error { return p.refresh(collected, digest, self, say) },
	})
}

// refresh bakes unless the scene, the map and this program are as they were after the last bake.
func (p *playCommand) refresh(collected []byte, digest, self string, say func(kind, text string)) error {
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
	if warnings, fresh := bytes.CutPrefix(last, stamp(old)); fresh {
		for line := range bytes.Lines(warnings) {
			say("warning", string(bytes.TrimSpace(line)))
		}
		return nil
	}

	say("progress", "baking "+filepath.Base(p.Output))
	var warnings []byte
	l, _, err := bakeCollection(collected, 1, func(note collection.Note) {
		if note.Warning {
			say("warning", note.String())
			warnings = fmt.Appendln(warnings, note)
		}
	})
	if err != nil {
		return err
	}
	file := l.Encode()
	if !bytes.Equal(file, old) {
		if err := replaceFile(p.Output, file); err != nil {
			return fmt.Errorf("cannot write %s: %w", p.Output, cause(err))
		}
	}
	return os.WriteFile(stampFile, append(stamp(file), warnings...), 0o600)
}
