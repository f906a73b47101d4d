//go:build cgo && unix

package guide

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// commitCheckout returns the URL of a repository whose one commit has the checkout's files as they are now. With the
// same files it is the same commit, so Go's build cache serves a second run.
func commitCheckout(t *testing.T) string {
	t.Helper()
	repository := t.TempDir()
	run(t, root, `export GIT_DIR='`+repository+`' GIT_AUTHOR_DATE=2026-01-01T00:00:00Z GIT_COMMITTER_DATE=2026-01-01T00:00:00Z
		git init -q --bare
		git --work-tree=. add go.mod go.sum LICENSE core gdext godot_project schema server tools
		git --work-tree=. -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -q --no-verify -m test`)
	return "file://" + repository
}

func TestAModuleGetsSalientFromAGitURLThroughGosReadOnlyCache(t *testing.T) {
	parent := t.TempDir()
	module := filepath.Join(parent, "ゲーム 2")
	run(t, parent, "salient new 'ゲーム 2' --go --source "+commitCheckout(t))
	cached := strings.TrimSpace(run(t, module, "GOWORK=off go list -m -f '{{.Dir}}' github.com/salient-net/salient"))
	copied := regexp.MustCompile(`=> "?([^"\n]+)`).FindStringSubmatch(read(t, module+"/go.work"))[1]
	if !strings.HasPrefix(cached, strings.TrimSpace(run(t, module, "go env GOMODCACHE"))+"/github.com/salient-net/salient@") {
		t.Fatalf("Salient is in %s", cached)
	}
	defer func() {
		run(t, cached, "chmod -R u+w .")
		must(t, errors.Join(os.RemoveAll(cached), os.RemoveAll(copied)))
	}()

	// As in a fresh clone of the game on another machine. check-release builds the rest of such a module.
	must(t, os.Remove(module+"/go.work"))
	must(t, os.RemoveAll(copied))
	if out, err := shell(t, module, "salient build --project ."); err == nil || !strings.Contains(out, "is not a Godot project") {
		t.Fatalf("%v\n%s", err, out)
	}
	out := run(t, module, "go test ./mechanics/... && go run ./cmd/salient-server --check --listen 127.0.0.1:0 --map courtyard --state state")
	wantAll(t, out, "ok  \texample.com/game_2/mechanics/dash", `map = "courtyard"`)
	if _, err := os.Stat(cached + "/.deps"); err == nil {
		t.Error("the build wrote into Go's module cache")
	}
}
