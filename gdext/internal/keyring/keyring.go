// Package keyring owns the players' keys of a game that may be running several times. Each process locks the first
// files that no other has, so one window is always the same player, and a second window is another. It knows nothing
// of Godot, and leaves the files' format to package dial.
package keyring

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
)

// maxKeys is how many keys may be in use at once, by all of a game's processes together.
const maxKeys = 64

// ErrNotKept is what an error wraps if there is no key to lose, but none can be stored. The player may then go on with
// a key that lasts as long as the game runs.
var ErrNotKept = errors.New("the player's identity cannot be kept")

// A Ring lends out one process's keys, for one goroutine at a time. A file stays locked until the process ends, so
// that a game which changes its scene keeps its identity.
type Ring struct {
	folder string
	slots  []*slot
}

// A slot is a key's file that this process has locked.
type slot struct {
	path string
	lock *flock.Flock
	// key is zero until the file has been read.
	key  client.Key
	lent bool
}

// New returns a ring whose files are in a folder, which it makes when it is first needed.
func New(folder string) *Ring { return &Ring{folder: folder} }

// Peek returns the key that Borrow would.
func (r *Ring) Peek() (client.Key, error) {
	s, err := r.firstFree()
	if err != nil {
		return client.Key{}, err
	}
	return s.load()
}

// Borrow returns the first key that is not lent out. A damaged file is an error, and is renamed so that the next call
// makes a new key.
func (r *Ring) Borrow() (client.Key, error) {
	s, err := r.firstFree()
	if err != nil {
		return client.Key{}, err
	}
	key, err := s.load()
	if errors.Is(err, dial.ErrDamagedKey) {
		return key, s.archive(err)
	}
	s.lent = err == nil
	return key, err
}

// Return takes back a key from Borrow, and ignores any other.
func (r *Ring) Return(key client.Key) {
	for _, s := range r.slots {
		if s.key == key {
			s.lent = false
		}
	}
}

func (r *Ring) firstFree() (*slot, error) {
	if i := slices.IndexFunc(r.slots, func(s *slot) bool { return !s.lent }); i >= 0 {
		return r.slots[i], nil
	}
	if err := os.MkdirAll(r.folder, 0o700); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotKept, err)
	}
	for number := 1; number <= maxKeys; number++ {
		name := filepath.Join(r.folder, fmt.Sprint(number))
		lock := flock.New(name + ".in-use")
		taken, err := lock.TryLock()
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrNotKept, err)
		}
		if taken {
			s := &slot{path: name + ".key", lock: lock}
			r.slots = append(r.slots, s)
			return s, nil
		}
	}
	return nil, fmt.Errorf("%w: this game has %d players on this machine already", ErrNotKept, maxKeys)
}

func (s *slot) load() (_ client.Key, err error) {
	if s.key != (client.Key{}) {
		return s.key, nil
	}
	s.key, err = dial.LoadKey(s.path)
	if _, missing := os.Lstat(s.path); err != nil && errors.Is(missing, fs.ErrNotExist) {
		err = fmt.Errorf("%w: %w", ErrNotKept, err)
	}
	return s.key, err
}

// archive renames a damaged file, which may yet be repaired, and returns what to tell the player.
func (s *slot) archive(damage error) error {
	for number := 1; ; number++ {
		kept := fmt.Sprintf("%s.old-%d", s.path, number)
		if _, err := os.Lstat(kept); err == nil {
			continue
		}
		if os.Rename(s.path, kept) != nil {
			return fmt.Errorf("%w. Restore it, or move it away to play with a new identity", damage)
		}
		return fmt.Errorf("%w. Restore it, or try again to play with a new identity. It is kept as %s", damage, filepath.Base(kept))
	}
}
