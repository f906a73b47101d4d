package rules_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
)

func TestRulesCrossTheWireBitForBit(t *testing.T) {
	random := geom.Random(1)
	for i := range 100 {
		r := rules.Default()
		r.Movement.GravityMps2, r.Weapons[1].SpreadDeg = random.Between(1, 100), math.Float32frombits(uint32(random.Below(0x41000000)))
		r.Weapons[2].SpreadDeg = 7.038531e-26 // the one float that rounding twice gets wrong
		r.Loadouts = r.Loadouts[i%3:]
		if back, err := rules.ParseWhole(r.ShortTOML()); err != nil || !cmp.Equal(back, r) {
			t.Fatalf("%v\n%s", err, cmp.Diff(r, back))
		}
	}
}

func TestAFaultNamesItsFileLineAndKey(t *testing.T) {
	for document, want := range map[string]string{
		"# a\n[weapons.rifle]\nmagazine = 0":                       "my.toml:3: weapons.rifle.magazine is 0, and must be from 1 to 255",
		"[weapons.rifle]\n\nclip = 5":                              "my.toml:3: weapons.rifle.clip is not a known key; those here are launches, ",
		"\n[wepons.rifle]\ndamage = 5":                             "my.toml:2: wepons is not a known key",
		"[body]\r\nhealth = \"full\"\r\n":                          `my.toml:2: body.health is the text "full", and must be a whole number`,
		"body.health = 1.5":                                        "my.toml:1: body.health is 1.5, and must be a whole number",
		"\nmatch = { friendly_fire = 1 }":                          "my.toml:2: match.friendly_fire is 1, and must be true or false",
		"[movement]\ngravity_mps2 = nan":                           "my.toml:2: movement.gravity_mps2 is NaN",
		"[movement]\ngravity_mps2 = 9,8":                           "my.toml:2: gravity_mps2 is not TOML at column 17 (U+002C ',')",
		"[body]\nhealth = 1\nhealth = 2":                           "health",
		"[prone]\nheight_m = 0.5":                                  "my.toml:2: prone.height_m is 0.5, and must be at least twice",
		"[vehicles.jeep]\nseats = [[0, 0]]":                        "my.toml:2: vehicles.jeep.seats[0] is a list of 2, and must be a point",
		"[vehicles.van]\nhull = [[0,0,0],[1,0,0],[0,0,1],[1,0,1]]": "my.toml:2: vehicles.van.hull must surround the origin",
		"[loadouts.x]\nweapons = [\"rifle\", \"laser\"]":           `my.toml:2: loadouts.x.weapons[1] is "laser", and must be one of the weapons: rifle, `,
		"[loadouts.x]\nweapons = []":                               "my.toml:2: loadouts.x.weapons has 0 entries",
		"swimming = 1\nversion = 3":                                "my.toml:2: version is 3, and this release reads up to 2: use a newer one",
		"[weapons.Laser]\n":                                        "my.toml:1: weapons.Laser needs a name of its own",
		"[[weapons]]\ndamage = 1":                                  "my.toml:1: weapons is a list of 1, and must be a table",
		"[stand]\nhitboxes = [\n{zone = \"toe\", radius_m = 1}]":   `my.toml:3: stand.hitboxes[0].zone is "toe"`,
		"\n# caf\xe9":                                              "my.toml:2: the file is not UTF-8",
		strings.Repeat("#", rules.MaxFileBytes+1):                  "over the limit",
	} {
		if _, err := rules.Parse("my.toml", []byte(document)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
}

func TestAFileChangesOnlyWhatItNames(t *testing.T) {
	got, err := rules.Parse("", []byte("\ufeff[weapons.rifle]\r\ndamage = 50.0\r\n[weapons.zeta]\r\nrange_m = 9\r\n[weapons.alpha]\r\n"))
	want, _ := rules.Parse("", []byte("version = 1"))
	want.Weapons[0].Damage = 50
	zeta, alpha := want.Weapons[0], want.Weapons[0]
	zeta.Name = "zeta"
	zeta.RangeM = 9
	alpha.Name = "alpha"
	want.Weapons = append(want.Weapons, zeta, alpha)
	if err != nil || !cmp.Equal(got, want) {
		t.Errorf("%v\n%s", err, cmp.Diff(want, got))
	}
}

func TestThePrintedDefaultsAreTheDefaults(t *testing.T) {
	if got, err := rules.Parse("", rules.DefaultTOML()); err != nil || !cmp.Equal(got, rules.Default()) {
		t.Errorf("%v\n%s", err, cmp.Diff(rules.Default(), got))
	}
}

func ExampleParse() {
	r, err := rules.Parse("rules.toml", []byte("[weapons.rifle]\ndamage = 50"))
	rifle := r.Weapons[rules.Index(r.Weapons, "rifle")]
	fmt.Println(rifle.Damage, rifle.Magazine, err)
	// Output: 50 30 <nil>
}
