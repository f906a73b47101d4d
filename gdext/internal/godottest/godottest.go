// Package godottest runs a real headless Godot for tests, on throwaway projects and with a
// throwaway home folder. It knows nothing of what the projects hold.
package godottest

import (
	"bufio"
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// timeout ends a run that --quit-after cannot, because its main thread is stuck.
const timeout = 90 * time.Second

// trouble matches the lines in which Godot reports an error, a warning, a leak or a crash. It can exit with 0 after any
// of them.
var trouble = regexp.MustCompile(`ERROR|WARNING|[Ll]eaked|still in use|Orphan StringName|unclaimed string|handle_crash|^panic:|^fatal error:`)

// Binary returns the engine named by $GODOT, or else found on PATH. Without one the test fails.
func Binary(t testing.TB) string {
	t.Helper()
	for _, name := range []string{cmp.Or(os.Getenv("GODOT"), "godot4"), cmp.Or(os.Getenv("GODOT"), "godot")} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Fatal("Godot 4 was not found: set GODOT to its path, as in GODOT=$(tools/scripts/install-godot)")
	return ""
}

// A Project is a folder that Godot runs in. Its home folder lasts from one run to the next.
type Project struct {
	Dir, Home string
	t         testing.TB
}

// NewProject returns an empty project.
func NewProject(t testing.TB) *Project {
	t.Helper()
	p := &Project{Dir: t.TempDir(), Home: t.TempDir(), t: t}
	p.Write("project.godot", "config_version=5\n")
	return p
}

// Write puts a file in the project.
func (p *Project) Write(name, content string) {
	p.t.Helper()
	path := filepath.Join(p.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		p.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		p.t.Fatal(err)
	}
}

// Copy puts what is in the folder from into the project's folder to, but for the names in skip.
func (p *Project) Copy(from, to string, skip ...string) {
	p.t.Helper()
	entries, err := os.ReadDir(from)
	if err != nil {
		p.t.Fatal(err)
	}
	for _, entry := range entries {
		source := filepath.Join(from, entry.Name())
		target := filepath.Join(to, entry.Name())
		switch {
		case slices.Contains(skip, entry.Name()):
		case entry.IsDir():
			p.Copy(source, target, skip...)
		default:
			content, err := os.ReadFile(source)
			if err != nil {
				p.t.Fatal(err)
			}
			p.Write(target, string(content))
		}
	}
}

// A Run is one Godot process.
type Run struct {
	t      testing.TB
	cmd    *exec.Cmd
	lines  *bufio.Scanner
	output []string
}

// Start runs Godot for at most the given number of frames. It is killed when the test ends.
func (p *Project) Start(frames int, args ...string) *Run {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), timeout)
	p.t.Cleanup(cancel)
	args = append([]string{"--headless", "--path", p.Dir, "--quit-after", strconv.Itoa(frames)}, args...)
	cmd := exec.CommandContext(ctx, Binary(p.t), args...)
	cmd.Dir = p.Dir
	cmd.Env = append(os.Environ(), "HOME="+p.Home, "XDG_CACHE_HOME="+filepath.Join(p.Home, "cache"),
		"XDG_CONFIG_HOME="+filepath.Join(p.Home, "config"), "XDG_DATA_HOME="+filepath.Join(p.Home, "data"))
	output, err := cmd.StdoutPipe()
	if err != nil {
		p.t.Fatal(err)
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() { _ = cmd.Wait() }) // Finish has reported the result, or the test has failed.
	return &Run{t: p.t, cmd: cmd, lines: bufio.NewScanner(output)}
}

// Await waits for a line that starts with prefix, and returns the rest of it.
func (r *Run) Await(prefix string) string {
	r.t.Helper()
	for r.next() {
		if rest, ok := strings.CutPrefix(r.lines.Text(), prefix); ok {
			return strings.TrimSpace(rest)
		}
	}
	r.t.Fatalf("Godot ended without printing %q:\n%s", prefix, strings.Join(r.output, "\n"))
	return ""
}

func (r *Run) next() bool {
	if !r.lines.Scan() {
		return false
	}
	r.output = append(r.output, r.lines.Text())
	return true
}

// Finish waits for Godot to exit with 0. It must have reported exactly one error for each regular
// expression in wantErrors, in that order, and no other trouble.
func (r *Run) Finish(wantErrors ...string) {
	r.t.Helper()
	for more := true; more; {
		more = r.next()
	}
	if err := r.cmd.Wait(); err != nil {
		r.t.Errorf("Godot: %v", err)
	}
	for _, line := range r.output {
		switch {
		case !trouble.MatchString(line):
		case len(wantErrors) > 0 && regexp.MustCompile(wantErrors[0]).MatchString(line):
			wantErrors = wantErrors[1:]
		default:
			r.t.Errorf("unexpected: %s", line)
		}
	}
	for _, want := range wantErrors {
		r.t.Errorf("no error matched %q", want)
	}
	if r.t.Failed() {
		r.t.Fatalf("Godot printed:\n%s", strings.Join(r.output, "\n"))
	}
}
