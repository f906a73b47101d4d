package statefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"
)

const (
	// probeBytes is large enough to need a new block on any file system, so that a full disk shows.
	probeBytes = 8 << 10
	// A Prober's answer is up to probeInterval old. A probe that takes over probeTimeout has failed.
	probeInterval = time.Second
	probeTimeout  = 5 * time.Second
)

// MakeFolder creates a folder and its missing parents, for their owner alone. undo removes those that it created,
// if they are empty, and is valid even after an error.
func MakeFolder(path string) (undo func(), err error) {
	var missing []string
	for at := filepath.Clean(path); at != filepath.Dir(at); at = filepath.Dir(at) {
		if _, err := os.Lstat(at); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = append(missing, at)
	}
	undo = func() {
		for _, folder := range missing {
			os.Remove(folder)
		}
	}
	return undo, os.MkdirAll(path, 0o700)
}

// Probe returns an error if Locked and Replace would fail in a folder. It leaves nothing there.
func Probe(folder string) error {
	if lock, err := os.Open(filepath.Join(folder, lockFile)); err == nil {
		lock.Close()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	file, err := os.CreateTemp(folder, ".probe-*")
	if err != nil {
		return err
	}
	_, err = file.Write(make([]byte, probeBytes))
	return errors.Join(err, file.Close(), os.Remove(file.Name()))
}

// A Prober runs Probe for any number of goroutines, and caches the result. A disk that hangs blocks only one of
// them.
type Prober struct {
	Folder string

	mu      sync.Mutex
	began   time.Time
	running bool
	err     error
}

// Check returns the result of a recent Probe.
func (p *Prober) Check() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	since := time.Since(p.began)
	if p.running && since > probeTimeout {
		return errors.New("the disk does not answer")
	}
	if p.running || since < probeInterval {
		return p.err
	}
	p.began = time.Now()
	p.running = true
	p.mu.Unlock()
	err := Probe(p.Folder)
	p.mu.Lock()
	p.err = err
	p.running = false
	return err
}
