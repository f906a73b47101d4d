//go:build unix

// Package pgtest runs a real PostgreSQL for tests, in a private folder and on a Unix socket there, so that it
// cannot clash with another. It installs PostgreSQL if need be.
package pgtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	startWait = time.Minute
	// nobody is the user id used when tests run as root, because PostgreSQL refuses to run as root.
	nobody = 65534
)

// A Server is one PostgreSQL. Only NewDatabase may be called from several goroutines.
type Server struct {
	programs, folder string
	process          *os.Process
	exited           chan struct{}
	databases        atomic.Int64
}

// Start makes a cluster with PostgreSQL's default settings, and waits until it answers.
func Start() (*Server, error) {
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/salient-net/salient").Output()
	if err != nil {
		return nil, fmt.Errorf("finding the checkout: %w", err)
	}
	find := exec.Command(filepath.Join(strings.TrimSpace(string(module)), "tools/scripts/find-postgres"))
	find.Stderr = os.Stderr
	programs, err := find.Output()
	if err != nil {
		return nil, fmt.Errorf("find-postgres: %w", err)
	}
	s := &Server{programs: strings.TrimSpace(string(programs))}
	// TMPDIR may be unreadable for the user nobody, or too long for a socket's path.
	s.folder, err = os.MkdirTemp("/tmp", "salient-postgres")
	if err != nil {
		return nil, err
	}
	if err := s.create(); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Server) create() error {
	if os.Geteuid() == 0 {
		if err := os.Chown(s.folder, nobody, nobody); err != nil {
			return err
		}
	}
	initdb := s.command("initdb", "--username=salient", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
	if output, err := initdb.CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, output)
	}
	return s.Restart()
}

func (s *Server) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(s.programs, program), append(args, "-D", filepath.Join(s.folder, "data"))...)
	command.Dir, command.SysProcAttr = s.folder, TiedToParent()
	if os.Geteuid() == 0 {
		command.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return command
}

// Host is the folder of the server's socket, as its URLs name it.
func (s *Server) Host() string { return s.folder }

func (s *Server) url(database string) string {
	return "postgres:///" + database + "?user=salient&port=5432&sslmode=disable&host=" + s.folder
}

// FailOver restarts the server as a standby, and returns a new primary that has all its data.
func (s *Server) FailOver() (*Server, error) {
	folder, err := os.MkdirTemp("/tmp", "salient-postgres")
	if err != nil {
		return nil, err
	}
	primary := &Server{programs: s.programs, folder: folder}
	s.Kill()
	err = errors.Join(
		os.Remove(filepath.Join(s.folder, "data", "postmaster.pid")),
		os.Remove(filepath.Join(s.folder, ".s.PGSQL.5432.lock")),
		exec.Command("cp", "-a", s.folder+"/.", folder).Run(),
		os.WriteFile(filepath.Join(s.folder, "data", "standby.signal"), nil, 0o666),
	)
	if err == nil {
		err = errors.Join(s.Restart(), primary.Restart())
	}
	if err != nil {
		primary.Close()
		return nil, err
	}
	return primary, nil
}

func (s *Server) execute(statement string) error {
	ctx, cancel := context.WithTimeout(context.Background(), startWait)
	defer cancel()
	conn, err := pgx.Connect(ctx, s.url("postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}

// NewDatabase returns the URL of an empty database.
func (s *Server) NewDatabase() (string, error) {
	name := fmt.Sprint("test", s.databases.Add(1))
	return s.url(name), s.execute("CREATE DATABASE " + name)
}

// Restart starts the server again after Kill, and waits until it has recovered.
func (s *Server) Restart() error {
	log := filepath.Join(s.folder, "log")
	for deadline := time.Now().Add(startWait); ; time.Sleep(20 * time.Millisecond) {
		// It refuses to start while a process of the killed one lingers.
		if !s.running() {
			if err := s.launch(log); err != nil {
				return err
			}
		}
		if err := s.execute("SELECT 1"); err == nil {
			return nil
		} else if time.Now().After(deadline) {
			text, _ := os.ReadFile(log)
			return errors.Join(err, errors.New(string(text)))
		}
	}
}

func (s *Server) launch(logPath string) error {
	log, err := os.Create(logPath)
	if err != nil {
		return err
	}
	defer log.Close()
	command := s.command("postgres", "-k", s.folder, "-p", "5432", "-c", "listen_addresses=")
	command.Stdout = log
	command.Stderr = log
	if err := command.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	s.process = command.Process
	s.exited = exited
	go func() {
		_ = command.Wait() // the log explains any failure
		close(exited)
	}()
	return nil
}

func (s *Server) running() bool {
	select {
	case <-s.exited:
		return false
	default:
		return s.process != nil
	}
}

// Kill sends SIGKILL to the server and its children. Without /proc the children are not found, but they exit
// by themselves.
func (s *Server) Kill() {
	if !s.running() {
		return
	}
	// A stopped server neither starts nor reaps children, so their ids cannot be reused meanwhile.
	_ = s.process.Signal(syscall.SIGSTOP)
	children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", s.process.Pid))
	for child := range strings.FieldsSeq(string(children)) {
		if id, err := strconv.Atoi(child); err == nil {
			_ = syscall.Kill(id, syscall.SIGKILL)
		}
	}
	_ = s.process.Kill()
	<-s.exited
}

// Close stops the server and deletes its data.
func (s *Server) Close() {
	if s.running() {
		_ = s.process.Signal(syscall.SIGQUIT) // an immediate shutdown that still frees its shared memory
		<-s.exited
	}
	os.RemoveAll(s.folder)
}
