package settings

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/server/mode"
)

// A modeTable holds one mode's own settings, which have its name as their table.
type modeTable struct {
	kind mode.Kind
	// values is a struct of the type of kind.Settings, or is not valid if the mode has none.
	values reflect.Value
}

// SetModes gives the settings a table for each mode, with its defaults or else Match.Own. The first mode is the
// default.
func (s *Settings) SetModes(kinds []mode.Kind) error {
	s.Mode = kinds[0].Name
	s.modes = nil
	ownIsUsed := s.Match.Own == nil
	for _, kind := range kinds {
		if err := kind.CheckSettings(); err != nil {
			return err
		}
		table := modeTable{kind: kind}
		switch {
		case kind.Settings == nil:
		case !ownIsUsed && reflect.TypeOf(s.Match.Own) == reflect.TypeOf(kind.Settings):
			table.values = textfile.CopyStruct(s.Match.Own)
			ownIsUsed = true
		default:
			table.values = textfile.CopyStruct(kind.Settings)
		}
		s.modes = append(s.modes, table)
	}
	if !ownIsUsed {
		return fmt.Errorf("ModeSettings.Own is of type %T, and no mode has such Settings", s.Match.Own)
	}
	return s.checkModeKeys()
}

// checkModeKeys refuses a mode whose table, flags or variables would be taken for another setting's.
func (s *Settings) checkModeKeys() error {
	keys := map[string]string{}
	for _, f := range s.fields() {
		if other, taken := keys[variableName(f)]; taken {
			return fmt.Errorf("the settings %s and %s would share %s: rename the mode or its setting", other, f.Key, variableName(f))
		}
		keys[variableName(f)] = f.Key
	}
	reserved := append(textfile.FieldOf(s).Names(), "version", "config", "print")
	for _, table := range s.modes {
		if table.values.IsValid() && slices.Contains(reserved, table.kind.Name) {
			return fmt.Errorf("a mode with settings cannot be called %s, which the server's own settings use", table.kind.Name)
		}
	}
	return nil
}

func (t modeTable) fields() []textfile.Field {
	if !t.values.IsValid() {
		return nil
	}
	top := textfile.KeyedField(t.values)
	top.Key = t.kind.Name
	return top.Children()
}

func (s *Settings) modeNames() (names []string) {
	for _, table := range s.modes {
		names = append(names, table.kind.Name)
	}
	return names
}

// chosenMode returns the table of the mode to be played. The settings must have a Mode that exists.
func (s *Settings) chosenMode() modeTable { return s.modes[slices.Index(s.modeNames(), s.Mode)] }

// checkMatch checks the settings of the match against its mode, and gives them the mode's own.
func (s *Settings) checkMatch() error {
	table := s.chosenMode()
	s.Match.Own = nil
	if table.values.IsValid() {
		s.Match.Own = table.values.Interface()
	}
	if err := s.Match.Validate(); err != nil {
		return s.locate("match", err)
	}
	if _, err := table.kind.TeamsFor(s.Match.Teams); err != nil {
		return s.locate("match", err)
	}
	if s.Match.MinPlayers > s.MaxPlayers {
		return s.wrong("match.min_players", "is %d, and must be at most max_players, which is %d, or no match could begin", s.Match.MinPlayers, s.MaxPlayers)
	}
	return s.checkMapTeams(table.kind)
}

// checkMapTeams also refuses a name that is a typo of a map's. It allows other unknown names, as an admin may change to
// any map.
func (s *Settings) checkMapTeams(kind mode.Kind) error {
	var known []string
	for _, path := range append([]string{s.Map}, s.Rotation...) {
		known = append(known, MapName(path))
	}
	for _, name := range slices.Sorted(maps.Keys(s.MapTeams)) {
		if _, err := kind.TeamsFor(s.MapTeams[name]); err != nil {
			return s.wrong("map_teams", "gives %.64q %d teams, and %s is played with %v", name, s.MapTeams[name], kind.Name, kind.Teams)
		}
		meant := slices.IndexFunc(known, func(other string) bool {
			return editDistance(strings.ToLower(MapName(fmt.Sprintf("%.64s", name))), strings.ToLower(other)) <= 1
		})
		if meant >= 0 && !slices.Contains(known, name) {
			return s.wrong("map_teams", "has %.64q, which is no map of the rotation; did you mean %s?", name, known[meant])
		}
	}
	return nil
}

// MapName returns what MapTeams calls a map: its name, with no folder or extension.
func MapName(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// checkModeRules lets the mode check its own settings against the rules.
func (s *Settings) checkModeRules(r *rules.Rules) error {
	_, err := s.chosenMode().kind.Prepare(s.Match, r)
	if err != nil {
		return s.locate(s.Mode, err)
	}
	return nil
}

// locate puts the place where a setting was set before an error about one of a table's keys.
func (s *Settings) locate(table string, err error) error {
	fault, ok := errors.AsType[*textfile.Error](err)
	if !ok {
		return fmt.Errorf("%s: %w", table, err)
	}
	key := table + "." + fault.Key
	// An entry of a table has a line of its own only if the file has it, and no variable or flag has set the table
	// since.
	end := strings.IndexAny(fault.Key, ".[")
	if end >= 0 {
		whole := table + "." + fault.Key[:end]
		if !s.origins[whole].isFile() || s.origins[key].layer != s.origins[whole].layer {
			return s.Fault(whole, err)
		}
	}
	return s.wrong(key, "%s", fault.Problem)
}

// spellings returns a setting under each key that sets it, its own key last.
func spellings(f textfile.Field) []textfile.Field {
	other := f
	other.Key = f.Tag.Get("also")
	if other.Key == "" {
		return []textfile.Field{f}
	}
	return []textfile.Field{other, f}
}
