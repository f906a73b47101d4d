package settings

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/server/mode"
)

const (
	mapKey      = "map"
	rotationKey = "rotation"
)

// entryKeys are what an entry of the rotation may set, beside its map, its name and the tables of the match and the
// modes.
var entryKeys = []string{"mode", "rules", "fill_bots", "bot_skill"}

// A GivenEntry is an entry of the rotation that a program gives. What it leaves out is as for any other map.
type GivenEntry struct {
	Name, Map, Mode string
	Rules           *rules.Rules
	ModeSettings    *mode.Settings
}

// ownSettings are what an entry of the rotation sets beside its map.
type ownSettings struct {
	given GivenEntry
	// table has keys as at the top of a file. It is nil for a plain map, and for a program's entry.
	table *textfile.Node
}

// An Entry is one match of the rotation.
type Entry struct {
	// Name is what votes and admins call it. Only entries that are the same have the same one.
	Name, Map string
	// Own is what the entry itself sets, as the keys of a TOML table. It is empty for a plain map.
	Own string
	// Settings are the server's, with the entry's own in their place.
	Settings *Settings
	// Rules are those of a program's entry, or nil.
	Rules *rules.Rules
}

// GiveRotation sets the rotation to a program's entries.
func (s *Settings) GiveRotation(entries []GivenEntry) {
	s.Rotation = nil
	s.ownSettings = nil
	for _, entry := range entries {
		s.Rotation = append(s.Rotation, entry.Map)
		s.ownSettings = append(s.ownSettings, ownSettings{given: entry})
	}
}

// Entries returns the rotation. With none, it returns Map alone.
func (s *Settings) Entries() []Entry { return s.entries }

// IsSet reports whether a file, a variable or a flag has set a key.
func (s *Settings) IsSet(key string) bool { return s.origins[key].layer != byDefault }

// rotationNamesMap reports whether Map is only the rotation's first.
func (s *Settings) rotationNamesMap() bool {
	return len(s.Rotation) > 0 && s.Map == s.Rotation[0] && (!s.IsSet(mapKey) || s.origins[mapKey] == s.origins[rotationKey])
}

// splitRotation keeps what each table of a rotation sets, and returns the list with only its map in place of each.
func (s *Settings) splitRotation(list *textfile.Node, from layer) (*textfile.Node, error) {
	s.ownSettings = nil
	if list.Kind == textfile.Table {
		return nil, list.Errorf("is a table, and must be a list: head each entry [[rotation]], with two brackets")
	}
	plain := *list
	plain.Children = slices.Clone(list.Children)
	for i, n := range list.Children {
		var own ownSettings
		if n.Kind == textfile.Table {
			plain.Children[i] = n.Get(mapKey)
			if plain.Children[i] == nil {
				return nil, n.Errorf(`needs a map, as map = "valley"`)
			}
			if err := own.read(n, from); err != nil {
				return nil, err
			}
		}
		s.ownSettings = append(s.ownSettings, own)
	}
	return &plain, nil
}

func (o *ownSettings) read(table *textfile.Node, from layer) error {
	if n := table.Get("name"); n != nil {
		name := entryName(&o.given.Name, n.Key)
		if err := name.Bind(n); err != nil {
			return err
		}
		if err := checkTexts(name); err != nil {
			return n.Locate(err)
		}
	}
	if n := table.Get("rules"); n != nil && from == byFolder && !filepath.IsLocal(strings.ReplaceAll(n.Text, `\`, "/")) {
		return n.Errorf("must be a file within the game's folder")
	}
	o.table = withoutPrefix(table.Without(mapKey).Without("name"), table.Key+".")
	return nil
}

func entryName(name *string, key string) textfile.Field {
	f := textfile.FieldOf(name)
	f.Key = key
	f.Tag = `bytes:"64" is:"needed"`
	return f
}

// withoutPrefix returns a copy of a node in which no key has a prefix.
func withoutPrefix(n *textfile.Node, prefix string) *textfile.Node {
	c := *n
	c.Key = strings.TrimPrefix(n.Key, prefix)
	c.Children = nil
	for _, child := range n.Children {
		c.Children = append(c.Children, withoutPrefix(child, prefix))
	}
	return &c
}

// settleEntries works out the settings and the name of each entry, and checks them.
func (s *Settings) settleEntries() error {
	paths := s.Rotation
	if len(paths) == 0 {
		paths = []string{s.Map}
	}
	s.entries = nil
	var entries []Entry
	for i, path := range paths {
		var own ownSettings
		if len(s.ownSettings) == len(paths) {
			own = s.ownSettings[i]
		}
		entry, err := s.newEntry(path, own)
		if err != nil {
			return fmt.Errorf("%w (in entry %d of the rotation)", err, i+1)
		}
		entries = append(entries, entry)
	}
	if err := s.nameEntries(entries); err != nil {
		return err
	}
	s.entries = entries
	return nil
}

func (s *Settings) newEntry(path string, own ownSettings) (Entry, error) {
	given := own.given
	entry := Entry{Name: given.Name, Map: path, Settings: new(s.clone()), Rules: given.Rules}
	e := entry.Settings
	if given.Name != "" {
		if err := checkTexts(entryName(&given.Name, "name")); err != nil {
			return entry, err
		}
	}
	if own.table != nil {
		if err := e.applyTable(own.table, byEntry); err != nil {
			return entry, err
		}
	}
	e.applyGiven(given)
	var keys []string
	for _, f := range e.fields() {
		if e.origins[f.Key].layer == byEntry {
			keys = append(keys, dottedKey(f.Key)+" = "+literal(f))
		}
	}
	entry.Own = strings.Join(keys, ", ")
	if entry.Own == "" {
		return entry, nil
	}
	if err := e.checkPlay(); err != nil {
		return entry, err
	}
	// A number of teams that was meant for the server's usual mode does not stop one that has a fixed number.
	ownTeams := e.origins["match.teams"].layer == byEntry
	fixedTeams := e.chosenMode().kind.Teams != 0
	if fixedTeams && !ownTeams {
		e.Match.Teams = 0
	}
	if fixedTeams || ownTeams {
		e.MapTeams = nil
	}
	err := e.checkMatch()
	if given.ModeSettings != nil && given.ModeSettings.Own != nil {
		e.Match.Own = given.ModeSettings.Own
	}
	return entry, err
}

func (s *Settings) applyGiven(given GivenEntry) {
	if given.Mode != "" {
		s.Mode = given.Mode
		s.origins["mode"] = origin{layer: byEntry}
	}
	if given.Rules != nil {
		s.Rules = ""
		s.origins["rules"] = origin{layer: byEntry}
	}
	if given.ModeSettings != nil {
		s.Match = *given.ModeSettings
		for _, name := range textfile.FieldOf(&s.Match).Names() {
			s.origins["match."+name] = origin{layer: byEntry}
		}
	}
}

// nameEntries names those that have no name: after the map, then the entry's own mode, and then a number if needed.
func (s *Settings) nameEntries(entries []Entry) error {
	// A map's name stands for that map alone, as an admin may change to it.
	named := map[string]Entry{}
	for _, name := range slices.Concat(maps.Names(), s.folderMaps) {
		named[name] = Entry{Map: name}
	}
	given := map[string]bool{}
	isFree := func(name string, e Entry) bool {
		other, taken := named[name]
		return !taken || other.Map == e.Map && (other.Settings == nil || other.Own == e.Own && other.Rules == e.Rules)
	}
	for _, e := range entries {
		if e.Name == "" {
			continue
		}
		if given[e.Name] && !isFree(e.Name, e) {
			return s.wrong(rotationKey, "has two different entries with the name %q", e.Name)
		}
		given[e.Name] = true
		named[e.Name] = e
	}
	for i, e := range entries {
		if e.Name != "" {
			continue
		}
		stem := MapName(e.Map)
		if e.Settings.origins["mode"].layer == byEntry {
			stem += "_" + e.Settings.Mode
		}
		name := stem
		for number := 2; !isFree(name, e); number++ {
			name = fmt.Sprint(stem, "_", number)
		}
		entries[i].Name = name
		named[name] = e
	}
	return nil
}

// rotationLiteral writes the rotation as TOML.
func (s *Settings) rotationLiteral() string {
	var items []string
	for i, path := range s.Rotation {
		keys := []string{fmt.Sprintf("map = %q", path)}
		if i < len(s.ownSettings) && s.ownSettings[i].given.Name != "" {
			keys = append(keys, fmt.Sprintf("name = %q", s.ownSettings[i].given.Name))
		}
		if i < len(s.entries) && s.entries[i].Own != "" {
			keys = append(keys, s.entries[i].Own)
		}
		item := "{" + strings.Join(keys, ", ") + "}"
		if len(keys) == 1 {
			item = fmt.Sprintf("%q", path)
		}
		items = append(items, item)
	}
	return "[" + strings.Join(items, ", ") + "]"
}
