package level

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/salient-net/salient/core/geom"
)

// Limits of a map's fixtures.
const (
	MaxLadders       = 1024
	MaxTriggers      = 256
	MaxMovers        = 1024
	MaxDestructibles = 4096
	MaxVehicleSpawns = 256
	MaxSectors       = 64
	MaxWaters        = 256

	// MinSizeM is the least size of a ladder or a block along any of its axes.
	MinSizeM        = 0.002
	MinMoverSeconds = 0.1
	MaxMoverSeconds = 120
	maxMoverPauseS  = 600
	// maxMoverSpeedMps holds for every point of a mover. In one tick it then moves less than a
	// player's radius, and so cannot pass through anyone.
	maxMoverSpeedMps = 12
)

// Check names the first fixture that a map may not have, and why. Bake and Decode call it.
func (f *Fixtures) Check() error {
	err := cmp.Or(
		checkFixtureCounts(len(f.Ladders), len(f.Triggers), len(f.Movers), len(f.Destructibles), len(f.Vehicles), len(f.Sectors)),
		checkEach("ladder", f.Ladders, func(Ladder) string { return "" }),
		checkEach("trigger", f.Triggers, func(t Trigger) string { return t.Name }),
		checkEach("mover", f.Movers, func(m Mover) string { return m.Name }),
		checkEach("destructible", f.Destructibles, func(d Destructible) string { return d.Name }),
		checkEach("vehicle spawn", f.Vehicles, func(v VehicleSpawn) string { return v.Vehicle }),
		checkEach("sector", f.Sectors, func(s Sector) string { return s.Name }),
		checkCount("bodies of water", len(f.Waters), MaxWaters),
		checkEach("water", f.Waters, func(w Water) string { return w.Name }),
	)
	if err != nil {
		return err
	}
	return f.checkDensity()
}

func checkFixtureCounts(ladders, triggers, movers, destructibles, vehicles, sectors int) error {
	return cmp.Or(
		checkCount("ladders", ladders, MaxLadders),
		checkCount("triggers", triggers, MaxTriggers),
		checkCount("movers", movers, MaxMovers),
		checkCount("destructibles", destructibles, MaxDestructibles),
		checkCount("vehicle spawns", vehicles, MaxVehicleSpawns),
		checkCount("sectors", sectors, MaxSectors),
	)
}

func checkEach[T interface{ Check() error }](kind string, fixtures []T, nameOf func(T) string) error {
	for i, fixture := range fixtures {
		switch err, name := fixture.Check(), nameOf(fixture); {
		case err != nil && name == "":
			return fmt.Errorf("%s %d: %w", kind, i, err)
		case err != nil:
			return fmt.Errorf("%s %d (%.80q): %w", kind, i, name, err)
		}
	}
	return nil
}

// Check names the first field that is out of its limits.
func (l Ladder) Check() error {
	return cmp.Or(
		checkVector("foot", l.Foot, -MaxCoordinateM),
		checkRange("height", l.HeightM, MinSizeM, MaxCoordinateM, " m"),
		checkRange("width", l.WidthM, MinSizeM, MaxCoordinateM, " m"),
	)
}

// Check names the first field that is out of its limits.
func (t Trigger) Check() error {
	return cmp.Or(checkName("its", t.Name), t.checkBlock(), checkValues(t.Values))
}

// Check names the first field that is out of its limits.
func (w Water) Check() error {
	return cmp.Or(checkName("its", w.Name), w.checkBlock(), checkColor(w.Color))
}

// Check names the first field that is out of its limits.
func (m Mover) Check() error {
	err := cmp.Or(
		checkName("its", m.Name), m.checkBlock(), checkColor(m.Color),
		checkVector("centre after its travel", m.Center.Add(m.Travel), -MaxCoordinateM),
		checkVector("hinge", m.Hinge, -MaxCoordinateM),
		checkRange("swing", m.SwingDeg, -180, 180, "°"),
		checkRange("tilt", m.TiltDeg, -180, 180, "°"),
		checkRange("time in seconds", m.Seconds, MinMoverSeconds, MaxMoverSeconds, ""),
		checkRange("pause", m.PauseS, 0, maxMoverPauseS, " s"),
	)
	if err != nil {
		return err
	}
	if path := m.LongestPathM(); path/m.Seconds > maxMoverSpeedMps {
		return fmt.Errorf("its fastest point moves at %.4g m/s, and the limit is %d m/s; give it over %.4g seconds",
			path/m.Seconds, maxMoverSpeedMps, path/maxMoverSpeedMps)
	}
	return nil
}

// LongestPathM bounds how far any point of the mover goes between its two poses.
func (m Mover) LongestPathM() float32 {
	corner := m.Hinge.Max(m.Hinge.Neg()).Add(m.Half) // the corner farthest from the hinge
	swingArm := corner.Flat().Length()
	tiltArm := geom.V(0, corner.Y, corner.Z).Length()
	if m.TiltDeg != 0 { // tilting swings the block's height outwards too
		swingArm = corner.Length()
	}
	arc := func(degrees, armM float32) float32 {
		return float32(float32(max(degrees, -degrees)*(math.Pi/180)) * armM)
	}
	return m.Travel.Length() + arc(m.SwingDeg, swingArm) + arc(m.TiltDeg, tiltArm)
}

// Check names the first field that is out of its limits.
func (d Destructible) Check() error {
	return cmp.Or(checkName("its", d.Name), d.checkBlock(), checkColor(d.Color), checkRange("health", float32(d.Health), 1, math.MaxUint16, ""))
}

// Check names the first field that is out of its limits. Whether the rules have such a vehicle is
// not the map's concern.
func (v VehicleSpawn) Check() error {
	if v.Vehicle == "" {
		return errors.New("it names no vehicle")
	}
	return cmp.Or(checkName("its vehicle's", v.Vehicle), checkVector("ground", v.Ground, -MaxCoordinateM))
}

// Check names the first field that is out of its limits.
func (s Sector) Check() error { return cmp.Or(checkName("its", s.Name), s.checkBlock()) }

func (b Block) checkBlock() error {
	return cmp.Or(checkVector("centre", b.Center, -MaxCoordinateM), checkVector("half size", b.Half, MinSizeM/2))
}

func checkColor(color uint32) error {
	if color > 0xffffff {
		return fmt.Errorf("its colour is %#x, and must be at most 0xffffff", color)
	}
	return nil
}

// inRange is false for NaN.
func inRange(x, low, high float32) bool { return x >= low && x <= high }

func checkRange(field string, x, low, high float32, unit string) error {
	if !inRange(x, low, high) {
		return fmt.Errorf("its %s is %g, and must be from %g to %g%s", field, x, low, high, unit)
	}
	return nil
}

func checkVector(field string, v geom.Vec3, lowM float32) error {
	const highM = float32(MaxCoordinateM)
	if !inRange(v.X, lowM, highM) || !inRange(v.Y, lowM, highM) || !inRange(v.Z, lowM, highM) {
		return fmt.Errorf("its %s is (%g, %g, %g), and must be from %g to %g m on each axis", field, v.X, v.Y, v.Z, lowM, highM)
	}
	return nil
}
