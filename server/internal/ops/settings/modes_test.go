package settings

import (
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/server/mode"
)

type flagSettings struct {
	Captures int     `range:"1,10" help:"Captures to win, for $5."`
	SpeedMps float32 `range:"0,9.5"`
	Home     geom.Vec3
	Weapons  []string `count:"1,3"`
	Rounds   []int    `range:"0,99"`
	Return   time.Duration
	Größe    bool
}

func (s flagSettings) Check(r *rules.Rules) error {
	for i, name := range s.Weapons {
		if rules.Index(r.Weapons, name) < 0 {
			return mode.SettingErrorf(fmt.Sprintf("weapons[%d]", i), "is %q, which is no weapon", name)
		}
	}
	return nil
}

func flagMode() mode.Kind {
	return mode.Kind{Name: "ctf", Settings: flagSettings{Captures: 3, Weapons: []string{"rifle"}}}
}

// loadWith is loadText for a server that has one more mode, as its default. It also reads the rules.
func loadWith(t *testing.T, kind mode.Kind, text string, environ []string, args ...string) (*Request, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("s.toml", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	r, err := Load(defaults(), append([]mode.Kind{kind}, mode.Builtin()...), args, append(environ, "SALIENT_CONFIG=s.toml"), io.Discard)
	if err == nil {
		_, err = r.ReadRules(rules.Default())
	}
	return r, err
}

func TestAModesSettingsComeFromEachLayerAndArePrinted(t *testing.T) {
	kind := flagMode()
	file := "[ctf]\ncaptures = 4\nspeed_mps = 2.5\nweapons = ['sniper_rifle']\nreturn = '30s'\n'größe' = true\n[warfare]\nwave_s = 3"
	r, err := loadWith(t, kind, file, []string{"SALIENT_CTF_CAPTURES=5", "SALIENT_CTF_ROUNDS=1, 2"}, "--ctf-home", "1,2.5,-3")
	if err != nil {
		t.Fatal(err)
	}
	want := flagSettings{5, 2.5, geom.V(1, 2.5, -3), []string{"sniper_rifle"}, []int{1, 2}, 30 * time.Second, true}
	if diff := cmp.Diff(want, r.Match.Own) + cmp.Diff(flagMode().Settings, kind.Settings); diff != "" {
		t.Error(diff)
	}
	var printed strings.Builder
	if err := r.Print(&printed); err != nil || !strings.Contains(printed.String(), "# SALIENT_CTF_CAPTURES\n") {
		t.Errorf("%v\n%s", err, &printed)
	}
	if again, err := loadWith(t, kind, printed.String(), nil); err != nil || !cmp.Equal(again.Match.Own, any(want)) {
		t.Errorf("what was printed reads back as %+v: %v", again, err)
	}
}

func TestAModesSettingsMayHaveATypeThatIsMadeAtRunTime(t *testing.T) {
	own := reflect.New(reflect.StructOf([]reflect.StructField{{Name: "F0", Type: reflect.TypeFor[int](), Tag: `toml:"lives"`}})).Elem()
	r, err := loadWith(t, mode.Kind{Name: "made", Settings: own.Interface()}, "made.lives = 9", nil)
	if err != nil || fmt.Sprint(r.Match.Own) != "{9}" {
		t.Errorf("%+v: %v", r, err)
	}
}

func TestAWrongSettingOfAModeIsNamedWithItsPlace(t *testing.T) {
	for want, words := range map[string][]string{
		"s.toml:2: ctf.captures is 11, and must be from 1 to 10":                    {"[ctf]\ncaptures = 11"},
		"s.toml:2: ctf.capture is not a setting; did you mean ctf.captures?":        {"[ctf]\ncapture = 1"},
		"s.toml:1: ctf must be a table, as [ctf]":                                   {"ctf = 1"},
		`s.toml:2: ctf.weapons: weapons[1] is "spoon", which is no weapon`:          {"[ctf]\nweapons = ['rifle', 'spoon']"},
		"--ctf-speed-mps is 10, and must be from 0 to 9.5":                          {"", "--ctf-speed-mps", "10"},
		"s.toml:2: match.teams is 4, and warfare is played with 2 teams":            {"[match]\nteams = 4", "--mode", "warfare"},
		"--match-teams is 2, and free_for_all is played with no teams":              {"mode = 'free_for_all'", "--match-teams", "2"},
		"--match-teams is 1, and must be from 2 to 16; for no teams, choose a mode": {"", "--match-teams", "1"},
		"--match-teams is 17": {"", "--match-teams", "17"},
		`s.toml:1: map_teams gives "valley" 3 teams, and warfare is played with 2`: {"map_teams.valley = 3", "--mode", "warfare"},
		`map_teams has "valey", which is no map of the rotation; did you mean`:     {"map_teams.valey = 3"},
		"s.toml:4: match.wave_s is set twice, as warfare.wave_s and":               {"[warfare]\nwave_s = 1\n[match]\nwave_s = 2"},
		`s.toml:2: warfare.role_limits has "snipr", which is no loadout; did you`:  {"[match]\nrole_limits.snipr = 1", "--mode", "warfare"},
	} {
		if _, err := loadWith(t, flagMode(), words[0], nil, words[1:]...); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAModeWhoseSettingsCannotWorkStopsTheStart(t *testing.T) {
	for want, kind := range map[string]mode.Kind{
		"must be a struct":         {Name: "a", Settings: &flagSettings{}},
		"the setting Next":         {Name: "a", Settings: struct{ Next *int }{}},
		"needs a name of letters":  {Name: "a b", Settings: flagSettings{}},
		"cannot be called lobby":   {Name: "lobby", Settings: flagSettings{}},
		"would share SALIENT_MAX_": {Name: "max", Settings: struct{ Players int }{}},
		"a.lives is 0": {Name: "a", Settings: struct {
			Lives int `range:"1,9"`
		}{}},
	} {
		if _, err := loadWith(t, kind, "", nil); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestWarfaresSettingsAreAlsoReadUnderMatch(t *testing.T) {
	r, err := loadText(t, "mode = 'warfare'\n[warfare]\nwave_s = 1\ncapture_s = 2", "SALIENT_MATCH_WAVE_S=7", "--match-squad-size", "3")
	if err != nil {
		t.Fatal(err)
	}
	if own := r.Match.Own.(mode.WarfareSettings); own.WaveS != 7 || own.CaptureS != 2 || own.SquadSize != 3 || len(r.Unknown) != 0 {
		t.Errorf("%+v", own)
	}
}
