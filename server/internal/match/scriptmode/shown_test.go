package scriptmode_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/mode"
)

func TestShownVariablesAreSentWhenTheyChangeAndBeforeSignals(t *testing.T) {
	r := newRig(t, `
signal crowned(king: SalientPlayer, title: String)
signal plotted(what: Callable)
const SHOWN := [&"king", &"rungs", &"rest"]
const SERVER_ONLY := [&"plotted"]
var king: SalientPlayer
var rungs: Dictionary[int, StringName] = {}
var rest: Array = [null, 1.5, Vector3(1, 2, INF), Vector2i(3, 4), PackedStringArray(["\"\n"])]
var secret: int = 0
func _on_tick(_delta: float) -> void:
	secret += 1
func _on_message(player: SalientPlayer, _message: StringName, _text: String) -> void:
	crowned.emit(player, "Queen")
	plotted.emit(func() -> void: pass)
	king = player
	rungs[7] = &"rifle"
`)
	const dictionary = `publish salient.shown.1 {"name":"trial.rungs","value":{"type":"Dictionary","key_type":"int","value_type":"StringName","args":`
	r.tick(30)
	r.expectOrders(
		`publish salient.shown.0 {"name":"trial.king","value":"i:0"}`,
		dictionary+`[]}}`,
		`publish salient.shown.2 {"name":"trial.rest","value":[null,"f:1.5",{"type":"Vector3","args":[1,2,1e400]},`+
			`{"type":"Vector2i","args":[3,4]},{"type":"Array","elem_type":"String","args":["s:\"\u000a"]}]}`)
	r.do("crown")
	r.expectOrders(
		`publish salient.shown.0 {"name":"trial.king","value":"i:65536"}`,
		dictionary+`["i:7","sn:rifle"]}}`,
		`send salient.signal {"name":"trial.crowned","value":["i:65536","s:Queen"]}`)
}

// shownEntries returns the entries of a typed collection as a client has them, from every order so far.
func (r *rig) shownEntries() (entries []string) {
	latest := map[string][]byte{}
	for _, c := range r.orders {
		latest[c.Name] = c.Data
	}
	for number := 0; latest[match.ShownMessage(number)] != nil; number++ {
		var page struct{ Value struct{ Args []string } }
		data := latest[match.ShownMessage(number)]
		check(r.t, json.Unmarshal(data, &page))
		if len(data) > wire.MaxGameBytes {
			r.t.Errorf("a page has %d bytes", len(data))
		}
		entries = append(entries, page.Value.Args...)
	}
	return entries
}

func TestALargeCollectionIsShownInPages(t *testing.T) {
	r := newRig(t, `
const SHOWN := [&"rungs"]
var rungs: Dictionary[int, int] = {}
func _on_message(_player: SalientPlayer, message: StringName, _text: String) -> void:
	rungs.clear()
	for i in message.to_int():
		rungs[65536 + i] = i
`)
	for _, size := range []int{400, 3} {
		r.do(fmt.Sprint(size))
		r.tick(10)
		var want []string
		for i := range size {
			want = append(want, fmt.Sprint("i:", 65536+i), fmt.Sprint("i:", i))
		}
		if got := r.shownEntries(); !slices.Equal(got, want) {
			t.Errorf("of %d entries, a client has %q", size, got)
		}
	}
	r.do("5000")
	r.tick(10)
	r.expectFailures("trial.gd:3: rungs is not shown to clients: it takes more than 8 KiB")
	if got := r.shownEntries(); len(got) != 2*3 {
		t.Errorf("a client no longer has the last value that could be sent, but %q", got)
	}
}

func TestWhatChangesInEveryTickIsLimitedAndItsLastValueArrives(t *testing.T) {
	const source = `
const SHOWN := [&"numbers"]
var numbers: Array[int] = []
var ticks: int = 0
func _on_tick(_delta: float) -> void:
	ticks += 1
	numbers.resize(500)
	numbers.fill(ticks)
	if ticks == 599:
		%s
`
	const seconds = 10
	for ending, change := range map[string]func(*rig, *mode.Settings){
		"end_match()":       func(*rig, *mode.Settings) {},
		"add_team_score(1)": func(_ *rig, s *mode.Settings) { s.ScoreLimit = 1 },
		"pass": func(r *rig, s *mode.Settings) {
			s.LengthS = seconds
			r.Began = true
		},
	} {
		r := newRig(t, fmt.Sprintf(source, ending), change)
		last := 599
		if ending == "pass" {
			last = seconds * sim.TickRate
		}
		r.tick(last - 1)
		bytes := 0
		for _, c := range r.orders {
			bytes += len(c.Data)
		}
		if most := (32 + 2*seconds + 8) << 10; bytes > most {
			t.Errorf("%d bytes were sent, and the limit is %d", bytes, most)
		}
		if got, want := strings.Join(r.shownEntries(), ""), strings.Repeat(fmt.Sprint("i:", last), 500); got != want {
			t.Errorf("after %q a client has %s", ending, got)
		}
	}
}
