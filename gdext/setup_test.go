package main

import (
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/gdext/internal/godottest"
	"github.com/salient-net/salient/server"
)

const (
	demoDir    = "../godot_project"
	scriptsDir = "../tools/scripts"
)

// builtDir is an empty project that build-addon has built into, shared by all the tests.
var builtDir string

func TestMain(m *testing.M) {
	var err error
	if builtDir, err = os.MkdirTemp("", "salient-addon"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(builtDir)
	m.Run()
}

var buildAddon = sync.OnceValue(func() error {
	if err := os.WriteFile(filepath.Join(builtDir, "project.godot"), []byte("config_version=5\n"), 0o644); err != nil {
		return err
	}
	// Go's test cache watches the files that a test looks at, but not those that its commands do.
	for _, input := range []string{scriptsDir + "/build-addon", scriptsDir + "/check-gdscript", "salient.gdextension"} {
		if _, err := os.Stat(input); err != nil {
			return err
		}
	}
	if output, err := exec.Command(scriptsDir+"/build-addon", builtDir).CombinedOutput(); err != nil {
		return fmt.Errorf("build-addon: %w\n%s", err, output)
	}
	return nil
})

// addAddon leaves a project as build-addon would, but for the names in skip.
func addAddon(t *testing.T, project *godottest.Project, skip ...string) *godottest.Project {
	t.Helper()
	if err := buildAddon(); err != nil {
		t.Fatal(err)
	}
	project.Copy(builtDir, ".", append(skip, "project.godot")...)
	return project
}

// cloneDemo returns godot_project as a fresh clone has it.
func cloneDemo(t *testing.T) *godottest.Project {
	t.Helper()
	project := godottest.NewProject(t)
	project.Copy(demoDir, ".", ".godot", "bin")
	return project
}

func emptyProject(t *testing.T) *godottest.Project {
	t.Helper()
	return addAddon(t, godottest.NewProject(t))
}

// play runs a script of testdata for at most a minute, against the socket at target.
func play(t *testing.T, project *godottest.Project, script string, target netip.AddrPort, userArgs ...string) *godottest.Run {
	t.Helper()
	t.Setenv("SALIENT_TEST_PORT", strconv.Itoa(int(target.Port())))
	project.Copy("testdata", "test")
	args := []string{"--verbose", "--max-fps", "60", "--script", "test/" + script, "--"}
	return project.Start(60*60, append(args, userArgs...)...)
}

func serve(t *testing.T, config server.Config) *server.Server {
	t.Helper()
	config.Listen = "127.0.0.1:0"
	s, err := server.Start(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

// listenSilently holds a loopback port on which nobody answers.
func listenSilently(t *testing.T) *net.UDPConn {
	t.Helper()
	socket, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { socket.Close() })
	return socket
}

func addrOf(socket *net.UDPConn) netip.AddrPort { return socket.LocalAddr().(*net.UDPAddr).AddrPort() }

// duelMap returns the file of a bare floor on which the teams spawn 10 m apart.
func duelMap(t *testing.T) string {
	t.Helper()
	floor, err := level.Bake(level.Source{
		Name:   "duel",
		Faces:  []level.Face{{Triangle: geom.Triangle{A: geom.V(-200, 0, -200), B: geom.V(200, 0, -200), C: geom.V(0, 0, 200)}}},
		Spawns: []level.Spawn{{Feet: geom.V(-5, 0.05, 0), Team: 1}, {Feet: geom.V(5, 0.05, 0), Team: 2}},
	})
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "duel.smap")
	if err := os.WriteFile(path, floor.Encode(), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}
