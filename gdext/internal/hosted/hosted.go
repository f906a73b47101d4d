// Package hosted runs salient-server for a game whose player hosts. It knows nothing of Godot, and no call waits.
//
// The server is started with --attached, so it stops when the pipe to its standard input closes. The system does that
// however the game ends. Admin commands go through the same pipe, and so the server needs no admin port.
package hosted

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// MaxCommands is how many commands may wait for the server to read them.
	MaxCommands = 64
	// maxEvents is how many may wait for a Poll. Beyond that, reports are dropped.
	maxEvents = 1024
	// maxLineBytes has room for the longest list of bans.
	maxLineBytes = 64 << 20
	// stopGrace is how long the server may take to tell its players, before it is killed.
	stopGrace      = 5 * time.Second
	variablePrefix = "SALIENT_"
)

// A Config says how to run the server.
type Config struct {
	// Program is the path of salient-server, and Folder is that of the game's folder.
	Program, Folder string
	// State is the server's state folder, which also gets its log. With none, the server prints its choices and ends.
	State string
	// Settings are by their keys in a settings file. They are passed as variables, since every user of a machine can
	// read a command line.
	Settings map[string]string
}

// A Kind says what an Event is.
type Kind int

// The kinds of event.
const (
	// Started has the Port and the VoicePort.
	Started Kind = iota
	// Reply has the answer to the oldest unanswered command, or the choices.
	Reply
	// Report has a line of the log that the game's designer should see, as JSON.
	Report
	// PortInUse, Failed or Ended is the last event. Failed has the reason.
	PortInUse
	Failed
	Ended
)

// An Event is something that the server has done.
type Event struct {
	Kind Kind
	Text string
	// VoicePort is 0 if the server has no relay of its own.
	Port, VoicePort int
}

// A Server is one run of the program. It is safe for concurrent use.
type Server struct {
	commands chan string
	stopping chan struct{}
	stop     func()
	done     chan struct{}

	mu     sync.Mutex
	events []Event
}

// Start stops the previous server, if that is not nil, and runs a new one once its ports are free.
func Start(c Config, previous *Server) *Server {
	s := &Server{commands: make(chan string, MaxCommands), stopping: make(chan struct{}), done: make(chan struct{})}
	s.stop = sync.OnceFunc(func() { close(s.stopping) })
	go func() {
		defer close(s.done)
		if previous != nil {
			previous.Stop()
			<-previous.done
		}
		s.emit(s.run(c))
	}()
	return s
}

// Stop asks the server to end.
func (s *Server) Stop() { s.stop() }

// Send queues one admin command, which gets one Reply unless the server ends first.
func (s *Server) Send(command string) error {
	if strings.TrimSpace(command) == "" || strings.ContainsAny(command, "\r\n") {
		return errors.New("a command must be one line")
	}
	select {
	case s.commands <- command:
		return nil
	default:
		return fmt.Errorf("%d commands are waiting already", MaxCommands)
	}
}

// Poll returns the events since the last call.
func (s *Server) Poll() []Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	events := s.events
	s.events = nil
	return events
}

func (s *Server) emit(e Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e.Kind != Report || len(s.events) < maxEvents {
		s.events = append(s.events, e)
	}
}

// run returns the last event.
func (s *Server) run(c Config) Event {
	log := &serverLog{emit: s.emit}
	if err := log.open(c.State); err != nil {
		return Event{Kind: Failed, Text: err.Error()}
	}
	defer log.close()
	cmd := c.command()
	input, inputErr := cmd.StdinPipe()
	output, outputErr := cmd.StdoutPipe()
	logged, logErr := cmd.StderrPipe()
	err := errors.Join(inputErr, outputErr, logErr)
	if err == nil {
		allowRunning(c.Program)
		err = cmd.Start()
	}
	if err != nil {
		return Event{Kind: Failed, Text: err.Error()}
	}
	go s.writeCommands(input)
	go s.killIfStuck(input, cmd.Process)
	var reading sync.WaitGroup
	reading.Go(func() { readLines(output, s.takeReply) })
	readLines(logged, log.take)
	reading.Wait()
	return log.ending(cmd.Wait())
}

func (c Config) command() *exec.Cmd {
	cmd := exec.Command(c.Program, "--game", c.Folder, "--log-format", "json")
	if c.State == "" {
		cmd.Args = append(cmd.Args, "--print-choices")
	} else {
		cmd.Args = append(cmd.Args, "--attached", "--state", c.State)
	}
	// The player's own variables are meant for another server, and could open ports or join a fleet.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(strings.ToUpper(entry), variablePrefix) || strings.HasPrefix(entry, "AGONES_") || strings.HasPrefix(entry, "NOTIFY_SOCKET=")
	})
	cmd.Env = append(cmd.Env, variablePrefix+"ADMIN=off")
	for key, value := range c.Settings {
		cmd.Env = append(cmd.Env, variablePrefix+strings.ToUpper(strings.ReplaceAll(key, ".", "_"))+"="+value)
	}
	cmd.SysProcAttr = withNoWindow()
	return cmd
}

// allowRunning restores the permission that some archives and stores drop. If it cannot, the start says so.
func allowRunning(program string) {
	info, err := os.Stat(program)
	if err == nil && runtime.GOOS != "windows" && info.Mode()&0o100 == 0 {
		_ = os.Chmod(program, info.Mode()|0o111)
	}
}

func (s *Server) writeCommands(input io.Writer) {
	for {
		select {
		case command := <-s.commands:
			_, _ = io.WriteString(input, command+"\n") // it fails only if the server is ending
		case <-s.done:
			return
		}
	}
}

// killIfStuck waits for a Stop, closes the server's input, and gives it a while to end.
func (s *Server) killIfStuck(input io.Closer, process *os.Process) {
	select {
	case <-s.stopping:
	case <-s.done:
		return
	}
	input.Close()
	select {
	case <-time.After(stopGrace):
		_ = process.Kill() // it fails if the server has just ended
	case <-s.done:
	}
}

// takeReply passes over what a game's own Go code may print.
func (s *Server) takeReply(line string) {
	if strings.HasPrefix(line, "{") || strings.HasPrefix(line, "error: ") {
		s.emit(Event{Kind: Reply, Text: line})
	}
}

// readLines reads to the end, so that the server never waits for a full pipe.
func readLines(from io.Reader, take func(line string)) {
	lines := bufio.NewScanner(from)
	lines.Buffer(nil, maxLineBytes)
	for lines.Scan() {
		take(lines.Text())
	}
	_, _ = io.Copy(io.Discard, from)
}
