package layout

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/salient-net/salient/"

const match = "server/internal/match"

// matchParts are the session and the packages that only it may import.
var matchParts = []string{
	"./" + match + "/session", "./" + match + "/admission", "./" + match + "/referee", "./" + match + "/replication",
	"./" + match + "/messaging", "./" + match + "/moderation", "./" + match + "/downloads", "./" + match + "/bots", "./" + match + "/voice",
}

// imports maps each package's folder to what its source imports, tests aside and on any platform.
// The project's own packages are named by folder.
func imports(t *testing.T) map[string][]string {
	t.Helper()
	root := os.DirFS("../../../..")
	graph := map[string][]string{}
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name()[0] == '.' || entry.Name() == "testdata"):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			graph[path.Dir(name)] = append(graph[path.Dir(name)], strings.Replace(imported, module, "./", 1))
		}
		return nil
	})
	if err != nil || len(graph["core/sim"]) == 0 {
		t.Fatalf("read %d packages: %v", len(graph), err)
	}
	return graph
}

func under(name string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return name == folder || strings.HasPrefix(name, folder+"/") })
}

// reach returns a package and those of the project that it depends on.
func reach(graph map[string][]string, from string) []string {
	found := []string{from}
	for i := 0; i < len(found); i++ {
		for _, imported := range graph[found[i]] {
			if own, ok := strings.CutPrefix(imported, "./"); ok && !slices.Contains(found, own) {
				found = append(found, own)
			}
		}
	}
	return found
}

func violations(graph map[string][]string) (found []string) {
	forbid := func(pkg, why string, bad func(imported string) bool) {
		for _, imported := range graph[pkg] {
			if bad(imported) {
				found = append(found, fmt.Sprintf("%s imports %s: %s", pkg, imported, why))
			}
		}
	}
	for pkg := range graph {
		top, _, _ := strings.Cut(pkg, "/")
		forbid(pkg, "imports point from gdext, server and tools to core, and from core to schema", func(i string) bool {
			// The command embeds the addon's bake scripts, and the server its script library.
			if (top == "tools" || pkg == "core/game/library") && i == "./godot_project/addons" {
				return false
			}
			return strings.HasPrefix(i, "./") && !under(i, "./"+top, "./schema") && (top == "schema" || !under(i, "./core"))
		})
		forbid(pkg, "the session wires the parts of a match, which know only the values that they share", func(i string) bool {
			return under(pkg, match) && !under(pkg, match+"/session", match+"/matchtest") && under(i, matchParts...)
		})
		forbid(pkg, "a fixture is for tests", func(i string) bool { return i == "./"+match+"/matchtest" || i == "./server/internal/voice/voicetest" })
		forbid(pkg, "only the two bindings use cgo", func(i string) bool {
			return i == "C" && !under(pkg, "core/transport/enet", "gdext")
		})
		forbid(pkg, "only the codecs of messages, maps and recordings read raw buffers", func(i string) bool {
			return under(i, "github.com/google/flatbuffers") && !under(pkg, "schema", "core/netcode/wire", "core/netcode/voicewire", "core/level",
				"core/recording/replay", "core/recording/internal/columns")
		})
	}
	for _, pkg := range reach(graph, "core/sim") {
		forbid(pkg, "the simulation knows no network, file, or chance but its own", func(i string) bool {
			return under(i, "net", "os", "syscall", "math/rand", "crypto/rand", "log", "./core/transport", "./core/netcode/wire", "./core/netcode/snapshot")
		})
	}
	for _, pkg := range reach(graph, "server/cmd/salient-server") {
		forbid(pkg, "the game server links no database", func(i string) bool {
			return under(i, "database/sql", "modernc.org", "github.com/jackc", "github.com/pressly")
		})
	}
	for _, pkg := range reach(graph, "tools/cmd/salient") {
		forbid(pkg, "the command is shipped, and needs no plots", func(i string) bool { return under(i, "gonum.org") })
	}
	for _, session := range []string{"core/client", "server/internal/match/session"} {
		for _, pkg := range reach(graph, session) {
			forbid(pkg, "a session does no I/O", func(i string) bool {
				return i == "net" || under(i, "os", "syscall", "net/http") || strings.HasPrefix(i, "./core/transport/")
			})
		}
	}
	return found
}

func TestImportsPointOneWay(t *testing.T) {
	for _, violation := range violations(imports(t)) {
		t.Error(violation)
	}
}

func TestAWrongImportIsCaught(t *testing.T) {
	for _, wrong := range [][2]string{
		{"core/level", "./server"}, {"schema", "./core/geom"}, {"gdext", "./server"}, {"server", "./tools/internal/bake/obj"},
		{"core/geom", "math/rand/v2"}, {"core/sim", "./core/transport"}, {"core/internal/physics/bvh", "os"},
		{"core/netcode/wire", "net"}, {"core/client", "./core/transport/udp"}, {"server", "C"},
		{"server", "github.com/google/flatbuffers/go"}, {"server/internal/fleet/lobbyclient", "modernc.org/sqlite"},
		{"tools/internal/bench/physbench", "gonum.org/v1/plot"},
		{match + "/admission", "./" + match + "/session"}, {match + "/referee", "./" + match + "/replication"},
		{match + "/roster", "./" + match + "/messaging"}, {match + "/session", "./" + match + "/matchtest"},
	} {
		graph := imports(t)
		graph[wrong[0]] = append(graph[wrong[0]], wrong[1])
		prefix := wrong[0] + " imports " + wrong[1] + ":"
		if !slices.ContainsFunc(violations(graph), func(v string) bool { return strings.HasPrefix(v, prefix) }) {
			t.Errorf("%s may import %s", wrong[0], wrong[1])
		}
	}
}
