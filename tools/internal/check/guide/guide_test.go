//go:build cgo && unix

package guide

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
)

const root = "../../../.."

// tools is a folder inside the checkout for the salient command, which finds the source from where it lies.
var tools string

func TestMain(m *testing.M) {
	deps, err := filepath.Abs(root + "/.deps")
	if err == nil {
		tools, err = os.MkdirTemp(deps, "guide-")
	}
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(tools)
	m.Run()
}

var buildSalient = sync.OnceValues(func() ([]byte, error) {
	// Go's test cache watches only the files that the test itself opens.
	for _, folder := range []string{"core", "gdext", "godot_project/addons", "server", "tools"} {
		_ = filepath.WalkDir(filepath.Join(root, folder), func(path string, _ fs.DirEntry, _ error) error {
			_, _ = os.Stat(path)
			return nil
		})
	}
	return exec.Command("go", "build", "-C", root, "-ldflags=-s", "-o", tools, "./tools/cmd/salient").CombinedOutput()
})

// shell runs a command line in a folder, with the checkout's salient on the PATH, and returns all that it printed.
func shell(t *testing.T, folder, line string) (string, error) {
	t.Helper()
	if out, err := buildSalient(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	cmd := exec.CommandContext(t.Context(), "bash", "-ec", line)
	cmd.Dir = folder
	cmd.Env = append(cmd.Environ(), "PATH="+tools+":"+os.Getenv("PATH"))
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// run is shell for a line that must succeed.
func run(t *testing.T, folder, line string) string {
	t.Helper()
	out, err := shell(t, folder, line)
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, out)
	}
	return out
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// blocks returns a page's blocks of code in one language.
func blocks(page, language string) (found []string) {
	for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1) {
		found = append(found, block[1])
	}
	return found
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("there is no %q in:\n%s", part, text)
		}
	}
}
