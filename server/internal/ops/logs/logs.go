// Package logs owns the queue between a server's logger and its output, and the throttling of repeated lines. If
// the output's reader stalls, lines are dropped, and the match never waits.
package logs

import (
	"bytes"
	"io"
	"log/slog"
	"sync/atomic"
	"time"
)

const (
	// maxWaitingLines covers every player of a full server leaving and coming back several times.
	maxWaitingLines = 4096
	// flushWait is how long a stalled reader may delay the exit.
	flushWait = 2 * time.Second
)

// An Output is a queue of lines in front of a writer.
type Output struct {
	// A nil in lines ends the queue.
	lines   chan []byte
	done    chan struct{}
	dropped atomic.Uint64
}

// Open returns a logger of key=value lines, or of JSON objects.
func Open(to io.Writer, asJSON bool, level slog.Leveler) (*slog.Logger, *Output) {
	o := &Output{lines: make(chan []byte, maxWaitingLines), done: make(chan struct{})}
	logger := func(w io.Writer) *slog.Logger {
		if asJSON {
			return slog.New(slog.NewJSONHandler(w, &slog.HandlerOptions{Level: level}))
		}
		return slog.New(slog.NewTextHandler(w, &slog.HandlerOptions{Level: level}))
	}
	go o.run(to, logger(to))
	return logger(o), o
}

func (o *Output) run(to io.Writer, direct *slog.Logger) {
	defer close(o.done)
	var reported uint64
	for {
		line := <-o.lines
		if line != nil {
			_, _ = to.Write(line) // there is nowhere to report a log that fails
		}
		if dropped := o.Dropped(); dropped > reported && len(o.lines) == 0 {
			direct.Warn("the log's reader fell behind", "dropped_lines", dropped-reported)
			reported = dropped
		}
		if line == nil {
			return
		}
	}
}

// Write queues one line, or drops it.
func (o *Output) Write(line []byte) (int, error) {
	select {
	case o.lines <- bytes.Clone(line):
	default:
		o.dropped.Add(1)
	}
	return len(line), nil
}

// Dropped returns how many lines found the queue full.
func (o *Output) Dropped() uint64 { return o.dropped.Load() }

// Close writes what is queued, within a bounded wait.
func (o *Output) Close() {
	deadline := time.After(flushWait)
	select {
	case o.lines <- nil:
	case <-deadline:
		return
	}
	select {
	case <-o.done:
	case <-deadline:
	}
}
