package rules_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
)

func TestRulesCrossTheWireBitForBit(t *testing.T) {
	random := geom.Random(1)
	for range 2000 {
		r := rules.Default()
		r.Movement.GravityMps2, r.Rifle.SpreadDeg = random.Between(1, 100), math.Float32frombits(uint32(random.Below(0x41000000)))
		if back, err := rules.Parse(r.TOML()); err != nil || back != r {
			t.Fatalf("%+v came back as %+v (%v)", r, back, err)
		}
	}
}

func TestBadRulesAreNamed(t *testing.T) {
	for document, want := range map[string]string{
		"[rifle]\nmagazine = 0":          "rifle.magazine is 0, and must be from 1 to 255",
		"[movement]\ngravity_mps2 = nan": "movement.gravity_mps2 is NaN",
		"[body]\nheight_m = 1":           "body.height_m is 1, and must exceed",
		strings.Repeat("#", 20_000):      "the limit is",
	} {
		if _, err := rules.Parse([]byte(document)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func ExampleParse() {
	r, err := rules.Parse([]byte("[rifle]\ndamage = 50"))
	fmt.Println(r.Rifle.Damage, r.Rifle.Magazine, err)
	// Output: 50 30 <nil>
}
