package record

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/salient-net/salient/core/recording/replay"
)

// The default floor of free space is a tenth of the disk, up to maxDefaultFloorBytes.
const (
	defaultFloorShare    = 10
	maxDefaultFloorBytes = 512 << 20
)

var (
	errLowSpace = errors.New("the disk is down to its floor of free space")
	errTooLarge = errors.New("the replays in use are at their limit of size")
)

// Limits bound what replay files may take of a disk.
type Limits struct {
	// MinFreeBytes is the free space at which recording stops, or zero for the default.
	MinFreeBytes int64
	// Replays older than MaxAge are deleted, and so are the oldest beyond MaxBytes. Zero deletes nothing.
	MaxAge   time.Duration
	MaxBytes int64
}

// A series is the replay files of one path: match.srep, match-0002.srep, and so on. It names them, and keeps them
// within the limits. Only the fileWriter's goroutine may use it, apart from limits, freeBytes and checkSpace.
type series struct {
	limits atomic.Pointer[Limits]
	path   string
	log    *slog.Logger
	space  func(folder string) (free, total int64, err error)

	// number is the sequence number of the last file made.
	number int
	// bytes is the size of all the files at the last prune, plus what has been reserved since.
	bytes     int64
	freeBytes atomic.Int64
}

func (s *series) folder() string { return filepath.Dir(s.path) }

// create makes the next file that does not exist, for its owner alone: a replay has names and chat.
func (s *series) create() (*os.File, error) {
	for number := s.number + 1; ; number++ {
		name, extension := s.path, filepath.Ext(s.path)
		if number > 1 {
			name = fmt.Sprintf("%s-%04d%s", strings.TrimSuffix(name, extension), number, extension)
		}
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			s.number = number
		}
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
	}
}

// discard deletes the file that create made last, and frees its number.
func (s *series) discard(file *os.File) {
	file.Close()
	os.Remove(file.Name())
	s.number--
}

// checkSpace returns an error if writing so many bytes would take the disk under its floor.
func (s *series) checkSpace(size int) error {
	free, total, err := s.space(s.folder())
	if err != nil {
		return fmt.Errorf("measure the disk of %s: %w", s.folder(), err)
	}
	s.freeBytes.Store(free)
	floor := s.limits.Load().MinFreeBytes
	if floor == 0 {
		floor = min(total/defaultFloorShare, maxDefaultFloorBytes)
	}
	// Some network file systems report no size at all.
	if total > 0 && free-int64(size) < floor {
		return fmt.Errorf("%w: %d KiB are free, %d KiB are to be written, and the floor is %d KiB", errLowSpace, free>>10, (size+1023)>>10, floor>>10)
	}
	return nil
}

// reserve makes room for a write within the limits, or says why there is none.
func (s *series) reserve(size int, now time.Time) error {
	if s.overSize(size) {
		s.prune(size, now)
	}
	if s.overSize(size) {
		return errTooLarge
	}
	if err := s.checkSpace(size); err != nil {
		return err
	}
	s.bytes += int64(size)
	return nil
}

func (s *series) overSize(extra int) bool {
	limit := s.limits.Load().MaxBytes
	return limit > 0 && s.bytes+int64(extra) > limit
}

// prune deletes the files that are too old, and then the oldest until extra bytes fit.
func (s *series) prune(extra int, now time.Time) {
	limits := s.limits.Load()
	if limits.MaxAge == 0 && limits.MaxBytes == 0 {
		return
	}
	files, err := s.list()
	if err != nil {
		s.log.Warn("old replays cannot be listed", "error", err)
		return
	}
	s.bytes = 0
	for _, file := range files {
		s.bytes += file.Size()
	}
	for _, file := range files {
		tooOld := limits.MaxAge > 0 && now.Sub(file.ModTime()) > limits.MaxAge
		if !tooOld && !s.overSize(extra) {
			return
		}
		path := filepath.Join(s.folder(), file.Name())
		if deleted, err := deleteIfIdle(path); err != nil {
			s.log.Warn("an old replay cannot be deleted", "error", err)
		} else if deleted {
			s.bytes -= file.Size()
			s.log.Info("old replay deleted", "file", path)
		}
	}
}

// list returns the replays that have a name of the series, oldest first.
func (s *series) list() (files []fs.FileInfo, err error) {
	extension := filepath.Ext(s.path)
	stem := strings.TrimSuffix(filepath.Base(s.path), extension)
	named, err := regexp.Compile("^" + regexp.QuoteMeta(stem) + `(-\d{4,})?` + regexp.QuoteMeta(extension) + "$")
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(s.folder())
	for _, entry := range entries {
		if !entry.Type().IsRegular() || !named.MatchString(entry.Name()) || !isReplay(filepath.Join(s.folder(), entry.Name())) {
			continue
		}
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortStableFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	return files, err
}

func isReplay(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	magic := make([]byte, len("SREP"))
	_, err = io.ReadFull(file, magic)
	return err == nil && bytes.HasPrefix(replay.Signature(), magic)
}

// fileLock returns a replay's lock. The server that writes the file holds it shared, and one that would delete it
// takes it exclusively. Servers may share a path, and the file that an idle one has open can be the oldest.
func fileLock(path string) *flock.Flock { return flock.New(path, flock.SetFlag(os.O_RDWR)) }

func deleteIfIdle(path string) (deleted bool, err error) {
	lock := fileLock(path)
	idle, err := lock.TryLock()
	if !idle {
		return false, err
	}
	err = errors.Join(lock.Unlock(), os.Remove(path))
	return err == nil, err
}
