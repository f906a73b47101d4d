package play

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// stopGrace is how long a server may take to say goodbye.
const stopGrace = 3 * time.Second

var listening = regexp.MustCompile(`msg=listening .*?address=(\S+)\s`)

// A server is a salient-server process that listens on loopback.
type server struct {
	address, log string
	process      *os.Process
	done         chan struct{}
}

// startServer returns once the server listens. It logs to a file, which cannot fill up and stall it
// as a pipe to a game stopped in the debugger would.
func (c Config) startServer(ctx context.Context) (*server, error) {
	logPath := filepath.Join(c.Folder, "server.log")
	log, err := os.Create(logPath)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	// A designer plays at once and for as long as they like, and leaves nothing outside the project.
	cmd := exec.Command(c.Server, "--listen", "127.0.0.1:0", "--map", c.Map, "--mode", c.Mode,
		"--match-min-players", "1", "--match-warmup-s", "0", "--match-length-s", "0",
		"--admin", "off", "--state", filepath.Join(c.Folder, "state"))
	if c.Rules != "" {
		cmd.Args = append(cmd.Args, "--rules", c.Rules)
	}
	cmd.Stdout, cmd.Stderr = log, log
	if err := startTied(cmd); err != nil {
		return nil, fmt.Errorf("cannot start the server: %w", err)
	}
	s := &server{log: logPath, process: cmd.Process, done: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // The log says more than the status.
		close(s.done)
	}()
	for pause(ctx) {
		if found := listening.FindStringSubmatch(s.readLog()); found != nil {
			s.address = found[1]
			return s, nil
		}
		if err := s.ended(); err != nil {
			return nil, err
		}
	}
	s.stop()
	return nil, ctx.Err()
}

func (s *server) readLog() string {
	text, _ := os.ReadFile(s.log) // A log that is gone has nothing to say.
	return string(text)
}

// ended returns nil while the server runs.
func (s *server) ended() error {
	select {
	case <-s.done:
	default:
		return nil
	}
	if _, reason, ok := strings.Cut(s.readLog(), "salient-server: "); ok {
		return fmt.Errorf("the local server has ended: %s", strings.TrimSpace(reason))
	}
	return fmt.Errorf("the local server has ended; its log is %s", s.log)
}

func (s *server) stop() {
	// Windows has no such signal.
	if s.process.Signal(os.Interrupt) == nil {
		select {
		case <-s.done:
		case <-time.After(stopGrace):
		}
	}
	_ = s.process.Kill() // It fails if the server has gone already.
	<-s.done
}
