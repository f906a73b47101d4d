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
)

const (
	// The disk may fall behind by this much, which is over ten minutes of a full match.
	maxQueuedBytes  = 16 << 20
	maxQueuedPieces = 1024
	closePatience   = 5 * time.Second
	// upkeepInterval is how often old replays are looked for and the disk is measured, even with no one playing.
	upkeepInterval = time.Minute
)

// A disk writes each match to its file, on a goroutine that may hang without harm.
type disk struct {
	log    *slog.Logger
	queue  chan piece
	queued atomic.Int64
	done   chan struct{}
	// dropped is the match that outran the disk. It belongs to the encoder's goroutine.
	dropped *match

	// stopped is set from a failure until the next match begins well, and stops counts the failures.
	stopped atomic.Bool
	stops   atomic.Uint64

	series series
	// stream is set if the path is a pipe or a device, to which no limit applies.
	stream bool
	// file is that of match, or nil once that has ended or failed. It is playable once it has a scene.
	file     *os.File
	lock     *flock.Flock
	match    *match
	playable bool
}

// newDisk checks that a file can be made, and leaves none. The caller starts run.
func newDisk(path string, limits Limits, log *slog.Logger) (*disk, error) {
	d := &disk{
		log: log, queue: make(chan piece, maxQueuedPieces), done: make(chan struct{}),
		series: series{Limits: limits, path: path, log: log, space: diskSpace},
	}
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder: name a file in it, such as %s", path, filepath.Join(path, "match.srep"))
	}
	d.stream = err == nil && !info.Mode().IsRegular()
	if d.stream {
		return d, nil
	}
	trial, err := d.series.create()
	if err == nil {
		d.series.discard(trial)
	} else if !errors.Is(err, syscall.ENOSPC) { // a full disk stops a start no more than it does a match
		return nil, err
	}
	return d, nil
}

// add never waits. A match that finds the queue full loses the rest of its pieces, so its file has no gap.
func (d *disk) add(p piece) {
	if p.match == d.dropped {
		return
	}
	if d.queued.Load() > maxQueuedBytes || len(d.queue) == cap(d.queue) {
		d.dropped = p.match
		d.log.Warn(stopped, "path", d.series.path, "reason", "the disk is too slow")
		d.noteStop()
		return
	}
	d.queued.Add(int64(len(p.record)))
	d.queue <- p
}

// noteStop does nothing to a nil disk.
func (d *disk) noteStop() {
	if d != nil {
		d.stopped.Store(true)
		d.stops.Add(1)
	}
}

func (d *disk) run() {
	defer close(d.done)
	defer d.release()
	upkeep := time.NewTicker(upkeepInterval)
	defer upkeep.Stop()
	for {
		select {
		case p, open := <-d.queue:
			if !open {
				return
			}
			d.take(p)
			d.queued.Add(-int64(len(p.record)))
		case now := <-upkeep.C:
			if !d.stream {
				d.series.prune(0, now)
				_ = d.series.checkSpace(0) // for the metric; the next write acts on it
			}
		}
	}
}

// take gives up on a match at its first failure.
func (d *disk) take(p piece) {
	err := d.write(p)
	if err == nil {
		return
	}
	d.release()
	d.noteStop()
	d.log.Warn(stopped, "path", d.series.path, "reason", err)
}

// release closes the file, and deletes it if it has nothing to play.
func (d *disk) release() {
	if d.lock != nil {
		d.lock.Close()
		d.lock = nil
	}
	switch {
	case d.file == nil:
	case d.playable || d.stream:
		d.file.Close()
	default:
		d.series.discard(d.file)
	}
	d.file = nil
}

func (d *disk) write(p piece) error {
	if p.match != d.match {
		if err := d.begin(p.match); err != nil {
			return err
		}
	}
	if d.file == nil {
		return nil
	}
	if err := d.append(p.record); err != nil {
		return err
	}
	if !p.last {
		d.playable = d.playable || p.record.IsSegment()
		return nil
	}
	if !d.stream {
		if err := d.file.Sync(); err != nil {
			return err
		}
	}
	if d.playable {
		d.log.Info("replay saved", "file", d.file.Name())
	}
	d.release()
	return nil
}

func (d *disk) append(records ...replay.Record) error {
	for _, record := range records {
		if !d.stream {
			if err := d.series.reserve(len(record), time.Now()); err != nil {
				return err
			}
		}
		if _, err := d.file.Write(record); err != nil {
			return err
		}
	}
	return nil
}

func (d *disk) begin(m *match) error {
	d.release()
	d.match = m
	d.playable = false
	begin := d.beginFile
	if d.stream {
		begin = d.beginStream
	}
	if err := begin(m); err != nil {
		return err
	}
	d.stopped.Store(false)
	d.log.Info("recording", "file", d.file.Name())
	return nil
}

func (d *disk) beginStream(m *match) (err error) {
	d.file, err = os.OpenFile(d.series.path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return d.append(append([]replay.Record{replay.Signature()}, m.opening()...)...)
}

func (d *disk) beginFile(m *match) error {
	d.series.prune(0, time.Now())
	if err := d.series.checkSpace(m.packed().Bytes()); err != nil {
		return err
	}
	level, err := m.packed().Beside(d.series.folder())
	if err != nil {
		return err
	}
	d.file, err = d.series.create()
	if err != nil {
		return err
	}
	// Windows would refuse to write the first byte of a file that is locked.
	if err := d.append(replay.Signature()); err != nil {
		return err
	}
	d.lock = fileLock(d.file.Name())
	_, _ = d.lock.TryRLock() // where nothing can be locked, nothing is deleted either
	return d.append(m.opening()[0], level)
}

func writeRecords(to io.Writer, records ...replay.Record) error {
	for _, record := range records {
		if _, err := to.Write(record); err != nil {
			return err
		}
	}
	return nil
}

func (d *disk) close() {
	if d == nil {
		return
	}
	close(d.queue)
	select {
	case <-d.done:
	case <-time.After(closePatience):
		d.log.Warn("the replay is cut short", "path", d.series.path, "reason", "the disk is too slow")
	}
}
