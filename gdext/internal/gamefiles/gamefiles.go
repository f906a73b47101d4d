// Package gamefiles lets goroutines read the game's own files, which only the engine can find in an exported
// pack. Each read becomes a request, which a thread of the addon takes and answers. The package makes no call
// into Godot, and the main thread has no part in a read.
package gamefiles

import (
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// An Op is what a request asks for.
type Op int

// The requests.
const (
	// Measure is answered with the size of the file at Path, or -1.
	Measure Op = iota
	// List is answered with the names in the folder at Path, one to a line. That of a folder ends in a slash.
	List
	// Read is answered with the next piece of the file that has the Handle, or with nothing at its end. The first
	// opens Path. A size of -1 says that it cannot be read.
	Read
	// Close says that the Handle will not be read again.
	Close
)

// A Request waits for one Answer.
type Request struct {
	Op Op
	// Path is relative, and cannot escape the root.
	Path   string
	Handle int64
	answer chan answer
}

type answer struct {
	size int64
	data []byte
}

// An FS is an fs.FS that is safe for concurrent use. The zero value is stopped: all its reads fail.
type FS struct {
	serving atomic.Pointer[service]
	handles atomic.Int64
}

// A service is the state of an FS between a Start and its Stop.
type service struct {
	requests chan Request
	stopped  chan struct{}
	// taken is used only by the thread that answers requests.
	taken Request
}

// Start makes reads wait for Next and Answer, which one thread must call in turn until Stop.
func (f *FS) Start() {
	f.Stop()
	f.serving.Store(&service{requests: make(chan Request), stopped: make(chan struct{})})
}

// Stop fails the reads that wait, and ends Next.
func (f *FS) Stop() {
	if s := f.serving.Swap(nil); s != nil {
		close(s.stopped)
	}
}

// Next waits for a request. It reports false once the FS is stopped.
func (f *FS) Next() (Request, bool) {
	s := f.serving.Load()
	if s == nil {
		return Request{}, false
	}
	select {
	case s.taken = <-s.requests:
		return s.taken, true
	case <-s.stopped:
		return Request{}, false
	}
}

// Answer answers the request that Next last returned, and keeps data.
func (f *FS) Answer(size int64, data []byte) {
	if s := f.serving.Load(); s != nil && s.taken.answer != nil {
		s.taken.answer <- answer{size, data}
		s.taken = Request{}
	}
}

func (f *FS) ask(op Op, name string, handle int64) (answer, error) {
	s := f.serving.Load()
	failure := &fs.PathError{Op: "read", Path: name, Err: fs.ErrClosed}
	if !fs.ValidPath(name) {
		failure.Err = fs.ErrInvalid
		return answer{}, failure
	}
	if s == nil {
		return answer{}, failure
	}
	request := Request{Op: op, Path: name, Handle: handle, answer: make(chan answer, 1)}
	select {
	case s.requests <- request:
	case <-s.stopped:
		return answer{}, failure
	}
	select {
	case a := <-request.answer:
		if a.size >= 0 {
			return a, nil
		}
		failure.Err = fs.ErrNotExist
	case <-s.stopped:
	}
	return answer{}, failure
}

// Stat implements fs.StatFS. The only folder that it knows is the root.
func (f *FS) Stat(name string) (fs.FileInfo, error) {
	if name == "." {
		return info{name: name, mode: fs.ModeDir}, nil
	}
	a, err := f.ask(Measure, name, 0)
	if err != nil {
		return nil, err
	}
	return info{name: path.Base(name), size: a.size}, nil
}

// ReadDir implements fs.ReadDirFS. Its entries have no sizes.
func (f *FS) ReadDir(name string) ([]fs.DirEntry, error) {
	a, err := f.ask(List, name, 0)
	if err != nil {
		return nil, err
	}
	var entries []fs.DirEntry
	for line := range strings.Lines(string(a.data)) {
		entry := info{name: strings.TrimSuffix(line, "\n")}
		if folder, ok := strings.CutSuffix(entry.name, "/"); ok {
			entry = info{name: folder, mode: fs.ModeDir}
		}
		entries = append(entries, fs.FileInfoToDirEntry(entry))
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

// Open implements fs.FS, for files alone.
func (f *FS) Open(name string) (fs.File, error) {
	stat, err := f.Stat(name)
	if err != nil {
		return nil, err
	}
	return &file{files: f, path: name, handle: f.handles.Add(1), info: stat}, nil
}

type file struct {
	files  *FS
	path   string
	handle int64
	info   fs.FileInfo
	// unread is what is left of the last piece.
	unread []byte
}

func (f *file) Stat() (fs.FileInfo, error) { return f.info, nil }

func (f *file) Read(p []byte) (int, error) {
	if len(f.unread) == 0 {
		a, err := f.files.ask(Read, f.path, f.handle)
		if err != nil {
			return 0, err
		}
		if len(a.data) == 0 {
			return 0, io.EOF
		}
		f.unread = a.data
	}
	n := copy(p, f.unread)
	f.unread = f.unread[n:]
	return n, nil
}

func (f *file) Close() error {
	_, err := f.files.ask(Close, f.path, f.handle)
	return err
}

type info struct {
	name string
	size int64
	mode fs.FileMode
}

func (i info) Name() string      { return i.name }
func (i info) Size() int64       { return i.size }
func (i info) Mode() fs.FileMode { return i.mode }
func (i info) IsDir() bool       { return i.mode.IsDir() }
func (info) ModTime() time.Time  { return time.Time{} }
func (info) Sys() any            { return nil }
