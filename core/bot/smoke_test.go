package bot_test

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

func TestABotHoldsItsFireWhileSmokeHidesItsEnemy(t *testing.T) {
	d := newDuel(t, &scene.Scene{}, "rifleman", 26)
	attacks := func(seconds int) (count int) {
		d.run(seconds, func(e sim.Event) {
			if e.Kind == sim.Shot || e.Kind == sim.Launched {
				count++
			}
		})
		return count
	}
	variant := uint8(rules.Index(d.Rules().Projectiles, "smoke_grenade"))
	d.advance(sim.Command{Kind: sim.Place, What: sim.Projectile, Variant: variant, Feet: geom.V(0, 0.1, -13)})
	before := attacks(5)
	during := attacks(20)
	if after := attacks(8); before == 0 || during > 0 || after == 0 {
		t.Errorf("%d attacks before the smoke, %d during it and %d after", before, during, after)
	}
}
