package mode

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// Settings are what a host can change about a match. docs/reference/modes.md describes each.
type Settings struct {
	// Teams is from 2 to sim.MaxTeams, or zero for what the mode has, which is usually two. New gets the match's own
	// number, which is zero only in a free-for-all.
	Teams int `toml:"teams" range:"0,16" help:"How many teams play, from 2 to 16; 0 leaves it to the mode."`
	// The warm-up lasts for WarmupS after there are MinPlayers.
	MinPlayers int `toml:"min_players" range:"1,512"`
	WarmupS    int `toml:"warmup_s" range:"0,3600"`
	// LengthS and ScoreLimit each end the match, unless zero.
	LengthS     int  `toml:"length_s" range:"0,86400"`
	ScoreLimit  int  `toml:"score_limit" range:"0,1000000"`
	ResultsS    int  `toml:"results_s" range:"1,600"`
	TeamBalance bool `toml:"team_balance"`
	// TeamNames has that of team 1 first. A team beyond the end of the list has its default name.
	TeamNames []string `toml:"team_names" count:"0,16" value:"NAME,NAME" help:"What chat and the game call the teams, from team 1 on."`

	// Own has the mode's own settings, as a struct of the type of Kind.Settings. nil stands for their defaults, and New
	// gets those filled in.
	Own any
	// Seed is for New's random choices. The server draws it for each match, and no client learns it. A program that
	// sets it gets the same choices, and the same Match.Random, in every match.
	Seed uint64
}

// DefaultSettings returns the default settings.
func DefaultSettings() Settings {
	return Settings{MinPlayers: 2, WarmupS: 15, LengthS: 1200, ResultsS: 15, TeamBalance: true}
}

// Validate returns an error that starts with the key of the first setting that is out of range. It leaves out Own.
func (s *Settings) Validate() error {
	if s.Teams == 1 {
		return SettingErrorf("teams", "is 1, and must be from 2 to %d; for no teams, choose a mode such as free_for_all", sim.MaxTeams)
	}
	if err := textfile.FieldOf(s).Check(); err != nil {
		return err
	}
	return checkNames("team_names", s.TeamNames, match.MaxTeamNameBytes)
}

// checkNames returns an error about the setting with a key if one of its names cannot be shown, or occurs twice.
func checkNames(key string, names []string, limitBytes int) error {
	for i, name := range names {
		if err := match.CheckName(name, limitBytes); err != nil {
			return SettingErrorf(key, "%v", err)
		}
		if slices.Contains(names[:i], name) {
			return SettingErrorf(key, "has %q twice", name)
		}
	}
	return nil
}

// A Checker is a mode's struct of settings that checks more than ranges, such as that a name is one of the rules'.
type Checker interface {
	// Check runs before the server starts, if the mode is the one to be played. With an error from SettingErrorf, the
	// host is told where they set the value.
	Check(r *rules.Rules) error
}

// SettingErrorf returns an error about the setting with a key. The text completes a sentence that starts with the key.
func SettingErrorf(key, format string, values ...any) error {
	return textfile.Errorf(key, format, values...)
}

// TeamsFor returns the teams of a match of this kind, for a value of Settings.Teams. The error is about that setting.
func (k Kind) TeamsFor(setting int) (match.Teams, error) {
	if k.Teams != 0 && setting != 0 && setting != k.Teams.Count() {
		return 0, SettingErrorf("teams", "is %d, and %s is played with %v: leave it out", setting, k.Name, k.Teams)
	}
	teams := cmp.Or(k.Teams, match.Teams(setting), 2)
	return teams, teams.Check()
}

// Prepare checks settings for a match of this kind, and returns them as New gets them. A test that calls New needs it.
func (k Kind) Prepare(s Settings, r *rules.Rules) (Settings, error) {
	teams, err := k.TeamsFor(s.Teams)
	if err := cmp.Or(s.Validate(), err, k.CheckSettings()); err != nil {
		return s, err
	}
	s.Teams = teams.Count()
	if s.Own == nil {
		s.Own = k.Settings
	}
	if reflect.TypeOf(s.Own) != reflect.TypeOf(k.Settings) {
		return s, fmt.Errorf("Settings.Own is of type %T, and the mode's settings are of type %T", s.Own, k.Settings)
	}
	if s.Own == nil {
		return s, nil
	}
	own := textfile.CopyStruct(s.Own) // another match may be reading the original
	if err := textfile.KeyedField(own).Check(); err != nil {
		return s, err
	}
	s.Own = own.Interface()
	if checker, ok := own.Addr().Interface().(Checker); ok {
		return s, checker.Check(r)
	}
	return s, nil
}

// CheckSettings returns an error if Settings is not a struct that a host can set.
func (k Kind) CheckSettings() error {
	t := reflect.TypeOf(k.Settings)
	if t == nil {
		return nil
	}
	if t.Kind() != reflect.Struct {
		return fmt.Errorf("the settings of the mode %q are of type %v, and must be a struct", k.Name, t)
	}
	if err := decl.CheckName("the mode with settings", k.Name); err != nil {
		return err
	}
	for field := range t.Fields() {
		if !field.IsExported() || !isSettingType(field.Type) {
			return fmt.Errorf("the setting %s of the mode %q must be exported, and of a type that Kind.Settings lists", field.Name, k.Name)
		}
	}
	keys := map[string]bool{}
	for field := range textfile.WithKeys(t).Fields() {
		key := field.Tag.Get("toml")
		if err := decl.CheckName("the setting", key); err != nil {
			return fmt.Errorf("the mode %q: %w", k.Name, err)
		}
		keys[key] = true
	}
	if len(keys) < t.NumField() {
		return fmt.Errorf("two settings of the mode %q have the same key, among %q", k.Name, slices.Sorted(maps.Keys(keys)))
	}
	return nil
}

func isSettingType(t reflect.Type) bool {
	if t == reflect.TypeFor[time.Duration]() || t == reflect.TypeFor[map[string]int]() {
		return true
	}
	if t.Kind() == reflect.Slice && t.Name() == "" {
		t = t.Elem()
	}
	return slices.Contains([]reflect.Type{
		reflect.TypeFor[bool](), reflect.TypeFor[int](), reflect.TypeFor[float32](), reflect.TypeFor[float64](),
		reflect.TypeFor[string](), reflect.TypeFor[geom.Vec3](),
	}, t)
}
