package main

import (
	"bufio"
	"bytes"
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

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/tools/internal/bake/label"
	"github.com/salient-net/salient/tools/internal/bake/sceneimport"
	"github.com/salient-net/salient/tools/internal/run/child"
	"github.com/salient-net/salient/tools/internal/run/play"
)

// playCommand is what the addon runs for Play. It takes the end of its standard input as the end of
// the game, and prints lines of a kind and a text: progress, warning, omitted, address or failure.
type playCommand struct {
	Collection string `arg:"" help:"What the addon collected of the running scene. It is deleted."`
	Output     string `short:"o" required:"" placeholder:"OUT.smap" help:"The scene's map."`
	Folder     string `required:"" help:"Where the games of one match meet."`
	Bots       int    `placeholder:"N" help:"How many bots join."`
	Mode       string `default:"deathmatch" help:"The server's mode."`
}

// A playRequest is what a game asks for. The flags make the first, and each line of the standard
// input is another, as JSON.
type playRequest struct {
	// Collection is "" if the level is as in the request before.
	Collection, Mode string
	Bots             int
}

// maxListedNotes is how many warnings Play shows, and how many nodes that are left out.
const maxListedNotes = 100

func (r playRequest) check() error {
	if r.Bots < 0 || r.Bots >= sim.DefaultPlayers {
		return fmt.Errorf("there are %d bots, and there may be from 0 to %d", r.Bots, sim.DefaultPlayers-1)
	}
	if r.Collection != "" && filepath.Ext(r.Collection) != sceneimport.Extension {
		return fmt.Errorf("%s is not a %s file", r.Collection, sceneimport.Extension)
	}
	return nil
}

func (p *playCommand) firstRequest() playRequest {
	return playRequest{Collection: p.Collection, Mode: p.Mode, Bots: p.Bots}
}

// Validate is called by the parser.
func (p *playCommand) Validate() error { return p.firstRequest().check() }

func (p *playCommand) Run(c console) error {
	// A host outlives its own game, and with it the reader of its output.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	game, gameEnded := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGHUP)
	defer gameEnded()
	server, err := child.Beside("salient-server")
	if err != nil {
		return err
	}
	say := func(kind, text string) { fmt.Fprintln(c.stdout, kind, label.Printable(text)) }
	requests := make(chan play.Request)
	go func() {
		defer gameEnded()
		if err := p.readRequests(os.Stdin, requests, say); err != nil {
			say("failure", err.Error())
		}
	}()
	rules := strings.TrimSuffix(p.Output, filepath.Ext(p.Output)) + ".rules.toml"
	return play.Run(ctx, game, play.Config{Folder: p.Folder, Server: server, Map: p.Output, Rules: rules, Say: say}, requests)
}

// readRequests returns at the end of the input, or at a request that cannot be used.
func (p *playCommand) readRequests(input io.Reader, requests chan<- play.Request, say func(kind, text string)) error {
	var collected []byte
	var digest string
	request := p.firstRequest()
	lines := bufio.NewScanner(input)
	for {
		if request.Collection != "" {
			var err error
			collected, err = sceneimport.Read(request.Collection)
			if err != nil {
				return err
			}
			_ = os.Remove(request.Collection) // A game that is killed could not. One that quits tries too.
			digest = fmt.Sprintf("%x", sha256.Sum256(collected))
		}
		requests <- play.Request{Scene: digest, Mode: request.Mode, Bots: request.Bots, Prepare: p.refresher(collected, digest, say)}
		if !lines.Scan() {
			return lines.Err()
		}
		request = playRequest{}
		if err := json.Unmarshal(lines.Bytes(), &request); err != nil {
			return err
		}
		if err := request.check(); err != nil {
			return err
		}
	}
}

func (p *playCommand) refresher(collected []byte, digest string, say func(kind, text string)) func() error {
	return func() error { return p.refresh(collected, digest, say) }
}

// refresh bakes unless the scene, the map and this program are as they were after the last bake.
// Either way it says what that bake noted.
func (p *playCommand) refresh(collected []byte, digest string, say func(kind, text string)) error {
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
	if notes, fresh := bytes.CutPrefix(last, stamp(old)); fresh {
		sayNotes(notes, say)
		return nil
	}

	say("progress", "baking "+filepath.Base(p.Output))
	var notes []byte
	l, _, err := bakeCollection(collected, 1, func(note sceneimport.Note) {
		kind := "omitted"
		if note.Warning {
			kind = "warning"
		}
		notes = fmt.Appendln(notes, kind, note)
	})
	sayNotes(notes, say)
	if err != nil {
		return err
	}
	file := l.Encode()
	if !bytes.Equal(file, old) {
		if err := replaceFile(p.Output, file); err != nil {
			return fmt.Errorf("cannot write %s: %w", p.Output, cause(err))
		}
	}
	return os.WriteFile(stampFile, append(stamp(file), notes...), 0o600)
}

// sayNotes takes lines of a kind and a text.
func sayNotes(notes []byte, say func(kind, text string)) {
	counts := map[string]int{}
	for line := range strings.Lines(string(notes)) {
		kind, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		counts[kind]++
		switch {
		case counts[kind] <= maxListedNotes:
			say(kind, text)
		case counts[kind] == maxListedNotes+1:
			say(kind, "there are more; Bake Map and salient bake list them")
		}
	}
}
