package server

import (
	"context"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"
)

const (
	// hangupDelay is how long a terminal that is closing may take to go, after its shell has passed on the SIGHUP.
	hangupDelay = 250 * time.Millisecond
	// hangupPolls is for how many of the checks, a superviseInterval apart, a SIGHUP is put down to a terminal that has
	// gone. A server that was disowned gets none then, and its next one is a host's.
	hangupPolls = 2
)

// A hangupWatch tells the two meanings of SIGHUP apart: a host asks for a reload, or the server's terminal has closed.
type hangupWatch struct {
	signals chan os.Signal
	// nohup is set if SIGHUP was ignored at the start, so that the server must outlive its terminal.
	nohup bool
	// polls is hangupPolls while there is a terminal, and counts down to zero once there is none.
	polls int
}

// watchHangups catches SIGHUP, until close.
func watchHangups() *hangupWatch {
	w := &hangupWatch{signals: make(chan os.Signal, 1), nohup: signal.Ignored(syscall.SIGHUP)}
	signal.Notify(w.signals, syscall.SIGHUP)
	if hasTerminal() {
		w.polls = hangupPolls
	}
	return w
}

func (w *hangupWatch) close() { signal.Stop(w.signals) }

// hasTerminal reports whether the process has a controlling terminal.
func hasTerminal() bool {
	terminal, err := os.OpenFile("/dev/tty", os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err == nil {
		terminal.Close()
	}
	return err == nil
}

// run calls reload for each SIGHUP that asks for it. It returns true if the server is to stop with its terminal, and
// false once ctx is done.
func (w *hangupWatch) run(ctx context.Context, reload func()) (hungUp bool) {
	for polling := time.Tick(superviseInterval); ; {
		select {
		case <-ctx.Done():
			return false
		case <-polling:
			if w.polls > 0 && !hasTerminal() {
				w.polls--
			}
		case <-w.signals:
			if !w.isFromTerminal() {
				reload()
			} else if !w.nohup {
				return true
			}
		}
	}
}

func (w *hangupWatch) isFromTerminal() bool {
	if w.polls == 0 {
		return false
	}
	time.Sleep(hangupDelay)
	return !hasTerminal()
}

// answerHangups reloads at each SIGHUP, until stop is called. The context that it returns also ends when the server's
// terminal closes.
func (p *process) answerHangups(parent context.Context, w *hangupWatch) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancel(parent)
	done := make(chan struct{})
	go func() {
		defer close(done)
		if w.run(ctx, p.reloadAtSignal) {
			p.log.Info("the terminal has closed, so the server stops")
			cancel()
		}
	}()
	return ctx, func() {
		cancel()
		<-done
	}
}

// reloadAtSignal has no caller to answer, so it gives its outcome to the log and to "systemctl status".
func (p *process) reloadAtSignal() {
	manager := os.Getenv(systemdSocketVariable)
	_ = notifySystemd(manager, systemdReloading) // the start has warned of a manager that cannot be reached
	report, err := p.server.ReloadSettings()
	status := "reloaded: " + report.String()
	if err != nil {
		status = "the reload failed, and changed nothing: " + err.Error()
		p.log.Error("SIGHUP: the reload failed, and changed nothing")
	} else {
		p.log.Info("SIGHUP: the settings were read again", "changes", len(report.Changes), "new_match", report.NewMatch)
	}
	_ = notifySystemd(manager, systemdReady+"\n"+systemdStatus(strings.ReplaceAll(status, "\n", "; ")))
}
