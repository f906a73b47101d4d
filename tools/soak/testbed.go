package main

import (
	"context"
	"fmt"
	"io"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/salient-net/salient/tools/internal/run/child"
)

const (
	module    = "github.com/salient-net/salient/"
	anyPort   = "127.0.0.1:0"
	stopGrace = 30 * time.Second
)

// A testbed is the folder and the server of one trial.
type testbed struct {
	options
	folder string
	out    io.Writer

	server                *child.Process
	game                  netip.AddrPort
	metrics, admin, watch string
}

func (s *testbed) path(name string) string { return filepath.Join(s.folder, name) }

func (s *testbed) printf(format string, values ...any) { fmt.Fprintf(s.out, format+"\n", values...) }

// build leaves programs in the folder.
func (s *testbed) build(ctx context.Context, programs ...string) error {
	args := []string{"build", fmt.Sprint("-race=", s.Race), "-o", s.folder}
	for _, program := range programs {
		args = append(args, module+program)
	}
	if output, err := exec.CommandContext(ctx, "go", args...).CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w; run this in a checkout, after ./build.sh build\n%s", err, output)
	}
	return nil
}

// start runs a program that logs to NAME.log. It clears the user's SALIENT_ variables, which could change the
// match or join it to a lobby.
func (s *testbed) start(name string, args ...string) (*child.Process, error) {
	cmd := exec.Command(s.path(name), args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "SALIENT_") || strings.HasPrefix(v, "GORACE=") })
	return child.Start(name, cmd, s.path(name+".log"))
}

// serve starts the server, which the caller must stop unless this fails.
func (s *testbed) serve(ctx context.Context, args ...string) (err error) {
	s.server, err = s.start("salient-server", append(args, "--listen", anyPort, "--metrics", anyPort, "--admin", anyPort, "--state", s.path("state"),
		"--record", s.path("match.srep"), "--watch", anyPort, "--watch-delay", "2s", "--rotation", strings.Join(s.Maps, ","))...)
	if err != nil {
		return err
	}
	var game string
	for message, address := range map[string]*string{
		"listening": &game, `"serving metrics"`: &s.metrics, `"serving the admin API"`: &s.admin, `"spectators may watch"`: &s.watch,
	} {
		if err == nil {
			*address, err = s.server.Await(ctx, regexp.MustCompile(`msg=`+message+` .*?(127\.0\.0\.1:\d+)\s`))
		}
	}
	if err == nil {
		s.game, err = netip.ParseAddrPort(game)
	}
	if err != nil {
		s.server.Stop(stopGrace)
	}
	return err
}
