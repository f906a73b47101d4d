// Package record takes a server's matches off the tick's path, to replay files and to spectators. It
// owns the goroutines, the files and the listener that this needs, and leaves the format to core/recording/replay.
//
// A tick copies its step into a batch. One goroutine encodes the batches, and never waits for the
// disk or for a spectator, as each of those has a bounded backlog of its own.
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

	// recording is whether a match is being taken in, and ticks how many it has had.
	recording, closed bool
	ticks             int

	mu      sync.Mutex
	filling *work
}

// work is what the encoder has yet to see.
type work struct {
	steps *replay.Batch
	marks []mark
}

// A mark ends the current match before the step with an index, and may begin another.
type mark struct {
	before int
	next   *match
	// cause is why the recording ends before the match does.
	cause error
}

var errBehind = errors.New("the machine is too slow to encode the match")

// Open checks that the file can be made, and starts to serve spectators.
func Open(config Config) (_ *Recorder, err error) {
	log := cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	r := &Recorder{encoder: encoder{log: log}, wake: make(chan struct{}, 1), done: make(chan struct{})}
	if config.Watch != nil {
		r.encoder.gallery, err = openGallery(config, log)
		if err != nil {
			config.Watch.Close()
			return nil, err
		}
	}
	if config.Path != "" {
		r.encoder.disk, err = newDisk(config.Path, config.Limits, log)
		if err != nil {
			r.encoder.gallery.close()
			return nil, fmt.Errorf("cannot record: %w", err)
		}
		go r.encoder.disk.run()
	}
	r.filling = &work{steps: replay.NewBatch(batchBytes)}
	go r.encode(&work{steps: replay.NewBatch(batchBytes)})
	return r, nil
}

// A Status is how the recording to files stands.
type Status struct {
	// Stopped is set from a failure until a later match is being recorded. Stops counts the failures.
	Stopped bool
	Stops   uint64
	// FreeBytes is what the disk had left when it was last measured, and zero for a pipe or a device.
	FreeBytes int64
}

// Status is for any goroutine. It reports false if no files are written.
func (r *Recorder) Status() (Status, bool) {
	d := r.encoder.disk
	if d == nil {
		return Status{}, false
	}
	return Status{d.stopped.Load(), d.stops.Load(), d.series.freeBytes.Load()}, true
}

// CheckSpace returns an error if the disk is too full to record on. It is for any goroutine.
func (r *Recorder) CheckSpace() error {
	d := r.encoder.disk
	if d == nil || d.stream {
		return nil
	}
	return d.series.checkSpace(0)
}

// Begin starts a match, and ends any other. It keeps the world, to read its rules and its level.
func (r *Recorder) Begin(world *sim.World, first *sim.Frame, mode string, seed uint64) {
	if r.closed {
		return
	}
	m := &match{world: world, first: &sim.Frame{}, mode: mode, seed: seed, started: time.Now()}
	m.first.CopyFrom(first)
	r.mark(mark{next: m})
}

// Tick records one Advance: its result, what went in, and what came out. It keeps none of them,
// allocates nothing and waits for no I/O. Outside a match it does nothing.
func (r *Recorder) Tick(after *sim.Frame, inputs []sim.Input, commands []sim.Command, events []sim.Event, notes []replay.Annotation) {
	if !r.recording {
		return
	}
	step := replay.Step{Inputs: inputs, Commands: commands, Events: events, Annotations: notes}
	r.ticks++
	if r.ticks%replay.SnapshotTicks == 0 || slices.ContainsFunc(notes, func(n replay.Annotation) bool { return n.Kind == replay.Ended }) {
		step.Frame = after
	}
	r.mu.Lock()
	added := r.filling.steps.Add(step)
	r.mu.Unlock()
	if !added {
		r.mark(mark{cause: errBehind})
	} else if step.Frame != nil {
		r.signal()
	}
}

// End finishes the match's replay, without waiting for it.
func (r *Recorder) End() {
	if r.recording {
		r.mark(mark{})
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
	r.encoder.gallery.close()
	r.encoder.disk.close()
	return nil
}

func (r *Recorder) mark(m mark) {
	r.recording = m.next != nil
	r.ticks = 0
	r.mu.Lock()
	m.before = r.filling.steps.Len()
	r.filling.marks = append(r.filling.marks, m)
	r.mu.Unlock()
	r.signal()
}

func (r *Recorder) signal() {
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

func (r *Recorder) encode(w *work) {
	defer close(r.done)
	idle := time.NewTicker(idleCheck)
	defer idle.Stop()
	for open := true; open; {
		select {
		case _, open = <-r.wake:
		case <-idle.C:
		}
		r.mu.Lock()
		w, r.filling = r.filling, w
		r.mu.Unlock()
		r.encoder.take(w, time.Now())
	}
}
