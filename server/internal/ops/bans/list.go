package bans

import (
	"errors"
	"io/fs"
	"log/slog"
	"net/netip"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/salient-net/salient/core/common/statedir"
)

// A Fleet is a second source of entries, which several servers share. It keeps identities, and no addresses. None of
// its methods waits for a disk or a socket, and Find is cheap enough for the tick loop.
type Fleet interface {
	Find(kind Kind, identity string, now time.Time) (Entry, bool)
	All(kind Kind, now time.Time) []Entry
	// Add and Lift take effect on this server before they return.
	Add(Entry) error
	Lift(kind Kind, identity, by string) error
}

// A List is the entries of the file, plus the changes that are not yet saved, plus those of a fleet. A change is in
// force whether or not it can be saved. Any goroutine may use a List. Find, FindBan, All, Count and Unsaved never
// block.
type List struct {
	path    string // empty for a list in memory
	log     *slog.Logger
	fleet   Fleet // nil if there is none
	inForce atomic.Pointer[index]
	unsaved atomic.Int64

	mu      sync.Mutex
	saved   document
	seen    fs.FileInfo // the file as it was last read or written, or nil if there was none
	changes []change
}

// A change sets the entry for a key, or lifts it if entry is nil.
type change struct {
	key   key
	entry *Entry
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

// SetFleet adds a second source. It must come before any other goroutine uses the list.
func (l *List) SetFleet(f Fleet) { l.fleet = f }

// Find returns the entry of a kind for an identity. Of the file's and the fleet's, it is the one that lasts longer.
func (l *List) Find(kind Kind, identity string, now time.Time) (Entry, bool) {
	if identity == "" {
		return Entry{}, false
	}
	own, found := l.inForce.Load().find(key{kind: kind, identity: identity}, now)
	if l.fleet != nil {
		if shared, ok := l.fleet.Find(kind, identity, now); ok && (!found || shared.Outlasts(own)) {
			return shared, true
		}
	}
	return own, found
}

// FindBan returns a ban that covers an identity or an address. Either may be zero.
func (l *List) FindBan(identity string, address netip.Addr, now time.Time) (Entry, bool) {
	if ban, ok := l.Find(Ban, identity, now); ok {
		return ban, true
	}
	return l.inForce.Load().findAddress(address, now)
}

// All returns the entries of a kind that are in force: the file's, oldest first, and then the fleet's.
func (l *List) All(kind Kind, now time.Time) []Entry {
	all := []Entry{}
	for _, e := range l.inForce.Load().entries {
		if e.Kind == kind && !e.Expired(now) {
			all = append(all, e)
		}
	}
	if l.fleet != nil {
		all = append(all, l.fleet.All(kind, now)...)
	}
	return all
}

// Count returns the length of All.
func (l *List) Count(kind Kind, now time.Time) (count int) {
	for _, e := range l.inForce.Load().entries {
		if e.Kind == kind && !e.Expired(now) {
			count++
		}
	}
	if l.fleet != nil {
		count += len(l.fleet.All(kind, now))
	}
	return count
}

// Unsaved returns how many changes to the file a restart would lose.
func (l *List) Unsaved() int { return int(l.unsaved.Load()) }

// HasFile reports whether the list outlasts the process.
func (l *List) HasFile() bool { return l.path != "" }

// Add puts an entry in force, in place of any of its kind for the same identity, or with no identity for the same
// range. If there is a fleet, an identity goes there, so that lifting it anywhere lifts it here. An entry with an
// address goes to the file too. Call Save to write that.
func (l *List) Add(e Entry, now time.Time) error {
	if err := e.Check(); err != nil {
		return err
	}
	if l.fleet == nil || e.Identity == "" {
		return l.AddHere(e, now)
	}
	if e.Address.IsValid() {
		if err := l.AddHere(e, now); err != nil {
			return err
		}
		e.Address = netip.Prefix{}
		return l.fleet.Add(e)
	}
	if err := l.fleet.Add(e); err != nil {
		return err
	}
	// One that stayed in the file would outlast a shorter replacement.
	err := l.liftEach(now, func(earlier Entry) bool { return earlier.key() == e.key() })
	if errors.Is(err, ErrNotListed) {
		return nil
	}
	return err
}

// AddAutomatic lists a ban by identity that the server has decided on: in the fleet, unless there is none or here is
// set. It takes nothing away, so it adds none in place of one that lasts as long or has an address.
func (l *List) AddAutomatic(e Entry, here bool, now time.Time) (added bool, err error) {
	if err := e.Check(); err != nil {
		return false, err
	}
	if l.fleet == nil || here {
		if earlier, ok := l.inForce.Load().find(e.key(), now); ok && (earlier.Address.IsValid() || !e.Outlasts(earlier)) {
			return false, nil
		}
		err = l.AddHere(e, now)
		return err == nil, err
	}
	if earlier, ok := l.fleet.Find(e.Kind, e.Identity, now); ok && !e.Outlasts(earlier) {
		return false, nil
	}
	err = l.fleet.Add(e)
	return err == nil, err
}

// AddHere is Add to the file alone.
func (l *List) AddHere(e Entry, now time.Time) error {
	if err := e.Check(); err != nil {
		return err
	}
	e.Source = ""
	e.Address = e.Address.Masked()
	l.mu.Lock()
	defer l.mu.Unlock()
	_ = l.read() // Save reports a file that cannot be read
	others := 0
	for _, other := range l.inForce.Load().entries {
		if other.key() != e.key() && !other.Expired(now) {
			others++
		}
	}
	if others >= MaxEntries {
		return ErrFull
	}
	return l.apply(now, change{e.key(), &e})
}

// Lift ends the entry of a kind for an identity, in the file and in the fleet. Call Save to write that.
func (l *List) Lift(kind Kind, identity, by string, now time.Time) error {
	err := l.liftEach(now, func(e Entry) bool { return e.Kind == kind && e.Identity == identity && identity != "" })
	if l.fleet == nil || err != nil && !errors.Is(err, ErrNotListed) {
		return err
	}
	if _, shared := l.fleet.Find(kind, identity, now); !shared {
		return err
	}
	return l.fleet.Lift(kind, identity, by)
}

// LiftAddress ends every ban that has exactly an address or a range, whether or not it has an identity too. Call Save
// to write that.
func (l *List) LiftAddress(address netip.Prefix, now time.Time) error {
	var identities []string
	err := l.liftEach(now, func(e Entry) bool {
		matches := e.Address == address && address.IsValid()
		if matches && e.Identity != "" {
			identities = append(identities, e.Identity)
		}
		return matches
	})
	if err != nil || l.fleet == nil {
		return err
	}
	for _, identity := range identities {
		if _, shared := l.fleet.Find(Ban, identity, now); shared {
			err = errors.Join(err, l.fleet.Lift(Ban, identity, ""))
		}
	}
	return err
}

func (l *List) liftEach(now time.Time, matches func(Entry) bool) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	unreadable := l.read() // if an entry is found, Save reports this error
	var lifts []change
	for _, e := range l.inForce.Load().entries {
		if !e.Expired(now) && matches(e) {
			lifts = append(lifts, change{key: e.key()})
		}
	}
	if len(lifts) == 0 {
		return errors.Join(ErrNotListed, unreadable)
	}
	return l.apply(now, lifts...)
}

func (l *List) apply(now time.Time, changes ...change) error {
	if len(l.changes)+len(changes) > MaxEntries {
		return ErrFull
	}
	for _, c := range changes {
		l.changes = slices.DeleteFunc(l.changes, func(earlier change) bool { return earlier.key == c.key })
		l.changes = append(l.changes, c)
	}
	l.publish()
	if l.path == "" {
		l.saved.entries = l.inForce.Load().current(now)
		l.changes = nil
		l.publish()
	}
	return nil
}

func (l *List) publish() {
	changed := map[key]bool{}
	for _, c := range l.changes {
		changed[c.key] = true
	}
	entries := slices.DeleteFunc(slices.Clone(l.saved.entries), func(e Entry) bool { return changed[e.key()] })
	for _, c := range l.changes {
		if c.entry != nil {
			entries = append(entries, *c.entry)
		}
	}
	l.inForce.Store(newIndex(entries))
	l.unsaved.Store(int64(len(l.changes)))
}
