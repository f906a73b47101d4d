package stream

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/salient-net/salient/server/internal/ops/statefile"
)

const (
	// header is the first line of each file.
	header    = `{"format":"salient-evidence","version":1}` + "\n"
	extension = ".jsonl"
	// A file is the unit of deletion, so it holds a small part of the limit and at most a day.
	filesInLimit = 16
	maxFileBytes = 4 << 20
	maxFileAge   = 24 * time.Hour
	// blockBytes is the least that a file takes of a disk.
	blockBytes = 4096
	// The evidence leaves the end of a disk to bans and results: a twentieth of it, up to maxFloorBytes. That is less
	// than replays leave, so it goes on after they have stopped.
	floorShare    = 20
	maxFloorBytes = 32 << 20
	// maxNeighbours is how many servers may ask for one folder at a time.
	maxNeighbours = 1024
)

// A segment is one file, which is named for the cursor of its first record.
type segment struct {
	first uint64
	// end is the cursor that follows its last record, or zero if that is not known.
	end      uint64
	bytes    int64
	modified time.Time
}

// files is a stream's folder. Only the writer's goroutine may use it, apart from list and read.
type files struct {
	folder string
	lock   *flock.Flock
	space  func(folder string) (free, total int64, err error)
	// open is the last segment's file, or nil if the next record starts a new one.
	open     *os.File
	openedAt time.Time

	mu       sync.Mutex
	segments []segment
}

// openFiles locks a folder, and returns it with the cursor that follows its last record.
func openFiles(folder string) (_ *files, next uint64, err error) {
	f := &files{space: statefile.DiskSpace}
	if err := f.claim(folder); err != nil {
		return nil, 0, fmt.Errorf("cannot keep evidence: %w", err)
	}
	next, err = f.scan()
	if err != nil {
		f.close()
		return nil, 0, fmt.Errorf("cannot keep evidence: %w", err)
	}
	return f, next, nil
}

func (f *files) claim(folder string) error {
	f.folder = folder
	for number := 2; number <= maxNeighbours; number++ {
		if err := os.MkdirAll(f.folder, 0o700); err != nil {
			return err
		}
		f.lock = flock.New(filepath.Join(f.folder, "lock"))
		if locked, err := f.lock.TryLock(); locked || err != nil {
			return err
		}
		f.folder = fmt.Sprintf("%s-%d", folder, number)
	}
	return fmt.Errorf("%d servers are using %s", maxNeighbours, folder)
}

func (f *files) scan() (next uint64, err error) {
	entries, err := os.ReadDir(f.folder)
	if err != nil {
		return 0, err
	}
	for _, entry := range entries {
		first, _ := strconv.ParseUint(strings.TrimSuffix(entry.Name(), extension), 10, 53)
		if info, err := entry.Info(); err == nil && first > 0 && entry.Name() == fileName(first) {
			f.segments = append(f.segments, segment{first: first, bytes: info.Size(), modified: info.ModTime()})
		}
	}
	if len(f.segments) == 0 {
		return 1, nil
	}
	last := f.segments[len(f.segments)-1]
	records, err := f.read(last, func([]byte) bool { return true })
	if err != nil || len(records) == 0 {
		return last.first, err
	}
	f.last().end = max(last.first, records[len(records)-1].Cursor) + 1
	return f.last().end, nil
}

func fileName(first uint64) string { return fmt.Sprintf("%016d%s", first, extension) }

func (f *files) path(s segment) string { return filepath.Join(f.folder, fileName(s.first)) }

// list returns the segments, oldest first.
func (f *files) list() []segment {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.segments)
}

// read returns the records of the lines that mayMatch accepts. It skips a line that a crash has cut short, and a file
// that has been deleted.
func (f *files) read(s segment, mayMatch func(line []byte) bool) ([]Record, error) {
	data, err := os.ReadFile(f.path(s))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var records []Record
	for line := range bytes.Lines(data) {
		var entry struct {
			Record
			Version int `json:"version"`
		}
		switch {
		case !mayMatch(line) || json.Unmarshal(line, &entry) != nil:
		case entry.Version > 1:
			return nil, fmt.Errorf("%s has version %d, which a later release wrote", f.path(s), entry.Version)
		case entry.Cursor != 0:
			records = append(records, entry.Record)
		}
	}
	return records, nil
}

// append writes records, and returns how many it has written whole.
func (f *files) append(records []Record, limits Limits, now time.Time) (saved int, err error) {
	if len(records) == 0 {
		return 0, nil
	}
	// What is written to a file that someone has deleted or moved would never be read.
	if f.open != nil {
		if _, err := os.Stat(f.path(*f.last())); err != nil {
			f.closeFile()
		}
	}
	if err := f.checkSpace(); err != nil {
		return 0, err
	}
	fileBytes := min(limits.MaxBytes/filesInLimit, maxFileBytes)
	for i := range records {
		if f.open == nil || f.last().end != records[i].Cursor || f.last().bytes >= fileBytes || now.Sub(f.openedAt) >= maxFileAge {
			if err := f.start(records[i].Cursor, now); err != nil {
				return i, err
			}
		}
		if err := f.write(records[i].line(), records[i].Cursor+1, now); err != nil {
			return i, err
		}
	}
	return len(records), nil
}

// checkSpace lets a disk that cannot be measured be written, which then tells what is wrong with it.
func (f *files) checkSpace() error {
	if free, total, err := f.space(f.folder); err == nil && free < min(total/floorShare, maxFloorBytes) {
		return fmt.Errorf("the disk of %s has only %d MiB free, which is left to bans and results", f.folder, free>>20)
	}
	return nil
}

func (f *files) last() *segment { return &f.segments[len(f.segments)-1] }

// start begins the file of the records from a cursor on. One of that name has no whole record, and is replaced. So is a
// last one that got no record, as a disk that takes files and refuses writes would collect one for each try.
func (f *files) start(first uint64, now time.Time) error {
	f.closeFile()
	if err := os.MkdirAll(f.folder, 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(f.path(segment{first: first}), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	f.open = file
	f.openedAt = now
	replaced := first
	if len(f.segments) > 0 && f.last().end == f.last().first && f.last().first != first && os.Remove(f.path(*f.last())) == nil {
		replaced = f.last().first
	}
	f.mu.Lock()
	f.segments = slices.DeleteFunc(f.segments, func(s segment) bool { return s.first == first || s.first == replaced })
	f.segments = append(f.segments, segment{first: first, end: first})
	f.mu.Unlock()
	return f.write([]byte(header), first, now)
}

// write adds a line, after which the next record has the cursor end. It ends the file if it fails, so that nothing
// follows half a line.
func (f *files) write(line []byte, end uint64, now time.Time) error {
	written, err := f.open.Write(line)
	f.mu.Lock()
	f.last().bytes += int64(written)
	f.last().modified = now
	if err == nil {
		f.last().end = end
	}
	f.mu.Unlock()
	if err != nil {
		f.closeFile()
	}
	return err
}

// prune deletes the oldest files that are beyond the limits. One always stays, if only to name the next cursor. A
// MaxBytes of zero deletes none by size, as a host may have taken it for no limit.
func (f *files) prune(limits Limits, now time.Time, next uint64) error {
	expired := func(s segment) bool { return limits.MaxAge > 0 && now.Sub(s.modified) > limits.MaxAge }
	if len(f.segments) > 0 && expired(*f.last()) && f.last().first != next {
		if err := f.start(next, now); err != nil {
			return err
		}
	}
	var total int64
	for _, s := range f.segments {
		total += max(s.bytes, blockBytes)
	}
	for len(f.segments) > 1 && (limits.MaxBytes > 0 && total > limits.MaxBytes || expired(f.segments[0])) {
		if err := os.Remove(f.path(f.segments[0])); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		total -= max(f.segments[0].bytes, blockBytes)
		f.mu.Lock()
		f.segments = f.segments[1:]
		f.mu.Unlock()
	}
	return nil
}

func (f *files) closeFile() {
	if f.open != nil {
		_ = f.open.Sync() // what the disk has refused by now cannot be written again
		f.open.Close()
		f.open = nil
	}
}

func (f *files) close() {
	f.closeFile()
	f.lock.Close()
}
