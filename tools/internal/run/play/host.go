package play

import (
	"context"
	"os/exec"
	"regexp"
	"strconv"
	"time"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/tools/internal/run/child"
	"github.com/salient-net/salient/tools/internal/run/swarm"
)

// stopGrace is how long the server may take to disconnect its clients.
const stopGrace = 3 * time.Second

var listening = regexp.MustCompile(`"msg":"listening".*?"address":"(.+?)"`)

// A host runs the server and the bots, with the settings that were last asked for.
type host struct {
	Config
	folder folder
	// address stays the same over restarts, so that the other games' clients find the server again.
	address string
	// done is closed when the server has stopped for good.
	done chan struct{}
}

// startHost runs the server until ctx ends or the server exits by itself.
func startHost(ctx context.Context, c Config) (*host, error) {
	h := &host{Config: c, folder: folder(c.Folder), address: "127.0.0.1:0", done: make(chan struct{})}
	if err := h.folder.write(statusFile, status{}); err != nil {
		return nil, err
	}
	// Other games take the lock for an instant, to see whether it is held.
	lock := h.folder.lock("host")
	if _, err := lock.TryLockContext(ctx, time.Millisecond); err != nil {
		return nil, err
	}
	go func() {
		defer close(h.done)
		defer lock.Close()
		if err := unlessEnded(ctx, h.run(ctx)); err != nil {
			_ = h.folder.write(statusFile, status{Failure: err.Error()}) // If this fails, the games report only that the server has ended.
		}
	}()
	return h, nil
}

func (h *host) run(ctx context.Context) error {
	for ctx.Err() == nil {
		var wanted settings
		if !h.folder.read(wantedFile, &wanted) {
			pause(ctx)
			continue
		}
		if err := h.runMatch(ctx, wanted); err != nil {
			return err
		}
	}
	return nil
}

// runMatch returns nil when other settings are wanted, or ctx has ended.
func (h *host) runMatch(ctx context.Context, s settings) error {
	server, err := h.startServer(ctx, s)
	if err != nil {
		return err
	}
	defer server.Stop(stopGrace)
	if err := h.folder.write(statusFile, status{Settings: s, Address: h.address}); err != nil {
		return err
	}
	stopBots := h.startBots(ctx, s.Bots, s.Skill)
	defer stopBots()
	for pause(ctx) {
		if err := server.Ended(); err != nil {
			return err
		}
		var wanted settings
		if h.folder.read(wantedFile, &wanted) && wanted != s {
			return h.folder.write(statusFile, status{})
		}
	}
	return nil
}

// startServer returns once a salient-server listens on loopback.
func (h *host) startServer(ctx context.Context, s settings) (*child.Process, error) {
	// The server keeps all its files inside the project.
	cmd := exec.Command(h.Server, "--listen", h.address, "--map", h.Map, "--game", h.folder.path(gameFolder),
		"--reload", "--verbose", "--log-format", "json", "--admin", "off", "--state", h.folder.path("state"))
	// A designer who tries friendly fire, or turns to the editor, is not to be kicked from their own match.
	cmd.Args = append(cmd.Args, "--moderation-team-kill-memory", "0s", "--moderation-idle-kick", "0s")
	if s.Mode != "" {
		cmd.Args = append(cmd.Args, "--mode", s.Mode)
	}
	if s.Teams > 2 {
		cmd.Args = append(cmd.Args, "--match-teams", strconv.Itoa(s.Teams))
	}
	server, err := child.Start("the local server", cmd, h.folder.path(logFile))
	if err != nil {
		return nil, err
	}
	h.address, err = server.Await(ctx, listening)
	if err != nil {
		server.Stop(stopGrace)
		return nil, err
	}
	return server, nil
}

// startBots starts the bots, and returns a function that stops them and waits until they have left.
func (h *host) startBots(ctx context.Context, count int, skill bot.Skill) (stop func()) {
	if count == 0 {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	gone := make(chan struct{})
	go func() {
		defer close(gone)
		_, err := swarm.Run(ctx, swarm.Config{
			Game: h.Game, Server: h.address, Count: count, Skill: skill, Duration: swarm.MaxDuration, Seed: 1,
			Progress: func(line string) { h.Print("progress", line) },
		})
		if err != nil && ctx.Err() == nil {
			h.Print("warning", "the bots have left: "+err.Error())
		}
	}()
	return func() {
		cancel()
		<-gone
	}
}
