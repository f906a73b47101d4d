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

// The defaults for what a fixture's name does not set.
const (
	doorSwingDeg  = 95
	bridgeTiltDeg = 70
	liftRiseM     = 3
	wallHealth    = 300
	waterColor    = 0x3d7a99
	// These speeds are of the mover's fastest point.
	doorMps, bridgeMps, liftMps = 3, 2.5, 1.5
)

// A fixtureMarker is an object or group that stands for a fixture.
type fixtureMarker struct {
	fixtureName
	origin
	// corners are the corners of its faces. listed are the vertices that follow its name, which are used only if
	// it has no faces.
	corners, listed []geom.Vec3
	// surface is that of its first face.
	surface uint8
}

// A fixtureBuilder turns markers into fixtures, and adds them to a source that already has its faces and surfaces.
type fixtureBuilder struct {
	source *level.Source
	// scenery is baked when the first fixture needs it.
	scenery *level.Level
}

func (builder *fixtureBuilder) bakedScenery() (_ *level.Level, err error) {
	if s := builder.source; builder.scenery == nil {
		builder.scenery, err = level.Bake(level.Source{Faces: s.Faces, HeightFields: s.HeightFields, Surfaces: s.Surfaces})
	}
	return builder.scenery, err
}

func (builder *fixtureBuilder) add(m *fixtureMarker) error {
	points, color := m.listed, uint32(label.PlainColor)
	if len(m.corners) > 0 {
		points = m.corners
		color = builder.source.Surfaces[m.surface].Color
	}
	if len(points) == 0 {
		return errors.New("it has no vertices")
	}
	block, f := fit(points), &builder.source.Fixtures
	if m.has(flip) {
		block.Yaw += geom.HalfTurn
	}
	name := cmp.Or(m.name, m.kind)
	switch m.kind {
	case "ladder":
		ladder, err := builder.ladder(block)
		if err != nil {
			return err
		}
		return appendChecked(&f.Ladders, ladder, "ladders", level.MaxLadders)
	case "trigger":
		return appendChecked(&f.Triggers, level.Trigger{Name: name, Block: block}, "triggers", level.MaxTriggers)
	case "water":
		box, err := builder.water(m, block)
		if err != nil {
			return err
		}
		if color == label.PlainColor {
			color = waterColor
		}
		return appendChecked(&f.Waters, level.Water{Name: name, Block: box, Color: color}, "bodies of water", level.MaxWaters)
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

// moving sets a mover's motion from its name. A door or a bridge with a travel slides, and then rotates only if
// the name also gives an angle.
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
