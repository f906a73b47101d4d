// Package child runs one of the project's programs as a child process that ends with this one. It observes the
// program only through its log.
package child

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"
)

const pollInterval = 50 * time.Millisecond

// A Process is a running program, or one that has ended.
type Process struct {
	title, program, log string
	process             *os.Process
	done                chan struct{}
}

// Beside returns the path of a program in the same folder as this one.
func Beside(program string) (string, error) {
	self, err := os.Executable()
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	return filepath.Join(filepath.Dir(self), program), err
}

// Start starts a program with its output in a file, which cannot fill up and block it as a pipe can. title names
// it in errors. Ctrl-C does not reach it, so the caller chooses the order in which things stop.
func Start(title string, cmd *exec.Cmd, logPath string) (*Process, error) {
	log, err := os.Create(logPath)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd.Stdout = log
	cmd.Stderr = log
	if err := startTied(cmd); err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", title, err)
	}
	p := &Process{title, strings.TrimSuffix(filepath.Base(cmd.Path), ".exe"), logPath, cmd.Process, make(chan struct{})}
	go func() {
		_ = cmd.Wait() // The log explains a failure better than the exit status.
		close(p.done)
	}()
	return p, nil
}

// ID is the system's number for the process.
func (p *Process) ID() int { return p.process.Pid }

// Await returns the pattern's last group, once the log has it.
func (p *Process) Await(ctx context.Context, pattern *regexp.Regexp) (string, error) {
	for {
		if found := pattern.FindStringSubmatch(p.readLog()); found != nil {
			return found[len(found)-1], nil
		}
		select {
		case <-ctx.Done():
			return "", context.Cause(ctx)
		case <-p.done:
			return "", p.Ended()
		case <-time.After(pollInterval):
		}
	}
}

func (p *Process) readLog() string {
	text, _ := os.ReadFile(p.log) // A missing log reads as empty.
	return string(text)
}

// Done is closed when the program has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Ended returns why the program has ended, or nil while it runs.
func (p *Process) Ended() error {
	select {
	case <-p.done:
	default:
		return nil
	}
	if _, reason, ok := strings.Cut("\n"+p.readLog(), "\n"+p.program+": "); ok {
		return fmt.Errorf("%s has ended: %s", p.title, strings.TrimSpace(reason))
	}
	return fmt.Errorf("%s has ended; its log is %s", p.title, p.log)
}

// Stop asks the program to end, and kills it if it has not within the grace.
func (p *Process) Stop(grace time.Duration) {
	// Windows has no such signal.
	if p.process.Signal(os.Interrupt) == nil {
		select {
		case <-p.done:
		case <-time.After(grace):
		}
	}
	_ = p.process.Kill() // It fails if the program has gone already.
	<-p.done
}
