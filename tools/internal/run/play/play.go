// Package play shares one local server among the game instances that run a scene. It knows nothing of baking, and
// runs the server as a child process.
//
// Each game runs a process that calls Run. The processes coordinate through file locks in one folder, which the
// system releases however a process ends:
//
//   - "games" is held shared by each process while its game runs.
//   - "request" is held while a process writes the settings that it wants.
//   - "host" is held by the process that runs the server. Whoever finds it free takes it.
//
// The host restarts the server whenever the settings change, and stops it once no game holds "games". Each process
// keeps the server's game folder up to date with the project, and the server reloads from it.
package play

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/tools/internal/design"
)

const pollInterval = 50 * time.Millisecond

// A Config describes one game's part in a match.
type Config struct {
	// Game is the one that Server was built with, for the bots.
	Game *game.Game
	// Folder holds the locks and files through which the game instances coordinate. The server's log goes there too.
	Folder string
	// Server is the path of salient-server. Map is the path of the map that a request's Prepare bakes.
	Server, Map string
	// Print reports a "progress", a "warning", a "report" in JSON or the server's "script_ms" at any time, and an
	// "address" or a "failure" for each request. Any goroutine may call it.
	Print func(kind, text string)
}

// A Request is the match that a game wants, each time that it connects.
type Request struct {
	// Scene is a digest of the level.
	Scene string
	// Mode is the name of one of the server's modes, or "" for that of the design.
	Mode string
	// With Teams at two or less, the mode has its own number.
	Bots, Teams int
	Design      design.Design
	// Reload asks only to give the running server this design. It gets no answer.
	Reload bool
	// Prepare bakes the map, and gives up if the game ends. It runs only if the server must start.
	Prepare func(context.Context) error
}

// skill returns that of the design's bots, which is normal unless it names another.
func (r *Request) skill() bot.Skill {
	name, _ := r.Design.Settings["bot_skill"].(string)
	skill, _ := bot.ParseSkill(name)
	return skill
}

// Run hosts or joins the match, and answers each request. game ends when this process's own game does, and ctx
// when the process must exit at once. A host returns only after all games, or its server, have ended.
func Run(ctx, instance context.Context, c Config, requests <-chan Request) error {
	if err := os.MkdirAll(c.Folder, 0o700); err != nil {
		return err
	}
	ctx, stopHosting := context.WithCancel(ctx)
	defer stopHosting()
	f := folder(c.Folder)
	p := &participant{Config: c, folder: f, games: f.lock("games"), stage: stage{Config: c, folder: f}}
	// This runs after the server has stopped, so that the next game to take the lock does not find a host that is
	// about to exit.
	defer p.games.Close()
	if _, err := p.games.TryRLockContext(instance, pollInterval); err != nil {
		return unlessEnded(instance, err)
	}
	err := unlessEnded(instance, p.answerRequests(ctx, instance, requests))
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

func unlessEnded(instance context.Context, err error) error {
	if errors.Is(err, instance.Err()) {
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
