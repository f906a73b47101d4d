package record

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/salient-net/salient/core/replay"
)

const (
	// The disk may fall behind by this much, which is over ten minutes of a full match.
	maxQueuedBytes  = 16 << 20
	maxQueuedPieces = 1024
	closePatience   = 5 * time.Second
)

// A disk writes each match to its file, on a goroutine that may hang without harm.
type disk struct {
	log    *slog.Logger
	queue  chan piece
	queued atomic.Int64
	done   chan struct{}
	// dropped is the match that outran the disk. It belongs to the encoder's goroutine.
	dropped *match

	path string
	// stream is set if the path is a pipe or a device. Otherwise number is that of the last file.
	stream bool
	number int
	// file is that of match. Before the first match it is the one that openDisk made.
	file  *os.File
	match *match
}

func openDisk(path string, log *slog.Logger) (*disk, error) {
	d := &disk{log: log, path: path, queue: make(chan piece, maxQueuedPieces), done: make(chan struct{})}
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder: name a file in it, such as %s", path, filepath.Join(path, "match.srep"))
	}
	if d.stream = err == nil && !info.Mode().IsRegular(); !d.stream {
		if d.file, err = d.create(); err != nil {
			return nil, err
		}
	}
	go d.run()
	return d, nil
}

// create makes the next file that does not exist: match.srep, match-0002.srep, and so on.
func (d *disk) create() (*os.File, error) {
	if d.stream {
		return os.OpenFile(d.path, os.O_WRONLY, 0)
	}
	for {
		name, extension := d.path, filepath.Ext(d.path)
		if d.number++; d.number > 1 {
			name = fmt.Sprintf("%s-%04d%s", strings.TrimSuffix(name, extension), d.number, extension)
		}
		if file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644); !errors.Is(err, fs.ErrExist) {
			return file, err
		}
	}
}

// add never waits. A match that finds the queue full loses the rest of its pieces, so its file has no gap.
func (d *disk) add(p piece) {
	if p.match == d.dropped {
		return
	}
	if d.queued.Load() > maxQueuedBytes || len(d.queue) == cap(d.queue) {
		d.dropped = p.match
		d.log.Warn(stopped, "path", d.path, "reason", "the disk is too slow")
		return
	}
	d.queued.Add(int64(len(p.record)))
	d.queue <- p
}

func (d *disk) run() {
	defer close(d.done)
	for p := range d.queue {
		if err := d.write(p); err != nil {
			d.log.Warn(stopped, "path", d.path, "reason", err)
			d.release()
		}
		d.queued.Add(-int64(len(p.record)))
	}
	if d.match == nil && d.file != nil {
		defer os.Remove(d.file.Name()) // the empty one of openDisk
	}
	d.release()
}

func (d *disk) release() {
	if d.file != nil {
		d.file.Close()
		d.file = nil
	}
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
	if _, err := d.file.Write(p.record); err != nil || !p.last {
		return err
	}
	if !d.stream {
		if err := d.file.Sync(); err != nil {
			return err
		}
	}
	d.log.Info("replay saved", "file", d.file.Name())
	d.release()
	return nil
}

func (d *disk) begin(m *match) (err error) {
	if d.match != nil {
		d.release()
	}
	if d.match = m; d.file == nil {
		if d.file, err = d.create(); err != nil {
			return err
		}
	}
	d.log.Info("recording", "file", d.file.Name())
	if _, err := d.file.Write(replay.Signature()); err != nil {
		return err
	}
	if d.stream {
		return writeRecords(d.file, m.opening()...)
	}
	level, err := m.packed().Beside(filepath.Dir(d.path))
	if err != nil {
		return err
	}
	return writeRecords(d.file, m.opening()[0], level)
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
		d.log.Warn("the replay is cut short", "path", d.path, "reason", "the disk is too slow")
	}
}
