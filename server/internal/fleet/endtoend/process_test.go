//go:build cgo && unix

package endtoend

import (
	"database/sql"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"github.com/salient-net/salient/server/internal/lobby/pgtest"
)

const (
	root = "../../../.."
	// testTimeout only keeps a failing test from hanging.
	testTimeout = 2 * time.Minute
)

var programs string

func TestMain(m *testing.M) {
	var err error
	if programs, err = os.MkdirTemp("", "salient-programs"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(programs)
	// These tests mostly wait, so more can run at once than there are cores. A flag still overrides this.
	if err := flag.Set("test.parallel", "16"); err != nil {
		panic(err)
	}
	m.Run()
}

var build = sync.OnceValue(func() error {
	// go test sees what a test reads, so this makes a change to any of the programs run these tests again.
	for _, folder := range []string{"core", "schema", "server", "tools"} {
		if err := filepath.WalkDir(filepath.Join(root, folder), func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			return err
		}
	}
	if out, err := exec.Command("go", "build", "-C", root, "-o", programs, "./server/cmd/...", "./tools/cmd/salient").CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	return nil
})

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func until(t *testing.T, what string, done func() bool) {
	t.Helper()
	for began := time.Now(); !done(); time.Sleep(25 * time.Millisecond) {
		if time.Since(began) > testTimeout {
			t.Fatalf("still waiting until %s", what)
		}
	}
}

// A file is a log, or a program's output.
type file string

func (f file) text() string {
	text, _ := os.ReadFile(string(f)) // a missing file reads as empty
	return string(text)
}

// await returns the last group of the pattern's first match.
func (f file) await(t *testing.T, pattern string) string {
	t.Helper()
	var found []string
	wanted := regexp.MustCompile(pattern)
	until(t, fmt.Sprintf("%s has %s", f, pattern), func() bool {
		found = wanted.FindStringSubmatch(f.text())
		return found != nil
	})
	return found[len(found)-1]
}

type process struct {
	cmd      *exec.Cmd
	out, log file
	ended    chan struct{}
}

// start runs a program in a group of its own, as a shell does, until the test ends at the latest.
func start(t *testing.T, program string, args ...string) *process {
	t.Helper()
	check(t, build())
	folder := t.TempDir()
	p := &process{exec.Command(filepath.Join(programs, program), args...), file(folder + "/out"), file(folder + "/log"), make(chan struct{})}
	out, err := os.Create(string(p.out))
	check(t, err)
	defer out.Close()
	log, err := os.Create(string(p.log))
	check(t, err)
	defer log.Close()
	p.cmd.Stdout = out
	p.cmd.Stderr = log
	p.cmd.SysProcAttr = pgtest.TiedToParent()
	p.cmd.SysProcAttr.Setpgid = true
	p.cmd.Env = []string{"XDG_STATE_HOME=" + folder}
	check(t, p.cmd.Start())
	go func() {
		_ = p.cmd.Wait() // status returns the result
		close(p.ended)
	}()
	t.Cleanup(func() {
		p.kill()
		if t.Failed() {
			t.Logf("%s %s\n%s", program, strings.Join(args, " "), p.log.text())
		}
	})
	return p
}

// kill is kill -9.
func (p *process) kill() {
	_ = p.cmd.Process.Kill() // it may have ended
	<-p.ended
}

// interrupt is Ctrl-C, which goes to the whole group.
func (p *process) interrupt(t *testing.T) {
	t.Helper()
	check(t, syscall.Kill(-p.cmd.Process.Pid, syscall.SIGINT))
}

func (p *process) status(t *testing.T, limit time.Duration) int {
	t.Helper()
	select {
	case <-p.ended:
	case <-time.After(limit):
		t.Fatalf("%s has not ended", p.cmd)
	}
	return p.cmd.ProcessState.ExitCode()
}

// A database is empty at first. postgres is nil for SQLite.
type database struct {
	*sql.DB
	address  string
	postgres *pgtest.Server
}

const sqlite, postgres = "SQLite", "PostgreSQL"

func newDatabase(t *testing.T, kind string) (d database) {
	t.Helper()
	var err error
	if kind == sqlite {
		d.address = filepath.Join(t.TempDir(), "lobby.db")
		d.DB, err = sql.Open("sqlite", "file:"+d.address+"?_pragma=busy_timeout(60000)")
	} else {
		d.postgres, err = pgtest.Start()
		check(t, err)
		t.Cleanup(d.postgres.Close)
		d.address, err = d.postgres.NewDatabase()
		check(t, err)
		d.DB, err = sql.Open("pgx", d.address)
	}
	check(t, err)
	// Keep no idle connection: none would survive a kill, and one must not do the recovery that a restarted lobby
	// has to do.
	d.SetMaxIdleConns(0)
	t.Cleanup(func() { d.Close() })
	return d
}

func (d database) run(t *testing.T, statement string, args ...any) {
	t.Helper()
	_, err := d.ExecContext(t.Context(), statement, args...)
	check(t, err)
}

func (d database) count(t *testing.T, query string, args ...any) (count int) {
	t.Helper()
	check(t, d.QueryRowContext(t.Context(), query, args...).Scan(&count))
	return count
}
