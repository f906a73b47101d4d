package bans

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/salient-net/salient/core/common/statedir"
	"github.com/salient-net/salient/server/internal/ops/statefile"
)

// A List is the bans of the file, plus the changes that are not yet saved. A change is in force whether or not it
// can be saved. Any goroutine may use a List; Find, All and Unsaved never block.
type List struct {
	path    string // empty for a list in memory
	log     *slog.Logger
	inForce atomic.Pointer[[]Ban]
	unsaved atomic.Int64

	mu      sync.Mutex
	saved   document
	seen    fs.FileInfo // the file as it was last read or written, or nil if there was none
	changes []change
}

// A change sets the ban for an address, or lifts it if ban is nil.
type change struct {
	address netip.Prefix
	ban     *Ban
}

// Open reads a state folder's list. With no folder, the list lasts as long as the process. Later changes to the
// file by others are logged.
func Open(folder string, log *slog.Logger) (*List, error) {
	l := &List{log: slog.New(slog.DiscardHandler)}
	l.publish()
	if folder != "" {
		l.path = filepath.Join(folder, statedir.BansFile)
	}
	err := l.read()
	l.log = log
	return l, err
}

// Find returns a ban that covers an address.
func (l *List) Find(address netip.Addr, now time.Time) (Ban, bool) {
	for _, ban := range *l.inForce.Load() {
		if ban.Address.Contains(address) && !ban.expired(now) {
			return ban, true
		}
	}
	return Ban{}, false
}

// All returns the bans in force, oldest first.
func (l *List) All(now time.Time) []Ban {
	return slices.DeleteFunc(append([]Ban{}, *l.inForce.Load()...), func(b Ban) bool { return b.expired(now) })
}

// Unsaved returns how many changes a restart would lose.
func (l *List) Unsaved() int { return int(l.unsaved.Load()) }

// HasFile reports whether the list outlasts the process.
func (l *List) HasFile() bool { return l.path != "" }

// Add puts a ban in force, replacing any for the same address or range. Call Save to write it.
func (l *List) Add(ban Ban, now time.Time) error {
	if err := errors.Join(CheckText("name", ban.Name), CheckText("reason", ban.Reason)); err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	_ = l.read() // Save reports a file that cannot be read
	if len(without(l.All(now), ban.Address)) >= MaxBans {
		return ErrFull
	}
	return l.apply(change{ban.Address, &ban}, now)
}

// Remove lifts the ban for an address or range. Call Save to write that.
func (l *List) Remove(address netip.Prefix, now time.Time) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	unreadable := l.read() // if the ban is found, Save reports this error
	if !slices.ContainsFunc(l.All(now), func(b Ban) bool { return b.Address == address }) {
		return errors.Join(ErrNotBanned, unreadable)
	}
	return l.apply(change{address: address}, now)
}

func (l *List) apply(c change, now time.Time) error {
	l.changes = slices.DeleteFunc(l.changes, func(earlier change) bool { return earlier.address == c.address })
	if len(l.changes) >= MaxBans {
		return ErrFull
	}
	l.changes = append(l.changes, c)
	l.publish()
	if l.path == "" {
		l.saved.bans = l.All(now)
		l.changes = nil
		l.publish()
	}
	return nil
}

func (l *List) publish() {
	changed := map[netip.Prefix]bool{}
	for _, c := range l.changes {
		changed[c.address] = true
	}
	bans := slices.DeleteFunc(slices.Clone(l.saved.bans), func(b Ban) bool { return changed[b.Address] })
	for _, c := range l.changes {
		if c.ban != nil {
			bans = append(bans, *c.ban)
		}
	}
	l.inForce.Store(&bans)
	l.unsaved.Store(int64(len(l.changes)))
}

func without(bans []Ban, address netip.Prefix) []Ban {
	return slices.DeleteFunc(bans, func(b Ban) bool { return b.Address == address })
}

// Save writes any changes, and drops the bans that are over. It starts from the file, so that it loses no
// other server's change. If it fails, the changes stay in force and wait for the next call.
func (l *List) Save(now time.Time) error {
	if l.Unsaved() == 0 || l.path == "" {
		return nil
	}
	// Take the folder's lock before the mutex, so that Add and Remove never wait for another server.
	return statefile.Locked(filepath.Dir(l.path), func() error {
		l.mu.Lock()
		defer l.mu.Unlock()
		if err := l.read(); err != nil {
			return err
		}
		written, err := l.saved.write(l.path, l.All(now))
		if err != nil {
			return err
		}
		l.seen, _ = os.Stat(l.path)
		l.saved = written
		l.changes = nil
		l.publish()
		return nil
	})
}

// LogUnsaved names each change that is about to be lost, so that a host can make it again.
func (l *List) LogUnsaved() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, c := range l.changes {
		if c.ban == nil {
			l.log.Error("an unban was never saved", "address", c.address)
		} else {
			l.log.Error("a ban was never saved", "address", c.address, "name", c.ban.Name, "notice", c.ban.Notice())
		}
	}
}

// Refresh reads the file again if another server or an editor has changed it. A file that cannot be read leaves
// the list as it was, and is reported once.
func (l *List) Refresh() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	info, _ := os.Stat(l.path)
	if info == nil && l.seen == nil ||
		info != nil && l.seen != nil && os.SameFile(info, l.seen) && info.ModTime().Equal(l.seen.ModTime()) && info.Size() == l.seen.Size() {
		return nil
	}
	return l.read()
}

func (l *List) read() error {
	if l.path == "" {
		return nil
	}
	l.seen, _ = os.Stat(l.path)
	found, err := readFile(l.path)
	if err != nil {
		return err
	}
	added := addressesOnlyIn(found.bans, l.saved.bans)
	lifted := addressesOnlyIn(l.saved.bans, found.bans)
	if found.text == nil && l.saved.text != nil {
		l.log.Warn("the ban list was deleted, which lifts its bans", "file", l.path, "lifted", summarize(lifted))
	} else if len(added)+len(lifted) > 0 {
		l.log.Info("the ban list was changed by an editor or another server", "file", l.path, "added", summarize(added), "lifted", summarize(lifted))
	}
	l.saved = found
	l.publish()
	return nil
}

// addressesOnlyIn returns the addresses of the bans that the second list lacks. A ban whose end has changed counts
// as a different one.
func addressesOnlyIn(these, notThose []Ban) (addresses []netip.Prefix) {
	type term struct {
		address netip.Prefix
		until   int64
	}
	excluded := map[term]bool{}
	for _, ban := range notThose {
		excluded[term{ban.Address, ban.Until.Unix()}] = true
	}
	for _, ban := range these {
		if !excluded[term{ban.Address, ban.Until.Unix()}] {
			addresses = append(addresses, ban.Address)
		}
	}
	return addresses
}

func summarize(addresses []netip.Prefix) string {
	const maxShown = 20
	if len(addresses) > maxShown {
		return fmt.Sprintf("%v and %d more", addresses[:maxShown], len(addresses)-maxShown)
	}
	return fmt.Sprint(addresses)
}
