package admins

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/salient-net/salient/core/common/securehttp"
	"github.com/salient-net/salient/core/common/statedir"
	"github.com/salient-net/salient/server/internal/ops/statefile"
)

// A FileError is a failure to read or write the list. It may name a path.
type FileError struct{ error }

// A List is the named admins. It is safe for concurrent use.
type List struct {
	// folder is empty for a list that is only in memory.
	folder  string
	log     *slog.Logger
	current atomic.Pointer[[]Admin]

	// mu is held while the file is read or written.
	mu sync.Mutex
	// stored is what the file had, and text is that unparsed.
	stored []Admin
	text   []byte
	// revoked has the admins who have been removed, and may still be in the file.
	revoked []securehttp.Verifier
	broken  bool
}

// Open reads a folder's list. With no folder, the list lasts only as long as the process.
func Open(folder string, log *slog.Logger) (*List, error) {
	l := &List{folder: folder, log: log}
	return l, l.read()
}

// HasFile reports whether the list outlasts the process.
func (l *List) HasFile() bool { return l.folder != "" }

// All returns the admins as of the last Refresh, and never blocks. The caller must not change them.
func (l *List) All() []Admin { return *l.current.Load() }

// Linked returns the admin that a player acts as. It never blocks.
func (l *List) Linked(identity string) (Admin, bool) {
	for _, a := range l.All() {
		if identity != "" && a.Identity == identity {
			return a, true
		}
	}
	return Admin{}, false
}

// Refresh takes in what an editor or another server has changed, and retries a removal that was not saved. While the
// file cannot be read, there are no admins, as the edit that broke it may have been meant to remove one.
func (l *List) Refresh() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.revoked) > 0 {
		_ = l.edit(slices.Clone) // Remove has reported the failure
	}
	err := l.read()
	if err != nil && !l.broken {
		l.log.Error("no named admin is let in until their list can be read", "error", err)
	}
	l.broken = err != nil
}

func (l *List) read() (err error) {
	defer l.publish()
	if l.folder == "" {
		return nil
	}
	text, err := readFile(l.folder)
	if err == nil && (len(text) == 0 || !bytes.Equal(text, l.text)) {
		l.stored, err = parse(text)
		if err != nil {
			err = fmt.Errorf("%s: %w", filepath.Join(l.folder, statedir.AdminsFile), err)
		}
	}
	l.text = text
	if err != nil {
		l.stored, l.text = nil, nil
	}
	return err
}

func (l *List) publish() {
	isRevoked := func(a Admin) bool { return slices.Contains(l.revoked, a.Verifier) }
	l.current.Store(new(slices.DeleteFunc(slices.Clone(l.stored), isRevoked)))
}

// edit changes the newest list and saves it. After an error, nothing has changed.
func (l *List) edit(change func([]Admin) []Admin) error {
	var invalid error
	apply := func() error {
		if err := l.read(); err != nil {
			return err
		}
		next := change(slices.Clone(l.All()))
		invalid = checkAll(next)
		if invalid != nil {
			return nil //nolint:nilerr // it is returned below, as it is no fault of the file
		}
		if l.HasFile() {
			if err := writeFile(l.folder, next); err != nil {
				return err
			}
		}
		l.stored, l.text = next, nil
		l.revoked = nil
		l.publish()
		return nil
	}
	var err error
	if l.HasFile() {
		err = statefile.Locked(l.folder, apply)
	} else {
		err = apply()
	}
	if err != nil {
		return FileError{err}
	}
	return invalid
}

// Add lists a new admin.
func (l *List) Add(a Admin) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.edit(func(all []Admin) []Admin { return append(all, a) })
}

// Replace changes an admin, unless someone else has done so since they were read.
func (l *List) Replace(old, changed Admin) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	found := false
	err := l.edit(func(all []Admin) []Admin {
		for i, a := range all {
			if a.Verifier == old.Verifier && a.Role == old.Role && a.Identity == old.Identity {
				all[i] = changed
				found = true
			}
		}
		return all
	})
	if err == nil && !found {
		return errors.New("someone else has just changed that admin")
	}
	return err
}

// Remove takes an admin off the list. It holds even after an error, and Refresh then keeps trying to save it.
func (l *List) Remove(a Admin) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.revoked = append(l.revoked, a.Verifier)
	l.publish()
	return l.edit(slices.Clone)
}
