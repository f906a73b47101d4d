package tickbench

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
)

// padCount is how many jump pads a padded map has, and how many health packs.
const padCount = 16

// padded returns a map with jump pads and health packs on the ground between the teams' spawn points.
func padded(t testing.TB, l *level.Level) *level.Level {
	source := level.Source{Name: l.Name(), Spawns: l.Spawns(), Fixtures: *l.Fixtures()}
	for i := range l.TriangleCount() {
		source.Faces = append(source.Faces, level.Face{Triangle: l.Triangle(i)})
	}
	source.Fixtures.Triggers = slices.Clone(source.Fixtures.Triggers)
	random, spawns := geom.Random(1), l.Spawns()
	for placed := 0; placed < 2*padCount; {
		from, to := spawns[random.Below(len(spawns))], spawns[random.Below(len(spawns))]
		above := from.Feet.AddScaled(to.Feet.Sub(from.Feet), random.Between(0.2, 0.8))
		above.Y = l.Bounds().Max.Y
		if ground, ok := l.Raycast(above, geom.V(0, -1, 0), 1000); ok && from.Team != to.Team {
			name := fmt.Sprint([]string{"JumpPad", "HealthPack"}[placed%2], placed)
			block := level.Block{Center: above.Raised(-ground.DistanceM), Half: geom.V(1.5, 0.5, 1.5)}
			source.Fixtures.Triggers = append(source.Fixtures.Triggers, level.Trigger{Name: name, Block: block})
			placed++
		}
	}
	baked, err := level.Bake(source)
	check(t, err)
	return baked
}

// BenchmarkScripts plays a fight with five scripted mechanics and one with none, on the same map. Their ticks
// alternate, so that both meet the same load on the machine. Run it with -benchtime 1x.
func BenchmarkScripts(b *testing.B) {
	for _, name := range []string{"valley", "courtyard"} {
		b.Run("map="+name, func(b *testing.B) {
			fights := []fight{{Map: name, Players: sim.DefaultPlayers, Pads: true}, {Map: name, Players: sim.DefaultPlayers, Pads: true, Scripts: true}}
			var recorded [2]*trace
			var harnesses [2]*harness
			var totals [2]time.Duration
			var times [2][]time.Duration
			for i, f := range fights {
				recorded[i] = traceOf(b, f, warmTicks+timedTicks)
				harnesses[i] = newHarness(b, f, 1)
			}
			for tick := range warmTicks + timedTicks {
				for i, h := range harnesses {
					h.prepare(recorded[i].Inputs[tick])
					began := time.Now()
					h.tick()
					if took := time.Since(began); tick >= warmTicks {
						totals[i] += took
						times[i] = append(times[i], took)
					}
				}
			}
			for i, h := range harnesses {
				recorded[i].verify(b, h)
				slices.Sort(times[i])
			}
			b.ReportMetric(float64(totals[1])/timedTicks, "ns/op")
			b.ReportMetric(float64(totals[0])/timedTicks, "plain-ns")
			b.ReportMetric(float64(totals[1])/float64(totals[0]), "scripted/plain")
			b.ReportMetric(float64(times[1][timedTicks/2])/float64(times[0][timedTicks/2]), "p50-scripted/plain")
		})
	}
}

func TestASteadyTickWithScriptsAllocatesNothing(t *testing.T) {
	const firstSteady, ticks = 10 * sim.TickRate, 25 * sim.TickRate
	b := newHarness(t, fight{Map: "courtyard", Players: 32, Pads: true, Scripts: true}, 1)
	var used []string
	b.play(ticks, func(number int) {
		if number < firstSteady {
			b.tick()
			return
		}
		steadyTick(b)
		fields := &b.world.Declaration().Player
		for slot := range b.frame().Players {
			for _, name := range []string{"grapple.hooked", "double_jump.jumps_left", "stamina.fatigue"} {
				if fields.Field(name).Bits(b.frame().Players[slot].Words[:], 0) != 0 && !slices.Contains(used, name) {
					used = append(used, name)
				}
			}
		}
	})
	stacks := steadyAllocations()
	if len(used) != 3 || len(stacks) == 0 {
		t.Errorf("the bots changed only %q, and the profile has %d stacks", used, len(stacks))
	}
	// In so short a fight, one of the engine's buffers may still grow to a new record. Nothing of the scripts' may.
	for _, stack := range stacks {
		has := func(part string) bool { return strings.Contains(stack, part) }
		if has("script") || has(" vm.") || !slices.ContainsFunc([]string{"growslice", "JSON", "messaging.", "sendOffers"}, has) {
			t.Error(stack)
		}
	}
}
