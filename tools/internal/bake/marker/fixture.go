package marker

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/tools/internal/bake/label"
)

// What a fixture has where its name does not say.
const (
	doorSwingDeg  = 95
	bridgeTiltDeg = 70
	liftRiseM     = 3
	wallHealth    = 300
	// These speeds are of the mover's fastest point.
	doorMps, bridgeMps, liftMps = 3, 2.5, 1.5
)

// A fixtureMarker is an object or group that stands for a fixture.
type fixtureMarker struct {
	fixtureName
	origin
	// corners are those of its faces. Only if it has none do the vertices listed under its name count.
	corners, listed []geom.Vec3
	// surface is that of its first face.
	surface uint8
}

// A furnisher turns markers into the fixtures of a source that has its faces and surfaces.
type furnisher struct {
	source *level.Source
	// scenery is baked when the first ladder needs it.
	scenery *level.Level
}

func (u *furnisher) add(m *fixtureMarker) error {
	points, color := m.listed, uint32(label.PlainColor)
	if len(m.corners) > 0 {
		points = m.corners
		color = u.source.Surfaces[m.surface].Color
	}
	if len(points) == 0 {
		return errors.New("it has no vertices")
	}
	block, f := fit(points), &u.source.Fixtures
	if m.has(flip) {
		block.Yaw += geom.HalfTurn
	}
	name := cmp.Or(m.name, m.kind)
	switch m.kind {
	case "ladder":
		ladder, err := u.ladder(block)
		if err != nil {
			return err
		}
		return appendChecked(&f.Ladders, ladder, "ladders", level.MaxLadders)
	case "trigger":
		return appendChecked(&f.Triggers, level.Trigger{Name: name, Block: block}, "triggers", level.MaxTriggers)
	case "destructible":
		hp := m.valueOr(health, wallHealth)
		if hp < 1 || hp > math.MaxUint16 || hp != float32(uint16(hp)) {
			return fmt.Errorf("its health is %g, and must be a whole number from 1 to %d", hp, math.MaxUint16)
		}
		wall := level.Destructible{Name: name, Block: block, Color: color, Health: uint16(hp)}
		return appendChecked(&f.Destructibles, wall, "destructibles", level.MaxDestructibles)
	case "vehicle":
		spawn := level.VehicleSpawn{Vehicle: m.name, Ground: block.Center.Raised(-block.Half.Y), Yaw: lengthwise(block).Yaw}
		return appendChecked(&f.Vehicles, spawn, "vehicles", level.MaxVehicleSpawns)
	}
	return appendChecked(&f.Movers, m.moving(level.Mover{Name: name, Block: block, Color: color}), "doors, lifts and bridges", level.MaxMovers)
}

func appendChecked[T interface{ Check() error }](list *[]T, fixture T, what string, limit int) error {
	if len(*list) == limit {
		return fmt.Errorf("more than %d %s", limit, what)
	}
	*list = append(*list, fixture)
	return fixture.Check()
}

// lengthwise returns the same box with -Z, its front, where its +X was.
func lengthwise(b level.Block) level.Block {
	return level.Block{Center: b.Center, Half: geom.V(b.Half.Z, b.Half.Y, b.Half.X), Yaw: b.Yaw - geom.QuarterTurn}
}

// moving gives a mover its motion. A door or a bridge that is given a travel slides, and turns
// only if it is told to.
func (f fixtureName) moving(m level.Mover) level.Mover {
	m.Travel = geom.V(f.settings[travelX], f.settings[travelUp], f.settings[travelZ])
	slides := f.has(travelX) || f.has(travelUp) || f.has(travelZ)
	turnDeg := func(usual float32) float32 {
		if slides {
			usual = 0
		}
		return f.valueOr(turn, usual)
	}
	speedMps := float32(liftMps)
	switch {
	case f.kind == "door":
		m.Hinge = geom.V(-m.Half.X, 0, 0)
		m.SwingDeg = turnDeg(doorSwingDeg)
		speedMps = doorMps
	case f.kind == "bridge":
		m.Block = lengthwise(m.Block)
		m.Hinge = geom.V(0, m.Half.Y, m.Half.Z)
		m.TiltDeg = turnDeg(bridgeTiltDeg)
		speedMps = bridgeMps
	case !slides:
		m.Travel.Y = liftRiseM
	}
	m.Seconds = f.valueOr(duration, geom.Clamp(m.LongestPathM()/speedMps, level.MinMoverSeconds, level.MaxMoverSeconds))
	m.PauseS, m.Usable = f.settings[pause], !f.has(locked) && f.settings[pause] == 0
	return m
}
