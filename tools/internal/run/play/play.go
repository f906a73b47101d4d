// Package play shares one local server among the games that run a scene. It knows nothing of
// baking, and the server only as a program.
//
// Each game runs a process that calls Run. They meet in a folder, through file locks, which the
// system releases however a process ends. Every one holds a share of "games" while its game lives.
// The game that holds "request" may write the settings that it wants. If no one holds "host", it
// takes that too and runs the server, until it can have "games" to itself. The host restarts the
// server whenever the settings change.
package play

import (
	"context"
	"errors"
	"os"
	"time"
)

const pollInterval = 50 * time.Millisecond

// A Config describes one game's part in a match.
type Config struct {
	// Folder is where the games of a match meet. The server's log goes there too.
	Folder string
	// Server is the path of salient-server, and Map that of the map which a request's Prepare leaves fresh.
	Server, Map string
	// Rules is where the rules file is, if there is one.
	Rules string
	// Say gets a "progress" or a "warning" at any time, and an "address" or a "failure" for each
	// request. Any goroutine may call it.
	Say func(kind, text string)
}

// A Request is the match that a game wants, each time that it connects.
type Request struct {
	// Scene is a word that differs between games whose levels do.
	Scene string
	// Mode is the name of one of the server's modes.
	Mode string
	Bots int
	// Prepare bakes the map. It runs only if the server must start.
	Prepare func() error
}

// Run hosts or joins the match, and answers each request. game ends when this process's own game
// does, and ctx when the process must go at once. A host returns only after every game has ended,
// or its server.
func Run(ctx, game context.Context, c Config, requests <-chan Request) error {
	if err := os.MkdirAll(c.Folder, 0o700); err != nil {
		return err
	}
	ctx, stopHosting := context.WithCancel(ctx)
	defer stopHosting()
	f := folder(c.Folder)
	p := &participant{Config: c, folder: f, games: f.lock("games")}
	// This comes after the server has stopped, so whoever gets a share next finds no host that is about to leave.
	defer p.games.Close()
	if _, err := p.games.TryRLockContext(game, pollInterval); err != nil {
		return unlessEnded(game, err)
	}
	err := unlessEnded(game, p.answerRequests(ctx, game, requests))
	if p.host == nil {
		return err
	}
	if err == nil {
		err = p.awaitLastGame(ctx)
	}
	stopHosting()
	<-p.host.done
	return err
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
