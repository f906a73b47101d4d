package bans

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/text/cases"

	"github.com/salient-net/salient/core/common/names"
	"github.com/salient-net/salient/server/internal/ops/statefile"
)

// Limits of what is remembered of players who were here.
const (
	MaxVisitors = 20_000
	// VisitorAge is how long after their last visit a player is forgotten.
	VisitorAge = 30 * 24 * time.Hour
	maxNames   = 4
)

const (
	recentFile    = "players.json"
	recentVersion = 1
	// maxRecentBytes is enough for MaxVisitors players, with every name at its limit.
	maxRecentBytes = 32 << 20
)

// A Visitor is a player who is here, or was lately.
type Visitor struct {
	Identity string `json:"identity"`
	// Names are the last that they had, newest first. There is at least one.
	Names     []string   `json:"names"`
	Address   netip.Addr `json:"address,omitzero"`
	FirstSeen time.Time  `json:"first_seen"`
	LastSeen  time.Time  `json:"last_seen"`
}

// recentDocument is the form of the file.
type recentDocument struct {
	Version int       `json:"version"`
	Players []Visitor `json:"players"`
}

// Recent remembers the players who were here, so that an admin can name one who has left. Any goroutine may use it.
type Recent struct {
	path string // empty for one in memory

	// saving is held while the file is read or written, and guards seen.
	saving sync.Mutex
	seen   fs.FileInfo

	mu sync.Mutex
	// A Visitor's Names are replaced and never changed, so that callers can keep them.
	visitors map[string]Visitor
	unsaved  bool
}

// OpenRecent reads a state folder's players. With no folder, they last as long as the process. The Recent is valid even
// after an error, and never replaces a file that it cannot read.
func OpenRecent(folder string, now time.Time) (*Recent, error) {
	r := &Recent{visitors: map[string]Visitor{}}
	if folder == "" {
		return r, nil
	}
	r.path = filepath.Join(folder, recentFile)
	return r, r.read(now)
}

// See records that a player is here. One with no identity is ignored.
func (r *Recent) See(identity, name string, address netip.Addr, now time.Time) {
	if identity == "" {
		return
	}
	now = now.UTC().Truncate(time.Second)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.merge(Visitor{identity, []string{name}, address, now, now})
	r.unsaved = true
	// Forgetting sorts everyone, so it waits for a batch.
	if len(r.visitors) > MaxVisitors+MaxVisitors/10 {
		r.forget(now)
	}
}

// merge adds what is known of a player. The caller holds mu.
func (r *Recent) merge(newer Visitor) {
	older, known := r.visitors[newer.Identity]
	if older.LastSeen.After(newer.LastSeen) {
		older, newer = newer, older
	}
	if known && older.FirstSeen.Before(newer.FirstSeen) {
		newer.FirstSeen = older.FirstSeen
	}
	var all []string
	for _, name := range slices.Concat(newer.Names, older.Names) {
		if len(all) < maxNames && !slices.Contains(all, name) {
			all = append(all, name)
		}
	}
	newer.Names = all
	r.visitors[newer.Identity] = newer
}

// forget drops the players who are past the limits, and returns the rest, newest first. The caller holds mu.
func (r *Recent) forget(now time.Time) []Visitor {
	all := slices.AppendSeq([]Visitor{}, maps.Values(r.visitors))
	slices.SortFunc(all, newestFirst)
	for len(all) > MaxVisitors || len(all) > 0 && now.Sub(all[len(all)-1].LastSeen) > VisitorAge {
		delete(r.visitors, all[len(all)-1].Identity)
		all = all[:len(all)-1]
	}
	return all
}

func newestFirst(a, b Visitor) int {
	return cmp.Or(b.LastSeen.Compare(a.LastSeen), strings.Compare(a.Identity, b.Identity))
}

// Search returns up to limit players, newest first: those with an identity or an address, or with some text in a name,
// in any case. With no text, that is everyone.
func (r *Recent) Search(text string, limit int) []Visitor {
	folded := fold(text)
	addresses, _ := ParseAddress(text) // if it is no address, the zero range contains no one
	found := r.matching(func(v Visitor) bool {
		inName := slices.ContainsFunc(v.Names, func(name string) bool { return strings.Contains(fold(name), folded) })
		return inName || v.Identity == text || addresses.Contains(v.Address)
	})
	return found[:min(len(found), max(limit, 0))]
}

// Resolve returns the one player whom an admin means: by identity, or else by a whole name, or else by part of one.
func (r *Recent) Resolve(text string) (Visitor, error) {
	folded := fold(text)
	for _, matches := range []func(Visitor) bool{
		func(v Visitor) bool { return v.Identity == text },
		func(v Visitor) bool {
			return slices.ContainsFunc(v.Names, func(name string) bool { return fold(name) == folded })
		},
		func(v Visitor) bool {
			return text != "" && slices.ContainsFunc(v.Names, func(name string) bool { return strings.Contains(fold(name), folded) })
		},
	} {
		if found := r.matching(matches); len(found) == 1 {
			return found[0], nil
		} else if len(found) > 1 {
			return Visitor{}, ambiguous(text, found)
		}
	}
	return Visitor{}, fmt.Errorf("no one who was here lately is called %.64q", text)
}

func ambiguous(text string, found []Visitor) error {
	const maxShown = 5
	var shown []string
	for _, v := range found[:min(len(found), maxShown)] {
		shown = append(shown, fmt.Sprintf("%s (%q, last seen %s)", v.Identity, v.Names[0], v.LastSeen.UTC().Format("2006-01-02 15:04 UTC")))
	}
	return fmt.Errorf("%d players match %.64q, so give an identity: %s", len(found), text, strings.Join(shown, ", "))
}

func fold(text string) string { return cases.Fold().String(text) }

func (r *Recent) matching(matches func(Visitor) bool) []Visitor {
	r.mu.Lock()
	all := slices.AppendSeq([]Visitor{}, maps.Values(r.visitors))
	r.mu.Unlock()
	all = slices.DeleteFunc(all, func(v Visitor) bool { return !matches(v) })
	slices.SortFunc(all, newestFirst)
	return all
}

// Save takes in what other servers have written to the file, forgets the players who are past the limits, and writes
// the file if that or See has changed anything.
func (r *Recent) Save(now time.Time) error {
	r.saving.Lock()
	defer r.saving.Unlock()
	r.mu.Lock()
	before := len(r.visitors)
	r.unsaved = len(r.forget(now)) < before || r.unsaved
	unsaved := r.unsaved
	r.mu.Unlock()
	if r.path == "" {
		return nil
	}
	if !unsaved {
		return r.read(now)
	}
	return statefile.Locked(filepath.Dir(r.path), func() error {
		if err := r.read(now); err != nil {
			return err
		}
		return r.write(now)
	})
}

func (r *Recent) write(now time.Time) error {
	r.mu.Lock()
	all := r.forget(now)
	r.unsaved = false
	r.mu.Unlock()
	var file bytes.Buffer
	encoder := json.NewEncoder(&file)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(recentDocument{recentVersion, all})
	if err == nil {
		err = statefile.Replace(r.path, file.Bytes())
	}
	if err != nil {
		r.mu.Lock()
		r.unsaved = true
		r.mu.Unlock()
		return err
	}
	r.seen, _ = os.Stat(r.path)
	return nil
}

// read merges the file, if it has changed.
func (r *Recent) read(now time.Time) error {
	if isUnchanged(r.path, r.seen) {
		return nil
	}
	seen, _ := os.Stat(r.path)
	file, err := statefile.ReadText(r.path, maxRecentBytes)
	if errors.Is(err, fs.ErrNotExist) {
		r.seen = nil
		return nil
	} else if err != nil {
		return err
	}
	var found recentDocument
	if err := json.Unmarshal(file, &found); err != nil {
		return fmt.Errorf("%s is damaged: mend it or delete it: %w", r.path, err)
	}
	if found.Version != recentVersion {
		return fmt.Errorf("%s has version %d, and this release reads %d", r.path, found.Version, recentVersion)
	}
	for i, v := range found.Players {
		if err := v.check(); err != nil {
			return fmt.Errorf("%s is damaged: mend it or delete it: player %d: %w", r.path, i+1, err)
		}
	}
	r.seen = seen
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, v := range found.Players {
		r.merge(v)
	}
	before := len(r.visitors)
	r.unsaved = len(r.forget(now)) < before || r.unsaved
	return nil
}

func (v Visitor) check() error {
	unfit := func(name string) bool {
		return len(name) > names.MaxBytes || strings.ContainsFunc(name, unicode.IsControl)
	}
	if len(v.Names) == 0 || slices.ContainsFunc(v.Names, unfit) {
		return errors.New("a name is missing, too long or not printable")
	}
	return CheckIdentity(v.Identity)
}
