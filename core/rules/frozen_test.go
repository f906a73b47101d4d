package rules

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/common/textfile"
)

// valuesOf returns every value of a document, by its dotted key.
func valuesOf(t *testing.T, document []byte) map[string]string {
	d, _, err := open("", document)
	if err != nil {
		t.Fatal(err)
	}
	values := map[string]string{}
	var add func(n *textfile.Node)
	add = func(n *textfile.Node) {
		var number float32
		if textfile.FieldOf(&number).Bind(n) == nil {
			values[n.Key] = fmt.Sprint(number)
		} else if n.Kind != textfile.Table {
			values[n.Key] = fmt.Sprint(n.Text, len(n.Children))
		}
		for _, child := range n.Children {
			add(child)
		}
	}
	add(d)
	return values
}

// gives checks that the rules of a file have every value of a frozen file. They may have gained keys since.
func gives(t *testing.T, file []byte, frozenPath string) {
	t.Helper()
	frozen, err := os.ReadFile(frozenPath)
	if err != nil {
		t.Fatal(err)
	}
	if file == nil {
		file = frozen
	}
	r, err := Parse(frozenPath, file)
	if err != nil {
		t.Fatal(err)
	}
	got := valuesOf(t, r.TOML())
	for key, want := range valuesOf(t, frozen) {
		if got[key] != want {
			t.Errorf("%s was %s in %s, and is now %q: docs/reference/formats.md says how to change it and keep old files", key, want, frozenPath, got[key])
		}
	}
}

func TestTheFrozenFileOpensWhole(t *testing.T) { gives(t, nil, "testdata/version1.toml") }

func TestWhatAFileLeavesOutStaysAsItWas(t *testing.T) {
	gives(t, []byte("version = 1"), "testdata/version1-defaults.toml")
}

func TestTheFrozenFilesKeepTheirLists(t *testing.T) {
	for path, want := range map[string]string{
		"testdata/version1.toml": "[rifle submachine_gun machine_gun sniper_rifle grenade rocket_launcher sandbags spawn_point sample_mortar sample_shovel]" +
			"[grenade rocket sample_shell][sandbags spawn_point sample_bunker][jeep truck sample_buggy]" +
			"[rifleman assault gunner sniper anti_tank sample_pioneer]",
		"testdata/version2.toml": "[sample_carbine sniper_rifle submachine_gun grenade][grenade][][truck jeep][sample_scout sniper]",
	} {
		file, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		r, err := Parse(path, file)
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, key := range []string{"weapons", "projectiles", "buildables", "vehicles", "loadouts"} {
			got += fmt.Sprint(child(&r, key).Names())
		}
		if got != want {
			t.Errorf("%s gives\n%s, and gave\n%s", path, got, want)
		}
	}
}

func TestTheDefaultsNameTheNewestVersion(t *testing.T) {
	if _, version, err := open("", defaults); err != nil || version != len(formerDefaults)+1 {
		t.Errorf("defaults.toml has version %d: %v", version, err)
	}
}

func TestAFileKeepsTheDefaultsOfItsVersion(t *testing.T) {
	defer func(former []string) { formerDefaults = former }(formerDefaults)
	formerDefaults = []string{"body.health = 11", "body.health = 22\nweapons.rifle.damage = 2"}
	now := Default()
	for file, want := range map[string][2]int{
		"": {11, 2}, "version = 1": {11, 2}, "version = 2": {22, 2}, "version = 2\nbody.health = 5": {5, 2}, "version = 3": {now.Body.Health, now.Weapons[0].Damage},
	} {
		r, err := Parse("", []byte(file+"\n[weapons.copy]"))
		if err != nil || [2]int{r.Body.Health, r.Weapons[len(r.Weapons)-1].Damage} != want {
			t.Errorf("%q: %+v, %v", file, r.Body, err)
		}
	}
}

func TestEveryNumberAndListHasItsLimits(t *testing.T) {
	selectable := textfile.FieldOf(&onlyTable{}).Names()
	var visit func(f textfile.Field)
	visit = func(f textfile.Field) {
		if (f.CanInt() || f.CanFloat()) && !strings.Contains(f.Tag.Get("range"), ",") {
			t.Errorf("%s has no range tag", f.Key)
		}
		if f.Kind() == reflect.Slice && !strings.Contains(f.Tag.Get("count"), ",") {
			t.Errorf("%s has no count tag", f.Key)
		}
		if f.IsNamedList() && !slices.Contains(selectable, f.Key) {
			t.Errorf("%s is missing from onlyTable", f.Key)
		}
		for _, child := range f.Children() {
			visit(child)
		}
	}
	visit(textfile.FieldOf(new(Default())))
}
