package server

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/server/internal/ops/settings"
	"github.com/salient-net/salient/server/mode"
)

// A RotationMatch is a Map, named as in Config.Map, with the Mode, Rules and ModeSettings that it is played with. Mode
// is the name of one of the server's modes. What it leaves out is as the server's other settings say. Its Name is what
// votes and admins call it, and defaults to the map's, with _ and the Mode if that is set.
type RotationMatch = settings.GivenEntry

// A RotationEntry describes a match that a server may play.
type RotationEntry struct {
	// Name is what ChangeMap and SetNextMap take.
	Name string `json:"name"`
	Map  string `json:"map"`
	Mode string `json:"mode"`
	// Playing marks the current match, and Next the one after it.
	Playing bool `json:"playing"`
	Next    bool `json:"next"`
}

// A content is what a server's matches are made of. A reload replaces it whole, and nothing changes it.
type content struct {
	code
	// usual is for a map that is not in the rotation.
	usual matchSettings
	// entries is the rotation, and is never empty.
	entries []entry
}

// matchSettings are how a map is played.
type matchSettings struct {
	rules rules.Rules
	// rulesText is for comparing them.
	rulesText []byte
	kind      mode.Kind
	settings  mode.Settings
	mapTeams  map[string]int
	fillBots  int
	botSkill  bot.Skill
}

// An entry is a match that can be played: one of the rotation, or any map with the usual settings.
type entry struct {
	// own is as in settings.Entry.
	name, mapName, own string
	matchSettings
}

// readContent reads the rules that the settings and their rotation name, which take the place of the Config's.
func (s *source) readContent(from *settings.Settings, compiled code) (_ *content, err error) {
	c := &content{code: compiled}
	c.usual, err = compiled.readMatch(from, s.config.Rules)
	if err != nil {
		return nil, err
	}
	for _, listed := range from.Entries() {
		e := entry{name: listed.Name, mapName: listed.Map, own: listed.Own, matchSettings: c.usual}
		if listed.Own != "" {
			e.matchSettings, err = compiled.readMatch(listed.Settings, cmp.Or(listed.Rules, s.config.Rules))
			if err != nil {
				return nil, fmt.Errorf("%w (in the rotation's entry %s)", err, e.name)
			}
		}
		c.entries = append(c.entries, e)
	}
	return c, nil
}

// readMatch uses the given rules, which may be nil for the defaults, unless the settings name a file.
func (c code) readMatch(from *settings.Settings, given *rules.Rules) (matchSettings, error) {
	read, err := from.ReadRules(*cmp.Or(given, new(rules.Default())))
	if err == nil {
		read, err = c.game.FillRules(read)
	}
	if err != nil {
		return matchSettings{}, err
	}
	chosen := slices.IndexFunc(c.kinds, func(kind mode.Kind) bool { return kind.Name == from.Mode })
	skill, _ := bot.ParseSkill(from.BotSkill) // the settings have been checked
	return matchSettings{
		rules: read, rulesText: read.TOML(), kind: c.kinds[chosen], settings: from.Match, mapTeams: from.MapTeams,
		fillBots: from.FillBots, botSkill: skill,
	}, nil
}

// sameScripts reports whether two codes of one source are the same.
func (c code) sameScripts(other code) bool {
	if c.scripts == nil || other.scripts == nil {
		return c.scripts == other.scripts
	}
	return reflect.DeepEqual(c.scripts.Files, other.scripts.Files)
}

// sameMatch reports whether a match can go on under other settings. Its bots can change as it does.
func (m *matchSettings) sameMatch(other *matchSettings) bool {
	return m.kind.Name == other.kind.Name && m.sameRules(other) &&
		reflect.DeepEqual(m.settings, other.settings) && maps.Equal(m.mapTeams, other.mapTeams)
}

func (m *matchSettings) sameRules(other *matchSettings) bool {
	return bytes.Equal(m.rulesText, other.rulesText)
}

// indexAfter returns the first position of a name in the rotation after another position, or -1.
func (c *content) indexAfter(after int, name string) int {
	for step := range c.entries {
		if i := (after + 1 + step) % len(c.entries); c.entries[i].name == name {
			return i
		}
	}
	return -1
}

// first returns the entry that the setting map names.
func (c *content) first(name string) entry {
	if i := slices.IndexFunc(c.entries, func(e entry) bool { return e.mapName == name }); i >= 0 {
		return c.entries[i]
	}
	// A settings file takes a name that is no map's for a path, and adds its own folder.
	if i := c.indexAfter(-1, filepath.Base(name)); i >= 0 {
		return c.entries[i]
	}
	return c.find(name)
}

// find returns the entry of the rotation with a name, or else the map of that name with the usual settings.
func (c *content) find(name string) entry {
	if i := c.indexAfter(-1, name); i >= 0 {
		return c.entries[i]
	}
	return entry{name: name, mapName: name, matchSettings: c.usual}
}

// successor returns what an entry of an earlier content has become.
func (c *content) successor(old entry) entry {
	if e := c.find(old.name); e.mapName == old.mapName {
		return e
	}
	return entry{name: old.name, mapName: old.mapName, matchSettings: c.usual}
}

func (e *entry) describe() RotationEntry {
	return RotationEntry{Name: e.name, Map: e.mapName, Mode: e.kind.Name}
}

// next returns the entry of the next match, and its position in the rotation or -1. The caller holds the lock.
func (r *rotation) next() (entry, int) {
	c := r.content.Load()
	if r.chosen != "" {
		return c.find(r.chosen), c.indexAfter(r.index, r.chosen)
	}
	i := (r.index + 1) % len(c.entries)
	return c.entries[i], i
}

// candidates returns the names of up to a number of the rotation's coming entries, for a vote. The one that is being
// played is not among them. The caller holds the lock.
func (r *rotation) candidates(most int) (names []string) {
	entries := r.content.Load().entries
	for step := range entries {
		name := entries[(r.index+1+step)%len(entries)].name
		if len(names) < most && name != r.playing.name && !slices.Contains(names, name) && !r.isSkipped(name) {
			names = append(names, name)
		}
	}
	return names
}

// choose has an entry of the rotation played next, and reports whether there is one of that name. The caller holds the
// lock.
func (r *rotation) choose(name string) bool {
	exists := r.content.Load().indexAfter(-1, name) >= 0
	if exists {
		r.chosen = name
	}
	return exists
}

// follow takes on a reload's content, and keeps the position in the rotation. chosen, if set, is played next. The
// caller holds the lock.
func (r *rotation) follow(next *content, chosen string) {
	previous := r.content.Swap(next)
	if r.index >= 0 {
		r.index = next.indexAfter(r.index-1, previous.entries[r.index].name)
	}
	if previous.indexAfter(-1, r.chosen) >= 0 && next.indexAfter(-1, r.chosen) < 0 {
		r.chosen = ""
	}
	r.chosen = cmp.Or(chosen, r.chosen)
}

// Rotation returns the entries of the rotation, in order. With no rotation, it has the one map.
func (s *Server) Rotation() (listed []RotationEntry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := &s.rotation
	c := r.content.Load()
	_, next := r.next()
	playing := c.indexAfter(r.index-1+len(c.entries), r.playing.name)
	for i, e := range c.entries {
		item := e.describe()
		item.Playing = i == playing
		item.Next = i == next
		listed = append(listed, item)
	}
	return listed
}

// NextMap returns the match that will follow this one, unless its map fails to load.
func (s *Server) NextMap() RotationEntry {
	s.mu.Lock()
	defer s.mu.Unlock()
	e, _ := s.rotation.next()
	item := e.describe()
	item.Next = true
	return item
}

// SetNextMap chooses the match that follows this one, named as for ChangeMap. It loads the map once, to find any fault
// now. After an entry of the rotation, that goes on from there.
func (s *Server) SetNextMap(name string) error {
	r := &s.rotation
	r.changing.Lock()
	defer r.changing.Unlock()
	c := r.content.Load()
	if err := r.prove(c, c.find(name)); err != nil {
		return err
	}
	return s.whileOpen(func() error {
		if r.draining {
			return errDraining
		}
		r.chosen = name
		return nil
	})
}

var errDraining = errors.New("the server is draining, and starts no further match")
