//go:build linux && cgo

package addon

import (
	"archive/zip"
	"bufio"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/tools/internal/bake/headless"
	"github.com/salient-net/salient/tools/internal/bake/progress/progresstest"
)

const (
	checkout = "../../../.."
	target   = runtime.GOOS + "-" + runtime.GOARCH
	// patience is the timeout of every wait. No passing test waits this long.
	patience = 2 * time.Minute
)

// shared is a folder with the addon's zip, and a standalone copy of its salient command.
var shared string

func TestMain(m *testing.M) {
	var err error
	if shared, err = os.MkdirTemp("", "salient-addon-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(shared)
	m.Run()
}

var packaged = sync.OnceValues(func() (*zip.ReadCloser, error) {
	// Go's test cache watches only the files that the test itself opens.
	for _, folder := range []string{"godot_project/addons/salient", "tools/cmd", "tools/internal/run/play", "tools/internal/design", "tools/scripts", "server"} {
		_ = filepath.WalkDir(filepath.Join(checkout, folder), func(path string, _ fs.DirEntry, _ error) error {
			_, _ = os.Stat(path)
			return nil
		})
	}
	path := filepath.Join(shared, "addon.zip")
	if out, err := exec.Command(checkout+"/tools/scripts/package", path, target).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w\n%s", err, out)
	}
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil, err
	}
	command, err := fs.ReadFile(archive, "addons/salient/bin/"+target+"/salient")
	if err != nil {
		return nil, err
	}
	return archive, os.WriteFile(filepath.Join(shared, "salient"), command, 0o700)
})

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

type project struct {
	t         *testing.T
	dir, home string
}

// newProject has a space and an accent in its path, and every script of testdata.
func newProject(t *testing.T, settings string) project {
	p := project{t, filepath.Join(t.TempDir(), "my gäme"), t.TempDir()}
	if err := os.CopyFS(p.dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	p.write("project.godot", "config_version=5\n"+settings)
	return p
}

// unzip unpacks the addon as Godot's asset installer does, with no file executable.
func (p project) unzip() {
	archive := must(packaged())(p.t)
	for _, file := range archive.File {
		p.write(file.Name, string(must(fs.ReadFile(archive, file.Name))(p.t)))
	}
}

// withAddon unzips the addon, and registers its library so that a game loads it without an import.
func (p project) withAddon() project {
	p.unzip()
	p.write(".godot/extension_list.cfg", "res://addons/salient/bin/salient.gdextension\n")
	return p
}

// classList is Godot's list of the addon's classes, which only an import makes.
var classList struct {
	sync.Mutex
	text string
}

const classListFile = ".godot/global_script_class_cache.cfg"

// withClasses lets scripts use the addon's classes by their names. All tests share one import.
func (p project) withClasses() project {
	classList.Lock()
	defer classList.Unlock()
	if classList.text == "" {
		p.start("--import").finish()
		classList.text = p.read(classListFile)
	}
	p.write(classListFile, classList.text)
	return p
}

func (p project) path(name string) string { return filepath.Join(p.dir, name) }

func (p project) read(name string) string { return string(must(os.ReadFile(p.path(name)))(p.t)) }

func (p project) write(name, content string) {
	p.t.Helper()
	if err := os.MkdirAll(filepath.Dir(p.path(name)), 0o755); err != nil {
		p.t.Fatal(err)
	}
	if err := os.WriteFile(p.path(name), []byte(content), 0o644); err != nil {
		p.t.Fatal(err)
	}
}

func (p project) level(name string) *level.Level {
	p.t.Helper()
	return must(level.Decode([]byte(p.read(name))))(p.t)
}

// command runs in the project, with a home of its own and nothing on PATH.
func (p project) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(p.t.Context(), patience)
	p.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = p.dir
	cmd.Env = []string{"HOME=" + p.home, "TMPDIR=" + p.home, "PATH=/nowhere", "LANG=C.UTF-8", "GODOT=" + must(godot())(p.t)}
	return cmd
}

var godot = sync.OnceValues(func() (string, error) { return headless.Find(context.Background()) })

// salient runs the command from a folder where it is alone.
func (p project) salient(args ...string) (output string, ok bool) {
	must(packaged())(p.t)
	out, err := p.command(filepath.Join(shared, "salient"), args...).CombinedOutput()
	return progresstest.Without(string(out)), err == nil
}

func (p project) bake(args ...string) string {
	p.t.Helper()
	output, ok := p.salient(append([]string{"bake"}, args...)...)
	if !ok {
		p.t.Fatal(output)
	}
	return output
}

type run struct {
	t      *testing.T
	cmd    *exec.Cmd
	lines  *bufio.Scanner
	output string
}

func (p project) start(args ...string) *run {
	return p.launch(must(godot())(p.t), append([]string{"--headless"}, args...)...)
}

func (p project) launch(program string, args ...string) *run {
	r := &run{t: p.t, cmd: p.command(program, args...)}
	r.lines = bufio.NewScanner(must(r.cmd.StdoutPipe())(p.t))
	r.cmd.Stderr = r.cmd.Stdout
	if err := r.cmd.Start(); err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(r.kill)
	return r
}

// kill is what the editor's Stop button does.
func (r *run) kill() {
	_ = r.cmd.Process.Kill()
	_ = r.cmd.Wait()
}

func (r *run) next() bool {
	if !r.lines.Scan() {
		return false
	}
	r.output += r.lines.Text() + "\n"
	if strings.Contains(r.lines.Text(), "SCRIPT ERROR") { // Godot would keep running after a script error.
		r.lines.Scan()
		r.t.Fatal(r.output, r.lines.Text())
	}
	return true
}

// await returns the rest of the next line that starts with prefix.
func (r *run) await(prefix string) string {
	r.t.Helper()
	for r.next() {
		if rest, ok := strings.CutPrefix(r.lines.Text(), prefix); ok {
			return strings.TrimSpace(rest)
		}
	}
	r.t.Fatalf("Godot ended without printing %q:\n%s", prefix, r.output)
	return ""
}

// finish returns the output of a run that ends cleanly.
func (r *run) finish() string {
	r.t.Helper()
	for more := true; more; {
		more = r.next()
	}
	if err := r.cmd.Wait(); err != nil || regexp.MustCompile(`ERROR|[Ll]eaked|still in use`).MatchString(r.output) {
		r.t.Fatalf("%v\n%s", err, r.output)
	}
	return r.output
}

// build runs a script of testdata that saves scenes.
func (p project) build(script string) project {
	p.t.Helper()
	p.start("--script", script).finish()
	return p
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}
