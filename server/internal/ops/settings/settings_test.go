package settings

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/salient-net/salient/server/mode"
)

func defaults() Settings {
	return Settings{Name: "usual", Listen: "127.0.0.1:0", Map: "valley", MaxPlayers: 128, DownKbps: 180, DownloadMbps: 32, LogFormat: "text", BotSkill: "normal", Match: mode.DefaultSettings()}
}

func load(environ []string, args ...string) (*Request, error) {
	return Load(defaults(), mode.Builtin(), args, environ, io.Discard)
}

// loadText reads s.toml in a new working folder. Words that start with SALIENT are variables.
func loadText(t *testing.T, text string, words ...string) (*Request, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("s.toml", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	environ := []string{"SALIENT_CONFIG=s.toml"}
	args := []string{}
	for _, word := range words {
		if strings.HasPrefix(word, "SALIENT") {
			environ = append(environ, word)
		} else {
			args = append(args, word)
		}
	}
	return load(environ, args...)
}

var sameValues = cmp.Options{cmpopts.IgnoreUnexported(Settings{}), cmpopts.EquateEmpty()}

func TestTheFrozenFileOpens(t *testing.T) {
	in := func(name string) string { return filepath.Join("testdata", name) }
	want := Settings{
		Name: `Zoë's "night" shift`, Listen: "127.0.0.1:7800", Password: "secret-1", MaxPlayers: 100, FillBots: 40, BotSkill: "normal",
		Map: "courtyard", Rotation: []string{"valley", in("maps/harbour.smap")}, Mode: "warfare", Rules: in("rules.toml"),
		Offer: []string{"next=" + in("a,b.bin")}, Manifest: in("game.manifest"), DownKbps: 150, DownloadMbps: 32, Workers: 2, Record: in("last.replay"),
		Watch: "127.0.0.1:7801", WatchPassword: "secret-2", WatchDelay: 90 * time.Second, State: in("state"), Admin: "127.0.0.1:7802",
		AdminToken: "secret-3-of-enough-length", Metrics: "127.0.0.1:7803", Pprof: true, LogFormat: "json", Verbose: true,
		Lobby: "https://lobby.example.com", LobbyCredentialFile: in("credential"), LobbyCA: in("ca.pem"), Region: "eu", GameVersion: "1.4",
		PublicAddress: "play.example.com:7900", DirectJoin: true, FlushWait: 20 * time.Second, AgonesFlushWait: 3 * time.Minute, AgonesIdle: time.Hour,
		Match: mode.Settings{
			MinPlayers: 10, WarmupS: 60, LengthS: 2700, ScoreLimit: 500, ResultsS: 20,
			Own: mode.WarfareSettings{CaptureS: 90, WaveS: 20, SquadSize: 4, RoleLimits: map[string]int{"sniper": 0, "gunner": 2, "anti_tank": 3}},
		},
	}
	r, err := load(nil, "--config", in("v1.toml"))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, r.Settings, sameValues); diff != "" {
		t.Fatal(diff)
	}

	if other, err := load(nil, "--config", in("v1-credential.toml")); err != nil || other.LobbyCredential != "secret-4-of-enough-length" {
		t.Errorf("with a credential: %v", err)
	}

	var printed strings.Builder
	if err := r.Print(&printed); err != nil || strings.Contains(printed.String(), "secret-") || !strings.Contains(printed.String(), "v1.toml:5\n") {
		t.Errorf("%v\n%s", err, &printed)
	}
	// Windows' editors add the mark and the line ends.
	again, err := loadText(t, "\ufeff"+strings.ReplaceAll(printed.String(), "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	want.Password = ""
	want.WatchPassword = ""
	want.AdminToken = ""
	if diff := cmp.Diff(want, again.Settings, sameValues); diff != "" {
		t.Errorf("what was printed reads back differently:\n%s", diff)
	}
}

func TestAFileFromWindowsMeansTheSameHere(t *testing.T) {
	r, err := loadText(t, "max_players = 60.0 \r\nrecord = 'Zoë’s replays\\MATCH.SREP'\r\noffer = ['a=.\\b c\\d']\r\n", "--workers", "2.0")
	if err != nil || r.MaxPlayers != 60 || r.Workers != 2 || r.Record != "Zoë’s replays/MATCH.SREP" || r.Offer[0] != "a=./b c/d" {
		t.Errorf("%+v: %v", r, err)
	}
	for _, path := range []string{`C:\Salient`, `d:/salient`, `\\nas\salient`} {
		if _, err := loadText(t, "\nstate = '"+path+"'"); runtime.GOOS != "windows" && !strings.Contains(fmt.Sprint(err), "s.toml:2: state has the Windows path '"+path) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestTheLimitsOfRecordingAndDownloadsCanBeSet(t *testing.T) {
	r, err := loadText(t, "record_max_age = '30d'\nrecord_max_mb = 5000", "SALIENT_RECORD_MIN_FREE_MB=64", "--download-mbps", "100")
	if err != nil || r.RecordMaxAge != 30*24*time.Hour || r.RecordMaxMB != 5000 || r.RecordMinFreeMB != 64 || r.DownloadMbps != 100 {
		t.Errorf("%+v: %v", r, err)
	}
	for _, text := range []string{"record_max_age = 30", "record_max_age = '-1d'", "record_max_mb = '5GB'", "download_mbps = 0"} {
		if _, err := loadText(t, text); !strings.Contains(fmt.Sprint(err), "s.toml:1: "+strings.Fields(text)[0]+" is ") {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestAFlagBeatsAVariableWhichBeatsTheFile(t *testing.T) {
	r, err := loadText(t, "name = 'file'\nmax_players = 10\nworkers = 1\npassword = 'file'\nverbose = true\noffer = ['file=x']\nmatch = {length_s = 20, role_limits.sniper = 5}",
		"SALIENT_NAME=env", "SALIENT_MAX_PLAYERS=20", "SALIENT_PASSWORD=", "SALIENT_HOME=x", "SALIENT_MATCH_LENGTH_S=25",
		"--mode", "warfare", "--name", "-flag", "--verbose=false", "--offer", "a=b,c", "--offer", "d=e", "--match-role-limits", "medic=2, gunner=3")
	if err != nil {
		t.Fatal(err)
	}
	want := defaults()
	want.Name = "-flag"
	want.MaxPlayers = 20
	want.Workers = 1
	want.Password = "file"
	want.Mode = "warfare"
	want.Offer = []string{"a=b,c", "d=e"}
	want.Match.LengthS = 25
	own := mode.DefaultWarfareSettings()
	own.RoleLimits = map[string]int{"sniper": 5, "medic": 2, "gunner": 3, "anti_tank": 1}
	want.Match.Own = own
	if diff := cmp.Diff(Request{Settings: want, Unknown: []string{"SALIENT_HOME"}}, *r, sameValues); diff != "" {
		t.Error(diff)
	}
}

func TestTheRotationNamesTheFirstMapUnlessMapDoes(t *testing.T) {
	for want, words := range map[string][]string{
		"a": {"rotation = ['a', 'b']"}, "b": {"rotation = ['a', 'b']\nmap = 'b'"}, "c": {"rotation = ['a']", "--map", "c"},
		"d": {"map = 'a'", "SALIENT_ROTATION=d, e"}, "valley": {"rotation = []"},
	} {
		if r, err := loadText(t, words[0], words[1:]...); err != nil || r.Map != want {
			t.Errorf("%q: %v, %v", words, r, err)
		}
	}
}

func TestAWrongSettingIsNamedWithItsPlace(t *testing.T) {
	for want, words := range map[string][]string{
		"s.toml:2: max_player is not a setting; did you mean max_players?":         {"\nmax_player = 3"},
		"s.toml:1: length_s is not a setting; did you mean match.length_s?":        {"length_s = 1"},
		"s.toml:2: match.name is not a setting; did you mean name, above":          {"[match]\nname = 'x'"},
		"s.toml:1: server is not a setting; --check":                               {"[server]\nname = 'x'"},
		"s.toml:1: match must be a table":                                          {"[[match]]\nlength = '1h'"},
		"s.toml:1: max_players is 513, and must be from 1 to 512":                  {"max_players = 513"},
		`s.toml:1: max_players is the text "64", and must be a whole number`:       {"max_players = '64'"},
		"s.toml:1: max_players is nan":                                             {"max_players = nan"},
		"s.toml:1: watch_delay is 30, and must be a time with its unit":            {"watch_delay = 30"},
		"s.toml:3: match.wave_s is 0, and must be from 1 to 600":                   {"[match]\nwarmup_s = 5\nwave_s = 0"},
		"s.toml:2: match.role_limits.sniper is 99, and must be from 0":             {"[match.role_limits]\nsniper = 99\ngunner = 1"},
		`s.toml:1: match.role_limits.sniper is the text "x", and must be a whole`:  {"match.role_limits.sniper = 'x'"},
		"--match-role-limits.sniper is 99":                                         {"match.role_limits.sniper = 1", "--match-role-limits", "sniper=99"},
		"--match-results-s is 0, and must be from 1":                               {"", "--match-results-s", "0"},
		`s.toml:1: rotation is the text "valley", and must be a list`:              {"rotation = 'valley'"},
		"s.toml:1: rotation[0] is 3, and must be text":                             {"rotation = [3]"},
		"s.toml:2: version is 2, and this release reads up to 1":                   {"new = 1\nversion = 2"},
		"s.toml:2: name is not TOML at column 1: key name is already defined":      {"name = 'a'\nname = 'b'"},
		"s.toml:1: name is not TOML at column 8 (U+201C '“')":                      {"name = “a”"},
		"s.toml:1: name is over the limit of 64":                                   {"name = '" + strings.Repeat("é", 33) + "'"},
		"s.toml:1: rules has a character that cannot be shown":                     {`rules = "C:\new\rules"`},
		`s.toml:1: mode is "ctf", and must be one of deathmatch, warfare`:          {"mode = 'ctf'"},
		`s.toml:1: metrics: "9100": not an address`:                                {"metrics = '9100'"},
		"s.toml:1: fill_bots is 9, and must be at most max_players":                {"fill_bots = 9", "--max-players", "8"},
		"s.toml:1: watch needs watch_password or watch_delay":                      {"watch = '127.0.0.1:0'"},
		"s.toml:1: the file is not UTF-8":                                          {"name = 'Zo\xeb'"},
		"s.toml:1: rotation has 257 entries; the limit is 256":                     {"rotation = [" + strings.Repeat("'valley',", maxItems+1) + "]"},
		"s.toml is over the limit":                                                 {strings.Repeat("#", maxFileBytes+1)},
		`SALIENT_VERBOSE is the text "yes", and must be true or false`:             {"", "SALIENT_VERBOSE=yes"},
		"--pprof needs metrics":                                                    {"", "--pprof"},
		"--manifest is empty":                                                      {"", "--manifest", ""},
		"--rotation has an empty entry":                                            {"", "--rotation", "a,,b"},
		`--match-role-limits: "sniper" is the text "", and must be a whole number`: {"", "--match-role-limits", "sniper"},
		"--config is empty": {"", "--config", ""},
		"open none.toml":    {"", "--config", "none.toml"},
	} {
		if _, err := loadText(t, words[0], words[1:]...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestNoErrorShowsASecret(t *testing.T) {
	for _, words := range [][]string{
		{"password = 31337"}, {"password = x31337"}, {`password = "31337`}, {`password = "31337\q"`}, {"pasword = '31337'"}, {"password: 31337"},
		{"password 31337"}, {"watch_password = ['31337']"}, {"admin_token = '31337'"}, {"password = 'a'\npassword = '31337'"},
		{"", "SALIENT_ADMIN_TOKEN=31337"}, {"", "SALIENT_PASSWORD=31337\n"}, {"", "--password", "my", "31337"}, {"", "--pasword=31337"},
		{"", "--password", strings.Repeat("31337", 20)},
	} {
		if _, err := loadText(t, words[0], words[1:]...); err == nil || strings.Contains(err.Error(), "31337") {
			t.Errorf("%q: %v", words, err)
		}
	}
}

func TestTheManualListsEverySetting(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/reference/server.md")
	if err != nil {
		t.Fatal(err)
	}
	all, _ := load(nil)
	for _, f := range all.fields() {
		if !strings.Contains(string(manual), "\n| `"+f.Key+"` | ") {
			t.Errorf("docs/reference/server.md has no row for %s", f.Key)
		}
	}
	_, example, _ := strings.Cut(string(manual), "```toml\n")
	example, _, _ = strings.Cut(example, "```")
	if r, err := loadText(t, example); err != nil || r.Name == "usual" {
		t.Errorf("its example: %v", err)
	}
}
