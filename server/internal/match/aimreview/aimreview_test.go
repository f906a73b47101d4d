package aimreview

import (
	"math"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// turned returns the turns of a player whose yaw, in degrees, is a function of the tick.
func turned(yawDeg func(tick int) float64, guessed func(tick int) bool) *turns {
	var t turns
	for tick := -40; tick <= 0; tick++ {
		t.add(&sim.Player{Health: 1, Yaw: geom.Degrees(float32(yawDeg(tick)))}, &sim.Input{Guessed: guessed != nil && guessed(tick)})
	}
	return &t
}

// The minimum-jerk curve is the usual model of a quick, aimed movement of the hand.
func TestASmoothFlickIsNoSnapAtAnyPlayableFrameRate(t *testing.T) {
	for _, ticksPerFrame := range []int{1, 2} {
		for _, lengthTicks := range []int{6, 8, 12, 20} {
			for end := -6; end <= 0; end++ {
				flick := turned(func(tick int) float64 {
					frame := (tick+100)/ticksPerFrame*ticksPerFrame - 100
					x := min(max(float64(frame-end+lengthTicks)/float64(lengthTicks), 0), 1)
					return 60 * x * x * x * (10 - 15*x + 6*x*x)
				}, nil)
				if flick.hasSnapped(minSnapDeg) {
					t.Errorf("a flick of %d ticks that ends at %d, drawn every %d", lengthTicks, end, ticksPerFrame)
				}
			}
		}
	}
}

func TestAJumpIsASnapUnlessAnInputWasLost(t *testing.T) {
	for end := -8; end <= 0; end++ {
		jump := func(tick int) float64 { return 10 * float64(min(max(tick-end+2, 0), 2)) }
		if !turned(jump, nil).hasSnapped(minSnapDeg) {
			t.Errorf("a jump that ends at %d is missed", end)
		}
		if afterLoss := turned(jump, func(tick int) bool { return tick == end-2 }); afterLoss.count >= turnTicks {
			t.Errorf("a jump after a lost input, at %d, would be judged", end)
		}
	}
}

func TestNoWayOfAimingBlindRaisesTheSuspicionOfSpread(t *testing.T) {
	var s suspicion
	var highest float32
	var last offset
	for tick := range sim.Tick(500_000) {
		// The player pulls against the shot before, which they could see.
		stray := strayOf(sim.Seed(1, sim.NewID(0, 1), tick))
		s.add(cancelling(offset{}.minus(last), stray), uint32(tick))
		highest = max(highest, s.score)
		last = stray
	}
	if highest > float32(math.Log(500_000))+2 {
		t.Errorf("it reached %v, and %v raises a flag", highest, spreadFlagFrom)
	}
}

func TestChecksAreNamedInAnyCase(t *testing.T) {
	for name, want := range map[string]int{"Snap": 1, "off": 0, "Off": 0} {
		if checks, err := ParseChecks([]string{name}); err != nil || len(checks) != want {
			t.Errorf("%s gives %v, %v", name, checks, err)
		}
	}
}
