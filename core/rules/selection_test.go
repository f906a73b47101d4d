package rules_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/salient-net/salient/core/rules"
)

func parse(t *testing.T, document string) rules.Rules {
	t.Helper()
	r, err := rules.Parse("my.toml", []byte(document))
	if err != nil {
		t.Fatal(err)
	}
	if sent, err := rules.ParseWhole(r.TOML()); err != nil || !cmp.Equal(sent, r) {
		t.Fatalf("a client would get other rules: %v\n%s", err, cmp.Diff(r, sent))
	}
	return r
}

func TestWhichLoadoutsAFileHas(t *testing.T) {
	const builtIn, medic = "rifleman assault gunner sniper anti_tank", "\n[loadouts.medic]\nweapons = ['rifle']"
	for document, want := range map[string]string{
		"version = 2" + medic: "medic",
		"version = 2\n[loadouts.sniper]" + medic + "\n[loadouts.assault]": "sniper medic assault",
		"version = 2\n[weapons.rifle]\ndamage = 1\n[loadouts]":            builtIn + " medic",
		"version = 2\nonly.loadouts = ['gunner', 'medic']" + medic:        "gunner medic",
		"only.loadouts = ['sniper', 'rifleman']":                          "sniper rifleman",
		string(rules.DefaultTOML()) + "\n[loadouts.scout]":                builtIn + " medic scout",

		// These keep the meaning that they always had.
		"version = 1" + medic: builtIn + " medic",
		medic:                 builtIn + " medic",
	} {
		var got []string
		for _, loadout := range parse(t, document).Loadouts {
			got = append(got, loadout.Name)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%.80q has %s, want %s", document, got, want)
		}
	}
}

func TestAMedicOfVersion1StartsAsTheFirstLoadout(t *testing.T) {
	loadouts := parse(t, "version = 1\n[loadouts.medic]").Loadouts
	if diff := cmp.Diff(loadouts[0].Weapons, loadouts[5].Weapons); diff != "" {
		t.Error(diff)
	}
}

func TestWhatIsKeptHasItsValuesAndANewEntryCopiesARemovedOne(t *testing.T) {
	got := parse(t, `version = 2
only = { weapons = ["carbine", "sniper_rifle", "submachine_gun"], projectiles = [], buildables = [], vehicles = [] }
weapons.carbine.magazine = 15
weapons.sniper_rifle.damage = 99
[loadouts.sniper]`)
	want := rules.Default()
	carbine, sniperRifle := want.Weapons[0], want.Weapons[3]
	carbine.Name = "carbine"
	carbine.Magazine = 15
	sniperRifle.Damage = 99
	want.Weapons = []rules.Weapon{carbine, sniperRifle, want.Weapons[1]}
	want.Loadouts = want.Loadouts[3:4]
	want.Projectiles = nil
	want.Buildables = nil
	want.Vehicles = nil
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAFaultInWhatIsKeptNamesItsLineAndItsCause(t *testing.T) {
	for document, want := range map[string]string{
		"[only]\nweapons = ['rifle']":                                     `my.toml:2: only.weapons leaves out "grenade", which loadouts.rifleman.weapons[1] needs`,
		"[only]\nbuildables = []":                                         `my.toml:2: only.buildables leaves out "sandbags", which weapons.sandbags.builds needs`,
		"[only]\nprojectiles = ['grenade']":                               `my.toml:2: only.projectiles leaves out "rocket", which weapons.rocket_launcher.launches needs`,
		"only.projectiles = ['rocket']\n[weapons.grenade]\nlaunches = ''": `my.toml:1: only.projectiles leaves out "grenade", which vehicles.jeep.explodes_as needs`,
		"[only]\nvehicles = ['jeep', 'tank']":                             `my.toml:2: only.vehicles[1] is "tank", and must be one of the vehicles: jeep, truck`,
		"[only]\nvehicles = ['jeep', 'jeep']":                             `my.toml:2: only.vehicles[1] is "jeep" again`,
		"only.vehicles = ['jeep']\n\n[vehicles.tank]":                     "my.toml:3: vehicles.tank is not in only.vehicles: list it there",
		"[only]\nloadouts = []":                                           "my.toml:2: only.loadouts is empty, and must name at least one",
		"[only]\nweapons = []":                                            "my.toml:2: only.weapons is empty, and must name at least one",
		"[only]\nloadouts = 'sniper'":                                     `my.toml:2: only.loadouts is the text "sniper", and must be a list`,
		"[only]\nloadouts = [1]":                                          "my.toml:2: only.loadouts[0] is 1, and must be text in quotes",
		"[only]\nclasses = []":                                            "my.toml:2: only.classes is not a known key; those here are weapons, projectiles, buildables, vehicles, loadouts",
		"only = ['sniper']":                                               "my.toml:1: only is a list of 1, and must be a table",
	} {
		if _, err := rules.Parse("my.toml", []byte(document)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
}

func TestAnErrorSaysWhenAFileNeedsANewerVersion(t *testing.T) {
	const hint = ". The file has version 1, and would be right with version = 2 at its top"
	for document, wanted := range map[string]bool{
		"[loadouts.mine]\nweapons = ['knife']":                true,
		"version = 1\n[only]\nloadouts = ['medic']":           true,
		"[loadouts.mine]\nweapons = ['sword']":                false,
		"version = 2\n[only]\nweapons = ['rifle', 'grenade']": false,
	} {
		_, err := rules.Parse("my.toml", []byte(document))
		if err == nil || strings.HasSuffix(err.Error(), hint) != wanted || strings.Contains(err.Error(), "version =") != wanted {
			t.Errorf("%q: %v", document, err)
		}
	}
}

func TestASingleTableWhereAListOfThemBelongsIsExplained(t *testing.T) {
	_, err := rules.Parse("my.toml", []byte("[vehicles.jeep.turrets]\nseat = 1"))
	const want = "my.toml:1: vehicles.jeep.turrets is a table, and must be a list of them, each headed [[vehicles.jeep.turrets]]"
	if err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}
