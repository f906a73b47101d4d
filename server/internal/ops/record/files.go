package record

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/server/internal/ops/statefile"
)

const (
	// The most that may be queued for the disk. It is over ten minutes of a full match.
	maxQueuedBytes  = 16 << 20
	maxQueuedChunks = 1024
	closeTimeout    = 5 * time.Second
	// pruneInterval is how often old replays are looked for and the disk is measured, even with no one playing.
	pruneInterval = time.Minute
)

// A fileWriter writes each match to its file. It has its own goroutine, so a disk that hangs holds nothing else
// up.
type fileWriter struct {
	log    *slog.Logger
	queue  chan chunk
	queued atomic.Int64
	done   chan struct{}
	// dropped is the match that overflowed the queue. Only the encoder's goroutine uses it.
	dropped *match

	// stopped is set from a failure until the next match's file is opened. stops counts the failures.
	stopped atomic.Bool
	stops   atomic.Uint64

	series series
	// stream is set if the path is a pipe or a device, to which no limit applies.
	stream bool
	// file is the replay of match, or nil once that has ended or failed. playable is set once it has a segment.
	file     *os.File
	lock     *flock.Flock
	match    *match
	playable bool
}

// newFileWriter checks that a file can be created, and deletes it again. The caller starts run.
func newFileWriter(path string, limits Limits, log *slog.Logger) (*fileWriter, error) {
	f := &fileWriter{
		log: log, queue: make(chan chunk, maxQueuedChunks), done: make(chan struct{}),
		series: series{path: path, log: log, space: statefile.DiskSpace},
	}
	f.series.limits.Store(&limits)
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder: name a file in it, such as %s", path, filepath.Join(path, "match.srep"))
	}
	f.stream = err == nil && !info.Mode().IsRegular()
	if f.stream {
		return f, nil
	}
	trial, err := f.series.create()
	if err == nil {
		f.series.discard(trial)
	} else if !errors.Is(err, syscall.ENOSPC) { // a full disk must not keep the server from starting
		return nil, err
	}
	return f, nil
}

// add never waits. A match that finds the queue full loses the rest of its chunks, so its file has no gap.
func (f *fileWriter) add(c chunk) {
	if c.match == f.dropped {
		return
	}
	if f.queued.Load() > maxQueuedBytes || len(f.queue) == cap(f.queue) {
		f.dropped = c.match
		f.log.Warn(stoppedMessage, "path", f.series.path, "reason", "the disk is too slow")
		f.countStop()
		return
	}
	f.queued.Add(int64(len(c.record)))
	f.queue <- c
}

// countStop records that a recording has failed. The receiver may be nil.
func (f *fileWriter) countStop() {
	if f != nil {
		f.stopped.Store(true)
		f.stops.Add(1)
	}
}

func (f *fileWriter) run() {
	defer close(f.done)
	defer f.closeFile()
	pruning := time.NewTicker(pruneInterval)
	defer pruning.Stop()
	for {
		select {
		case c, open := <-f.queue:
			if !open {
				return
			}
			f.writeOrGiveUp(c)
			f.queued.Add(-int64(len(c.record)))
		case now := <-pruning.C:
			if !f.stream {
				f.series.prune(0, now)
				_ = f.series.checkSpace(0) // this only updates the metric; the next write acts on a full disk
			}
		}
	}
}

// writeOrGiveUp stops recording a match at the first write that fails.
func (f *fileWriter) writeOrGiveUp(c chunk) {
	err := f.write(c)
	if err == nil {
		return
	}
	f.closeFile()
	f.countStop()
	f.log.Warn(stoppedMessage, "path", f.series.path, "reason", err)
}

// closeFile closes the file, and deletes it if it has nothing to play.
func (f *fileWriter) closeFile() {
	if f.lock != nil {
		f.lock.Close()
		f.lock = nil
	}
	switch {
	case f.file == nil:
	case f.playable || f.stream:
		f.file.Close()
	default:
		f.series.discard(f.file)
	}
	f.file = nil
}

func (f *fileWriter) write(c chunk) error {
	if c.match != f.match {
		if err := f.begin(c.match); err != nil {
			return err
		}
	}
	if f.file == nil {
		return nil
	}
	if err := f.append(c.record); err != nil {
		return err
	}
	if !c.last {
		f.playable = f.playable || len(c.record) > 0 && c.record.IsSegment()
		return nil
	}
	if !f.stream {
		if err := f.file.Sync(); err != nil {
			return err
		}
	}
	if f.playable {
		f.log.Info("replay saved", "file", f.file.Name())
	}
	f.closeFile()
	return nil
}

func (f *fileWriter) append(records ...replay.Record) error {
	for _, record := range records {
		if !f.stream {
			if err := f.series.reserve(len(record), time.Now()); err != nil {
				return err
			}
		}
		if _, err := f.file.Write(record); err != nil {
			return err
		}
	}
	return nil
}

func (f *fileWriter) begin(m *match) error {
	f.closeFile()
	f.match = m
	f.playable = false
	defer m.name.set("")
	begin := f.beginFile
	if f.stream {
		begin = f.beginStream
	}
	if err := begin(m); err != nil {
		return err
	}
	m.name.set(f.file.Name())
	f.stopped.Store(false)
	f.log.Info("recording", "file", f.file.Name())
	return nil
}

func (f *fileWriter) beginStream(m *match) (err error) {
	f.file, err = os.OpenFile(f.series.path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return f.append(append([]replay.Record{replay.Signature()}, m.opening()...)...)
}

func (f *fileWriter) beginFile(m *match) error {
	f.series.prune(0, time.Now())
	if err := f.series.checkSpace(m.packed().Bytes()); err != nil {
		return err
	}
	level, err := m.packed().Beside(f.series.folder())
	if err != nil {
		return err
	}
	f.file, err = f.series.create()
	if err != nil {
		return err
	}
	// Windows would refuse to write the first byte of a file that is locked.
	if err := f.append(replay.Signature()); err != nil {
		return err
	}
	f.lock = fileLock(f.file.Name())
	_, _ = f.lock.TryRLock() // on a file system without locks, deleteIfIdle deletes nothing either
	return f.append(m.opening()[0], level)
}

func writeRecords(to io.Writer, records ...replay.Record) error {
	for _, record := range records {
		if _, err := to.Write(record); err != nil {
			return err
		}
	}
	return nil
}

func (f *fileWriter) close() {
	if f == nil {
		return
	}
	close(f.queue)
	select {
	case <-f.done:
	case <-time.After(closeTimeout):
		f.log.Warn("the replay is cut short", "path", f.series.path, "reason", "the disk is too slow")
	}
}
