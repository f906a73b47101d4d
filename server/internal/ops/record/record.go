// Package record takes a server's matches off the tick's path, to replay files and to spectators. It
// owns the goroutines, the files and the listener that this needs, and leaves the format to core/recording/replay.
//
// A tick copies its step into a batch. One goroutine encodes the batches. It never waits for the disk or for a
// spectator, as each of those has a bounded queue of its own.
package record

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/salient-net/salient/core/common/securehttp"
	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/sim"
)

// batchBytes holds about six seconds of a full match. There are two batches, and only the part of each
// that has been needed is resident.
const batchBytes = 16 << 20

// Config says where matches go. With no Path they go only to spectators.
type Config struct {
	// Path is the file of the first match. Later ones, and the first if the file exists, go to
	// numbered files beside it. A pipe or a device takes every match itself.
	Path   string
	Limits Limits
	// Watch is where spectators connect, or nil. The recorder closes it, also if Open fails.
	Watch net.Listener
	// Identity is for the TLS of Watch.
	Identity *securehttp.Identity
	// Spectators need the WatchPassword, and see the match WatchDelay late. At least one must be set.
	WatchPassword string
	WatchDelay    time.Duration
	Log           *slog.Logger
}

// A Recorder records one match after another. Its methods are for one goroutine at a time.
type Recorder struct {
	encoder encoder
	wake    chan struct{}
	done    chan struct{}

	// recording is set between Begin and End. ticks counts the ticks of that match.
	recording, closed bool
	ticks             int

	mu      sync.Mutex
	filling *batch
}

// A batch is the steps and the match boundaries that the encoder has not yet read.
type batch struct {
	steps      *replay.Batch
	boundaries []boundary
}

// A boundary ends the current match just before the step at the index before, and begins the match next, if any.
type boundary struct {
	before int
	next   *match
	// cause is set if the recording ends before the match does, and says why.
	cause error
}

var errBehind = errors.New("the machine is too slow to encode the match")

// Open checks that the file can be made, and starts to serve spectators.
func Open(config Config) (_ *Recorder, err error) {
	log := cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	r := &Recorder{encoder: encoder{log: log}, wake: make(chan struct{}, 1), done: make(chan struct{})}
	if config.Watch != nil {
		r.encoder.spectators, err = serveSpectators(config, log)
		if err != nil {
			config.Watch.Close()
			return nil, err
		}
	}
	if config.Path != "" {
		r.encoder.files, err = newFileWriter(config.Path, config.Limits, log)
		if err != nil {
			r.encoder.spectators.close()
			return nil, fmt.Errorf("cannot record: %w", err)
		}
		go r.encoder.files.run()
	}
	r.filling = &batch{steps: replay.NewBatch(batchBytes)}
	go r.encode(&batch{steps: replay.NewBatch(batchBytes)})
	return r, nil
}

// A Status is the state of the recording to files.
type Status struct {
	// Stopped is set from a failure until a later match is being recorded. Stops counts the failures.
	Stopped bool
	Stops   uint64
	// FreeBytes is what the disk had left when it was last measured, and zero for a pipe or a device.
	FreeBytes int64
}

// Status returns the state of the recording, or false if no files are written. Any goroutine may call it.
func (r *Recorder) Status() (Status, bool) {
	files := r.encoder.files
	if files == nil {
		return Status{}, false
	}
	return Status{files.stopped.Load(), files.stops.Load(), files.series.freeBytes.Load()}, true
}

// CheckSpace returns an error if the disk is too full to record on. Any goroutine may call it.
func (r *Recorder) CheckSpace() error {
	files := r.encoder.files
	if files == nil || files.stream {
		return nil
	}
	return files.series.checkSpace(0)
}

// SetLimits replaces Config.Limits. Any goroutine may call it.
func (r *Recorder) SetLimits(limits Limits) {
	if files := r.encoder.files; files != nil {
		files.series.limits.Store(&limits)
	}
}

// SetWatchPassword replaces Config.WatchPassword, which may be empty only with a delay. Those who are watching go on.
// Any goroutine may call it.
func (r *Recorder) SetWatchPassword(password string) {
	if spectators := r.encoder.spectators; spectators != nil {
		spectators.setPassword(password)
	}
}

// Begin starts a match, and ends any other. It keeps the world, to read its rules, declaration and level.
//
// It returns a function that gives the name of the match's file, or nothing if it has none. Any goroutine may call
// that after the first Tick, and it may then wait a moment for the disk.
func (r *Recorder) Begin(world *sim.World, first *sim.Frame, info replay.Match) (name func() string) {
	m := &match{world: world, first: &sim.Frame{}, info: info, started: time.Now(), name: fileName{known: make(chan struct{})}}
	if files := r.encoder.files; r.closed || files == nil || files.stream {
		m.name.set("")
	}
	if !r.closed {
		m.first.CopyFrom(first)
		r.addBoundary(boundary{next: m})
	}
	return m.name.get
}

// Tick records one Advance: its result, what went in, and what came out. It keeps none of them,
// allocates nothing and waits for no I/O. Outside a match it does nothing.
func (r *Recorder) Tick(after *sim.Frame, inputs []sim.Input, commands []sim.Command, events []sim.Event, annotations []replay.Annotation) {
	if !r.recording {
		return
	}
	step := replay.Step{Inputs: inputs, Commands: commands, Events: events, Annotations: annotations}
	r.ticks++
	if r.ticks%replay.SnapshotTicks == 0 || slices.ContainsFunc(annotations, func(a replay.Annotation) bool { return a.Kind == replay.Ended }) {
		step.Frame = after
	}
	r.mu.Lock()
	added := r.filling.steps.Add(step)
	r.mu.Unlock()
	if !added {
		r.addBoundary(boundary{cause: errBehind})
	} else if step.Frame != nil {
		r.signal()
	}
}

// End finishes the match's replay, without waiting for it.
func (r *Recorder) End() {
	if r.recording {
		r.addBoundary(boundary{})
	}
}

// Close ends the match, and waits a few seconds at most for its file. Spectators lose what their delay
// still held back. A disk that failed earlier has been logged, and is no error here.
func (r *Recorder) Close() error {
	if r.closed {
		return nil
	}
	r.End()
	r.closed = true
	close(r.wake)
	<-r.done
	r.encoder.packers.Wait()
	r.encoder.spectators.close()
	r.encoder.files.close()
	return nil
}

func (r *Recorder) addBoundary(end boundary) {
	r.recording = end.next != nil
	r.ticks = 0
	r.mu.Lock()
	end.before = r.filling.steps.Len()
	r.filling.boundaries = append(r.filling.boundaries, end)
	r.mu.Unlock()
	r.signal()
}

func (r *Recorder) signal() {
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

func (r *Recorder) encode(b *batch) {
	defer close(r.done)
	idle := time.NewTicker(idleCheck)
	defer idle.Stop()
	for open := true; open; {
		select {
		case _, open = <-r.wake:
		case <-idle.C:
		}
		r.mu.Lock()
		b, r.filling = r.filling, b
		r.mu.Unlock()
		r.encoder.encode(b, time.Now())
	}
}
