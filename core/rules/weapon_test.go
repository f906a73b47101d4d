package rules_test

import (
	"strings"
	"testing"

	"github.com/salient-net/salient/core/rules"
)

func TestAWeaponWhoseKeysContradictEachOtherIsRefused(t *testing.T) {
	for keys, want := range map[string]string{
		"melee = true":                                   "weapons.club.range_m is 400, and must be at most 10 for melee",
		"melee = true\nlaunches = \"rocket\"":            "weapons.club.melee cannot be set along with launches or builds",
		"melee = true\nrange_m = 1\nmelee_width_m = 1.5": "weapons.club.melee_width_m is 1.5, and must be at most range_m",
		"muzzle_speed_mps = 5":                           "weapons.club.muzzle_speed_mps is 5, and must be 0, or at least 20",
	} {
		if _, err := rules.Parse("my.toml", []byte("version = 2\n[weapons.club]\n"+keys)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", keys, err)
		}
	}
}
