package gdext

import (
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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

// builtDir is a copy of the demo that is built and imported as build.sh does it, shared by all the tests.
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
	// Go's test cache watches the files that a test looks at, but not those that its commands do.
	for _, input := range []string{scriptsDir + "/build-addon", scriptsDir + "/import-project", scriptsDir + "/check-gdscript", "salient.gdextension"} {
		if _, err := os.Stat(input); err != nil {
			return err
		}
	}
	const steps = `tar -C "$1" --exclude=.godot --exclude=bin -c . | tar -C "$3" -x &&
		"$2/build-addon" "$3" && GODOT=$("$2/find-godot" --installed) "$2/import-project" "$3"`
	if output, err := exec.Command("sh", "-c", steps, "sh", demoDir, scriptsDir, builtDir).CombinedOutput(); err != nil {
		return fmt.Errorf("building the demo: %w\n%s", err, output)
	}
	return nil
})

// addAddon gives a project the built addon and what the import left in .godot, but for the names in skip.
func addAddon(t testing.TB, project *godottest.Project, skip ...string) *godottest.Project {
	t.Helper()
	if err := buildAddon(); err != nil {
		t.Fatal(err)
	}
	project.Copy(demoDir+"/addons", "addons", "bin")
	project.Copy(builtDir+"/addons/salient/bin", "addons/salient/bin")
	if !slices.Contains(skip, ".godot") {
		project.Copy(builtDir+"/.godot", ".godot", append(skip, "editor")...)
	}
	return project
}

func libraryPath(t testing.TB, project *godottest.Project) string {
	t.Helper()
	libraries, _ := filepath.Glob(project.Dir + "/addons/salient/bin/libsalient.*")
	if len(libraries) != 1 {
		t.Fatalf("the addon has the libraries %v", libraries)
	}
	return libraries[0]
}

// cloneDemo returns godot_project as a fresh clone has it.
func cloneDemo(t testing.TB) *godottest.Project {
	t.Helper()
	project := godottest.NewProject(t)
	project.Copy(demoDir, ".", ".godot", "bin")
	return project
}

func emptyProject(t testing.TB) *godottest.Project {
	t.Helper()
	return addAddon(t, godottest.NewProject(t))
}

// play runs a script of testdata for at most a minute, against the socket at target.
func play(t testing.TB, project *godottest.Project, script string, target netip.AddrPort, userArgs ...string) *godottest.Run {
	t.Helper()
	t.Setenv("SALIENT_TEST_PORT", strconv.Itoa(int(target.Port())))
	project.Copy("testdata", "test")
	args := []string{"--verbose", "--max-fps", "60", "--script", "test/" + script, "--"}
	return project.Start(60*60, append(args, userArgs...)...)
}

func serve(t testing.TB, config server.Config) *server.Server {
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
func listenSilently(t testing.TB) *net.UDPConn {
	t.Helper()
	socket, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { socket.Close() })
	return socket
}

func addrOf(socket *net.UDPConn) netip.AddrPort { return socket.LocalAddr().(*net.UDPAddr).AddrPort() }

// duelMap returns the file of a floor on which the teams spawn 10 m apart and face each other. A
// jeep, a lift and two fences stand to one side.
func duelMap(t testing.TB) string {
	t.Helper()
	block := func(x float32) level.Block { return level.Block{Center: geom.V(x, 1, -12), Half: geom.V(1, 1, 0.25)} }
	return mapFile(t, level.Source{
		Name:   "duel",
		Spawns: []level.Spawn{{Feet: geom.V(-5, 0.05, 0), Yaw: 3 * geom.QuarterTurn, Team: 1}, {Feet: geom.V(5, 0.05, 0), Yaw: geom.QuarterTurn, Team: 2}},
		Fixtures: level.Fixtures{
			Vehicles:      []level.VehicleSpawn{{Vehicle: "jeep", Ground: geom.V(0, 0, 12)}},
			Movers:        []level.Mover{{Name: "lift", Block: block(0), Travel: geom.V(0, 3, 0), Seconds: 1, PauseS: 0.1}},
			Destructibles: []level.Destructible{{Name: "fence", Block: block(-5), Health: 1}, {Name: "gate", Block: block(5), Health: 1}},
		},
	})
}

// mapFile bakes a source on a wide floor.
func mapFile(t testing.TB, source level.Source) string {
	t.Helper()
	source.Faces = append(source.Faces, level.Face{Triangle: geom.Triangle{A: geom.V(-400, 0, -400), B: geom.V(400, 0, -400), C: geom.V(0, 0, 400)}})
	baked, err := level.Bake(source)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), source.Name+".smap")
	if err := os.WriteFile(path, baked.Encode(), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}
