package record

import (
	"path/filepath"
	"sync"
	"time"
)

// nameTimeout is how long it may take to compress a map and make its replay's file.
const nameTimeout = 3 * time.Second

// A fileName is the name of a match's file, which is known only once that has been made.
type fileName struct {
	once  sync.Once
	known chan struct{}
	path  string
	// waited lets only the first caller of get wait, in case the disk hangs.
	waited sync.Once
}

// set takes the file's path, or nothing if there will be no file. Later calls do nothing.
func (n *fileName) set(path string) {
	n.once.Do(func() {
		n.path = path
		close(n.known)
	})
}

// get returns the name without its folder, or nothing.
func (n *fileName) get() string {
	n.waited.Do(func() {
		select {
		case <-n.known:
		case <-time.After(nameTimeout):
		}
	})
	select {
	case <-n.known:
		if n.path != "" {
			return filepath.Base(n.path)
		}
	default:
	}
	return ""
}
