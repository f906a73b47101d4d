package play

import (
	"context"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"github.com/salient-net/salient/tools/internal/child"
)

// stopGrace is how long a server may take to say goodbye.
const stopGrace = 3 * time.Second

var listening = regexp.MustCompile(`msg=listening .*?address=(\S+)\s`)

// startServer returns once a salient-server listens on loopback.
func (c Config) startServer(ctx context.Context) (_ *child.Process, address string, _ error) {
	// A designer plays at once and for as long as they like, and leaves nothing outside the project.
	cmd := exec.Command(c.Server, "--listen", "127.0.0.1:0", "--map", c.Map, "--mode", c.Mode,
		"--match-min-players", "1", "--match-warmup-s", "0", "--match-length-s", "0",
		"--admin", "off", "--state", filepath.Join(c.Folder, "state"))
	if c.Rules != "" {
		cmd.Args = append(cmd.Args, "--rules", c.Rules)
	}
	server, err := child.Start("the local server", cmd, filepath.Join(c.Folder, "server.log"))
	if err != nil {
		return nil, "", err
	}
	if address, err = server.Await(ctx, listening); err != nil {
		server.Stop(stopGrace)
		return nil, "", err
	}
	return server, address, nil
}
