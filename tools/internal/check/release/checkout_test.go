//go:build linux && cgo

package release

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Git for Windows sets core.autocrlf. CRLF line endings would break the shell scripts, and change the bytes of the
// frozen samples.
func TestACheckoutHasTheSameBytesWhateverGitsLineEndings(t *testing.T) {
	root, err := filepath.Abs("../../../..")
	check(t, err)
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_SYSTEM", os.DevNull)
	// A repository of the test's own holds the files as they are on disk, committed or not.
	work := t.TempDir()
	origin := filepath.Join(work, "origin.git")
	run(t, work, "git", "init", "--bare", origin)
	git := func(args ...string) string {
		t.Helper()
		return run(t, root, "git", append([]string{"--git-dir", origin, "--work-tree", root, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	}
	git("add", "--all")
	git("commit", "--message", "Add every file")
	clone := filepath.Join(work, "clone")
	run(t, work, "git", "clone", "--config", "core.autocrlf=true", "--config", "core.eol=crlf", origin, clone)

	var changed []string
	for name := range strings.SplitSeq(strings.TrimRight(git("ls-files", "-z"), "\x00"), "\x00") {
		want, err := fs.ReadFile(os.DirFS(root), name)
		check(t, err)
		got, err := fs.ReadFile(os.DirFS(clone), name)
		check(t, err)
		if !bytes.Equal(got, want) {
			changed = append(changed, name)
		}
	}
	if len(changed) > 0 {
		t.Errorf("%d files differ in the clone, such as %s", len(changed), changed[0])
	}
	run(t, clone, "./build.sh", "help")
}
