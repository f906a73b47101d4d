package geom_test

import (
	"fmt"
	"hash/fnv"
	"math"
	"testing"

	"github.com/salient-net/salient/core/geom"
)

func TestTrigonometryIsAccurateAtEveryAngle(t *testing.T) {
	digest := fnv.New64a()
	for i := range 1 << 16 {
		a := geom.Angle(i)
		sin, cos := a.SinCos()
		wantSin, wantCos := math.Sincos(a.Radians())
		if math.Abs(float64(sin)-wantSin) > 7e-8 || math.Abs(float64(cos)-wantCos) > 7e-8 {
			t.Fatalf("SinCos(%d) = %v, %v; want %v, %v", a, sin, cos, wantSin, wantCos)
		}
		if back := geom.Atan2(float32(sin*250), float32(cos*250)); back != a || geom.Radians(a.Radians()) != a {
			t.Fatalf("%d came back as %d", a, back)
		}
		fmt.Fprint(digest, math.Float32bits(sin), math.Float32bits(cos))
	}
	if got := digest.Sum64(); got != 0xc666eab1573516e9 {
		t.Errorf("the bits of SinCos hash to %#x", got)
	}
}

func TestAnglesFollowGodot(t *testing.T) {
	for _, c := range []struct {
		yaw, pitch float32
		want       geom.Vec3
	}{{0, 0, geom.V(0, 0, -1)}, {90, 0, geom.V(-1, 0, 0)}, {-90, 0, geom.V(1, 0, 0)}, {180, 0, geom.V(0, 0, 1)}, {0, 90, geom.V(0, 1, 0)}} {
		if got := geom.Direction(geom.Degrees(c.yaw), geom.Degrees(c.pitch)); got != c.want {
			t.Errorf("yaw %v, pitch %v looks along %v, want %v", c.yaw, c.pitch, got, c.want)
		}
	}
	if yaw, pitch := geom.Aim(geom.Direction(1234, 60000)); yaw != 1234 || pitch != 60000 {
		t.Errorf("Aim gave %d, %d", yaw, pitch)
	}
	if got := geom.Degrees(350).Lerp(geom.Degrees(10), 0.5); got != 0 {
		t.Errorf("halfway from 350° to 10° is %d", got)
	}
}

func TestConversionsAreDefinedForEveryValue(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	for _, c := range []struct {
		x    float32
		want int32
	}{{0.49999997, 0}, {0.5, 1}, {-0.5, 0}, {-1.51, -2}, {8388609, 8388609}, {3e9, 1 << 30}, {inf, 1 << 30}, {-inf, -1 << 30}, {nan, -1 << 30}} {
		if got := geom.Round(c.x); got != c.want {
			t.Errorf("Round(%v) = %d, want %d", c.x, got, c.want)
		}
	}
	if geom.Degrees(nan) != 0 || geom.Degrees(inf) != 0 || geom.Atan2(0, 0) != 0 || (geom.Vec3{}).Unit() != (geom.Vec3{}) || geom.V(0, nan, 0).Within(inf) {
		t.Error("a degenerate value gave an undefined result")
	}
}

func TestEveryCentimetreOfALevelSurvivesQuantizing(t *testing.T) {
	for index := int32(-409600); index <= 409600; index++ {
		if back := geom.Centimetres.Index(geom.Centimetres.Value(index)); back != index {
			t.Fatalf("%d came back as %d", index, back)
		}
	}
}

func TestRandomIsSplitMix64AndCoversItsRange(t *testing.T) {
	var random geom.Random
	if got := random.Uint64(); got != 0xe220a8397b1dcdaf {
		t.Errorf("the first number of seed 0 is %#x", got)
	}
	var below, between [10]int
	for range 100_000 {
		below[random.Below(10)]++
		between[int(random.Between(0, 1)*9.99999)]++
	}
	for i := range 10 {
		if min(below[i], between[i]) < 9600 || max(below[i], between[i]) > 10400 {
			t.Fatalf("uneven: %v, %v", below, between)
		}
	}
}

func ExampleVector_AddScaled() {
	position, velocity := geom.V(0, 10, 0), geom.V(6, 0, -3)
	fmt.Println(position.AddScaled(velocity, 0.5))
	// Output: {3 10 -1.5}
}
