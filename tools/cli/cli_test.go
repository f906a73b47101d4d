package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/tools/internal/bake/progress/progresstest"
)

func salient(args ...string) (status int, stdout, stderr string) { return salientFor(nil, args...) }

func salientFor(g *game.Game, args ...string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = run(g, args, console{&out, &errs})
	return status, out.String(), progresstest.Without(errs.String())
}

// wantRefusal checks for one line on stderr, nothing else, and a failing status.
func wantRefusal(t *testing.T, cause string, args ...string) {
	t.Helper()
	status, stdout, stderr := salient(args...)
	if status == 0 || stdout != "" || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, cause) {
		t.Errorf("%q: status %d, stdout %q, stderr %q; want one line with %q", args, status, stdout, stderr, cause)
	}
}

// inFolderWith moves the test into a new folder that holds the files.
func inFolderWith(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestBadCommandLines(t *testing.T) {
	wantRefusal(t, "bake")
	wantRefusal(t, "cook", "cook")
	wantRefusal(t, "physics", "bench")
	wantRefusal(t, "--fast", "bake", "a.obj", "-o", "a.smap", "--fast")
	wantRefusal(t, "--output", "bake", "a.obj")
	wantRefusal(t, `two\nlines.obj`, "bake", "two\nlines.obj", "-o", "a.smap")
}

func TestHelp(t *testing.T) {
	for _, args := range [][]string{{"--help"}, {"bake", "-h"}, {"bench", "physics", "--help"}} {
		if status, stdout, stderr := salient(args...); status != 0 || !strings.HasPrefix(stdout, "Usage: salient") || stderr != "" {
			t.Errorf("%q: status %d, stdout %q, stderr %q", args, status, stdout, stderr)
		}
	}
}
