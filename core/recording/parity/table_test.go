package parity

import (
	"fmt"
	"slices"
	"strings"
	"testing"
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
