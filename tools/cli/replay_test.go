package cli

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/recording/replay/replaytest"
	"github.com/salient-net/salient/core/recording/samplegame"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

func replayJSON[T any](t *testing.T, wantStatus int, args ...string) (result T) {
	t.Helper()
	status, stdout, stderr := salient(append([]string{"replay"}, append(args, "--json")...)...)
	if err := json.Unmarshal([]byte(stdout), &result); err != nil || status != wantStatus {
		t.Fatalf("%q: status %d, %v\n%.500s\n%s", args, status, err, stdout, stderr)
	}
	return result
}

type replayExport struct {
	Match   replayInfo
	Events  []exportedEvent
	Players []playerStats
	Teams   []teamStats
}

func TestReplayCommands(t *testing.T) {
	const line = `"gg" <b>`
	happened := map[string]int{}
	file := string(replaytest.New(t, "courtyard", 6).Record(t, 900, func(tick int, s *replay.Step) {
		for _, e := range s.Events {
			happened[eventNames[e.Kind]]++
		}
		if tick == 900 {
			s.Annotations = append(s.Annotations, replay.Annotation{Kind: replay.Chat, Player: sim.NewID(1, 1), Data: []byte(line)}, replay.Annotation{Kind: replay.Ended, Team: sim.TeamB})
		}
	}))
	altered := replaytest.New(t, "courtyard", 2).Record(t, 60, func(_ int, s *replay.Step) { s.Inputs[0].Yaw += 9 })
	damaged := []byte(file)
	damaged[len(damaged)-100]++
	inFolderWith(t, map[string]string{
		"m.srep": file, "cut.srep": file[:len(file)-100], "altered.srep": string(altered), "damaged.srep": string(damaged),
		"empty.srep": "", "text.srep": "hello, world", "later.srep": "SREP\x09\x00",
	})

	if info := replayJSON[replayInfo](t, 0, "info", "m.srep"); info.Map != "courtyard" || info.Seconds != 15 || info.Players != 6 ||
		info.Winner != sim.TeamB || !info.Whole || info.Bytes != int64(len(file)) {
		t.Errorf("info: %+v", info)
	}
	if _, stdout, _ := salient("replay", "info", "m.srep"); !strings.Contains(stdout, "team 2 won") {
		t.Errorf("info: %s", stdout)
	}
	for name, want := range map[string]replayVerdict{
		"m.srep": {Verified: true, LastTick: 900, Hashes: 300, Whole: true}, "cut.srep": {Verified: true, LastTick: 720, Hashes: 240},
	} {
		if got := replayJSON[replayVerdict](t, 0, "verify", name); got != want {
			t.Errorf("verify %s: %+v", name, got)
		}
	}
	if got := replayJSON[replayVerdict](t, 1, "verify", "altered.srep"); got.Verified || !strings.Contains(got.Error, "does not repeat") {
		t.Errorf("an altered replay: %+v", got)
	}

	export := replayJSON[replayExport](t, 0, "export", "m.srep")
	listed := map[string]int{}
	for _, e := range export.Events {
		listed[e.Kind]++
	}
	a, b := export.Teams[0], export.Teams[1]
	if happened["killed"] == 0 || listed["killed"] != happened["killed"] || listed["shot"] != happened["shot"] || listed["joined"] != 6 ||
		a.Deaths+b.Deaths != happened["killed"] || a.Shots+b.Shots != happened["shot"] || a.Hits == 0 || a.DamageDealt == 0 {
		t.Errorf("%v happened; the export lists %v, and counts %+v", happened, listed, export.Teams)
	}
	if p := export.Players[0]; p.Name != "Bot 1" || p.Seconds != 15 || p.Score != 150+p.Kills {
		t.Errorf("the first player: %+v", p)
	}
	if chat := replayJSON[replayExport](t, 0, "export", "m.srep", "--only", "chat").Events; len(chat) != 1 || chat[0].Text != line || chat[0].Seconds != 15 {
		t.Errorf("the chat: %+v", chat)
	}
	if rescued := replayJSON[replayExport](t, 1, "export", "damaged.srep"); rescued.Players[0].Seconds != 12 || rescued.Match.Damage == "" {
		t.Errorf("of a damaged replay: %+v", rescued.Players)
	}

	wantRefusal(t, "damaged.srep: the replay is damaged at byte", "replay", "verify", "damaged.srep")
	wantRefusal(t, "text.srep: not a replay", "replay", "info", "text.srep")
	wantRefusal(t, "before anything has happened", "replay", "export", "empty.srep")
	wantRefusal(t, "format version 9", "replay", "info", "later.srep")
	wantRefusal(t, "missing.srep", "replay", "verify", "missing.srep")
	wantRefusal(t, "not a file", "replay", "verify", ".")
	wantRefusal(t, "killed", "replay", "export", "m.srep", "--only", "frags")
}

func TestAnExportCountsNothingOfTheWarmUp(t *testing.T) {
	var shots, kills int
	inFolderWith(t, map[string]string{"m.srep": string(replaytest.New(t, "courtyard", 6).Record(t, 900, func(tick int, s *replay.Step) {
		if tick == 450 {
			s.Annotations = append(s.Annotations, replay.Annotation{Kind: replay.Began})
			shots = 0
			kills = 0
		}
		for _, e := range s.Events {
			switch e.Kind {
			case sim.Shot:
				shots++
			case sim.Killed:
				kills++
			default:
			}
		}
	}))})
	export := replayJSON[replayExport](t, 0, "export", "m.srep", "--only", "began")
	if a, b := export.Teams[0], export.Teams[1]; len(export.Events) != 1 || shots == 0 || a.Shots+b.Shots != shots || a.Deaths+b.Deaths != kills {
		t.Errorf("%d shots and %d kills came after it: %+v", shots, kills, export.Teams)
	}
}

func TestTheStockCommandDescribesAndExportsAnotherGame(t *testing.T) {
	m := replaytest.NewOf(t, samplegame.Game, "courtyard", 8)
	m.Info.Teams = 4
	winner := sim.NewID(2, 1)
	m.Order = func(s *replay.Step) {
		if m.Frame.Age == 5 {
			s.Commands = append(s.Commands, sim.Command{Kind: sim.Place, What: samplegame.FlareKind.Number(), Player: winner, Feet: m.Frame.Player(winner).Feet})
		}
	}
	inFolderWith(t, map[string]string{"m.srep": string(m.Record(t, 900, func(tick int, s *replay.Step) {
		if tick == 900 {
			s.Annotations = append(s.Annotations, replay.Annotation{Kind: replay.Ended, Player: winner})
		}
	}))})
	_, stdout, _ := salient("replay", "info", "m.srep")
	for _, want := range []string{`"sample" (version 0, hash`, `the player "Bot 3" won`} {
		if !strings.Contains(stdout, want) {
			t.Errorf("want %q in:\n%s", want, stdout)
		}
	}
	export := replayJSON[replayExport](t, 0, "export", "m.srep", "--only", "flashed,killed")
	if info := export.Match; info.Game.Name != "sample" || info.Teams != 4 || info.WinningPlayer != winner || len(export.Teams) != 4 || export.Teams[3].Players != 2 {
		t.Errorf("%+v, with the teams %+v", info, export.Teams)
	}
	flashes, shotDead := 0, 0
	for _, e := range export.Events {
		heightM, _ := e.Arguments["height_m"].(float64)
		switch {
		case e.Kind == "game" && e.Name == "flashed" && e.Player == winner && e.Entity != 0 && math.Abs(heightM-e.At[1]) < 0.011 && e.Arguments["resting"] != nil:
			flashes++
		case e.Kind == "killed" && e.Cause == "bullet" && e.Weapon != "" && e.Zone != "":
			shotDead++
		case e.Kind != "killed" || e.Cause == "":
			t.Errorf("unexpected: %+v", e)
		}
	}
	if flashes != 3 || shotDead == 0 {
		t.Errorf("%d flashes, and %d shot dead", flashes, shotDead)
	}
	wantRefusal(t, `it is of the game "sample"`, "replay", "verify", "m.srep")
	if status, stdout, stderr := salientFor(samplegame.Game, "replay", "verify", "m.srep"); status != 0 {
		t.Errorf("the game's own command: %s%s", stdout, stderr)
	}
}

func TestAnArgumentOfAnyTypeAndBitsIsValidJSON(t *testing.T) {
	words := []uint32{math.Float32bits(0.1), 0x7fc00000, 1, 1 << 14}
	for want, f := range map[string]decl.Field{
		`[0.1,"NaN"]`: {Type: decl.Vec2},
		`["b",""]`:    {Type: decl.Name, Length: 2, Offset: 8, Names: []string{"a", "b"}},
		`90`:          {Type: decl.Angle, Offset: 12},
		`[[1,16384]]`: {Type: decl.Vec2i, Length: 1, Offset: 8},
		`-51`:         {Type: decl.Int8},
		`true`:        {Type: decl.Bool, Offset: 8},
	} {
		if got, err := json.Marshal(fieldJSON(&f, words)); string(got) != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}
