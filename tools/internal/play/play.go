// Package play shares one local server among the games that run a scene. It knows nothing of
// baking, and the server only as a program.
//
// Each game runs a process that calls Run. They meet through two file locks, which the system
// releases however a process ends. Every one holds a share of "games" while its game lives. The one
// that gets "host" runs the server, until it can have "games" to itself.
package play

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/salient-net/salient/tools/internal/swarm"
)

const pollInterval = 50 * time.Millisecond

// A Config describes one game's part in a match.
type Config struct {
	// Folder is where the games of a match meet. The server's log goes there too.
	Folder string
	// Server is the path of salient-server, and Map that of the map which Prepare leaves fresh.
	Server, Map string
	// Mode is the name of one of the server's modes.
	Mode string
	// Rules is the path of a rules file, or "".
	Rules string
	// Scene is a word that differs between games whose levels do.
	Scene string
	// Prepare runs only in the host.
	Prepare func() error
	Bots    int
	// Say gets a "progress" or a "warning", and the "address" once. Any goroutine may call it.
	Say func(kind, text string)
}

// Run hosts or joins the match. game ends when this process's own game does, and ctx when the
// process must go at once. A host returns only after every game has ended, or its server.
func Run(ctx, game context.Context, c Config) error {
	if err := os.MkdirAll(c.Folder, 0o700); err != nil {
		return err
	}
	games, host := flock.New(filepath.Join(c.Folder, "games.lock")), flock.New(filepath.Join(c.Folder, "host.lock"))
	// host goes first, so that whoever gets a share next finds no host that is about to leave.
	defer games.Close()
	defer host.Close()
	if _, err := games.TryRLockContext(game, pollInterval); err != nil {
		return unlessEnded(game, err)
	}
	for waited := false; ; waited = true {
		switch hosting, err := host.TryLock(); {
		case err != nil:
			return err
		case hosting:
			return c.host(ctx, game, games)
		case !waited:
			c.Say("progress", "joining the match of another game instance")
		}
		if address, scene := c.address(); address != "" {
			if scene != c.Scene {
				c.Say("warning", "the running match was baked from a different level; stop every instance of the game to bake this one")
			}
			c.Say("address", address)
			return c.watch(game)
		}
		if !pause(game) {
			return nil
		}
	}
}

func unlessEnded(game context.Context, err error) error {
	if errors.Is(err, game.Err()) {
		return nil
	}
	return err
}

func pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pollInterval):
		return true
	}
}

func (c Config) addressFile() string { return filepath.Join(c.Folder, "address") }

// serving is locked while the address is good, as a host that is killed leaves the file behind.
func (c Config) serving() *flock.Flock { return flock.New(filepath.Join(c.Folder, "serving.lock")) }

// address returns that of the running server, or "", and its host's Scene.
func (c Config) address() (address, scene string) {
	serving := c.serving()
	defer serving.Close()
	if free, err := serving.TryRLock(); free || err != nil {
		return "", ""
	}
	content, _ := os.ReadFile(c.addressFile()) // the next poll tries again
	address, scene, _ = strings.Cut(string(content), " ")
	return address, scene
}

func (c Config) watch(game context.Context) error {
	for pause(game) {
		if address, _ := c.address(); address == "" {
			return errors.New("the local server has ended")
		}
	}
	return nil
}

func (c Config) host(ctx, game context.Context, games *flock.Flock) error {
	if err := c.Prepare(); err != nil {
		return err
	}
	c.Say("progress", "starting the server")
	s, address, err := c.startServer(ctx)
	if err != nil {
		return unlessEnded(ctx, err)
	}
	defer s.Stop(stopGrace)
	if err := os.WriteFile(c.addressFile(), []byte(address+" "+c.Scene), 0o600); err != nil {
		return err
	}
	serving := c.serving()
	defer serving.Close()
	if _, err := serving.TryLockContext(ctx, time.Millisecond); err != nil {
		return unlessEnded(ctx, err)
	}
	c.Say("address", address)

	match, end := context.WithCancel(ctx)
	botsGone := make(chan struct{})
	defer func() { end(); <-botsGone }()
	go func() { defer close(botsGone); c.runBots(match, address) }()

	for pause(ctx) {
		if err := s.Ended(); err != nil {
			return err
		}
		if game.Err() == nil {
			continue
		}
		if games.RLocked() {
			if err := games.Unlock(); err != nil {
				return err
			}
		}
		if last, err := games.TryLock(); last || err != nil {
			return err
		}
	}
	return nil
}

func (c Config) runBots(match context.Context, address string) {
	if c.Bots == 0 {
		return
	}
	_, err := swarm.Run(match, swarm.Config{
		Server: address, Count: c.Bots, Duration: swarm.MaxDuration, Seed: 1, Progress: func(line string) { c.Say("progress", line) },
	})
	if err != nil && match.Err() == nil {
		c.Say("warning", "the bots have left: "+err.Error())
	}
}
