package parity

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/recording/samplegame"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

type part struct {
	alive bool // padding follows
	at    struct{ X float32 }
	ammo  [2]int8
}

type state struct {
	Age   uint32
	parts []part
	inner struct{ rings [][2]uint16 }
}

func tablesOf(s *state) []Table { return appendTables(nil, frameTable, lazyLayout[state](true)(), s) }

func sample() *state {
	s := &state{Age: 9, parts: []part{{alive: true, ammo: [2]int8{-1, 2}}}}
	s.parts[0].at.X = 1.5
	s.inner.rings = [][2]uint16{{3, 4}}
	return s
}

func TestADumpNamesEveryValueExportedOrNot(t *testing.T) {
	var got []string
	for _, v := range dump(tablesOf(sample())) {
		got = append(got, v.Path()+"="+v.Text)
	}
	want := []string{
		"Frame.Age=9", "parts[0].alive=true", "parts[0].at.X=1.5 (0x3fc00000)", "parts[0].ammo[0]=-1", "parts[0].ammo[1]=2",
		"inner.rings[0][0]=3", "inner.rings[0][1]=4",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTheHashCoversEveryValueAndNoPadding(t *testing.T) {
	tables := tablesOf(sample())
	hash, values := hashTables(tables), dump(tables)
	padding := 0
	for _, table := range tables[1:] { // the first table's memory holds the slices' pointers
		for i := range table.memory {
			table.memory[i] ^= 1
			changed := !slices.Equal(dump(tables), values)
			if changed != (hashTables(tables) != hash) {
				t.Errorf("byte %d of %s: a value changed is %v, and the hash disagrees", i, table.Name, changed)
			}
			table.memory[i] ^= 1
			if !changed {
				padding++
			}
		}
	}
	if padding != 5 {
		t.Errorf("%d bytes were taken for padding", padding)
	}
}

func TestAFieldThatIsNoPlainValueIsNamed(t *testing.T) {
	defer func() {
		if text := fmt.Sprint(recover()); !strings.Contains(text, "owner.name is a string") {
			t.Errorf("got %q", text)
		}
	}()
	lazyLayout[struct{ owner struct{ name string } }](true)()
}

func TestAGamesFieldsAreNamedAndHashedAndItsUnusedWordsAreNeither(t *testing.T) {
	s := Step{
		Next:    &sim.Frame{Players: make([]sim.Player, 1), Entities: []sim.Entity{{Kind: sim.Vehicle}, {Kind: samplegame.DroneKind.Number()}}},
		Events:  []sim.Event{{Kind: samplegame.Flashed.Kind}},
		layouts: layoutsOf(samplegame.Game.Declaration()),
	}
	for want, change := range map[string]func(){
		"Players[0].glider.bank=0.5 (0x3f000000)": func() { samplegame.GliderState.Of(&s.Next.Players[0]).Bank = 0.5 },
		"Entities[1].drone.laps=2":                func() { samplegame.DroneState.Of(&s.Next.Entities[1]).Laps = 2 },
		"Frame.tally.damage=-3":                   func() { samplegame.TallyState.Of(s.Next).Damage = -3 },
		"Events[0].flashed.resting=true":          func() { s.Events[0].Words[1] = 1 },
		"":                                        func() { s.Next.Players[0].Words[decl.PlayerWords-1] = 1 },
	} {
		hash, before := s.Hash(), s.Dump()
		change()
		got := ""
		for i, v := range s.Dump() {
			if v != before[i] {
				got += v.Path() + "=" + v.Text
			}
		}
		if got != want || (s.Hash() == hash) != (want == "") {
			t.Errorf("%q changed, and the hash: %v; want %q", got, s.Hash() != hash, want)
		}
	}
}
