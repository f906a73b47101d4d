package sceneimport

import (
	"fmt"
	"math"
	"strings"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/tools/internal/bake/label"
)

// A node is a level node: a spawn point or a fixture. Each kind uses some of the fields.
type node struct {
	Path, Kind, Name string
	// At is a block's centre, and the foot of anything else.
	At                  vec
	Size, Travel, Hinge geom.Vec3
	// Yaw is in radians, and Swing and Tilt in degrees.
	Yaw                         float64
	Swing, Tilt, Seconds, Pause float32
	Color                       uint32
	Team, Order, Health         int
	Usable                      bool
	SpawnName                   string `json:"spawn_name"`
	Values                      []level.Value
}

func (s *Scene) addNode(m node) error {
	scale := float32(s.scale)
	name := label.Of(m.Name)
	at := s.inMap(m.At).Narrow()
	if !at.Within(level.MaxCoordinateM) {
		return fmt.Errorf("it is not %s; a map is at most %d m across, so move it nearer to the rest", s.reach(), 2*level.MaxCoordinateM)
	}
	size := m.Size.Scale(scale)
	yaw := geom.Radians(m.Yaw)
	block := level.Block{Center: at, Half: size.Scale(0.5), Yaw: yaw}
	f := &s.Fixtures
	switch m.Kind {
	case "spawn":
		s.spawnPaths = append(s.spawnPaths, m.Path)
		spawn := level.Spawn{Feet: at, Yaw: yaw, Team: uint8(m.Team), Name: strings.TrimSpace(m.SpawnName)}
		return add(&s.Spawns, spawn, level.MaxSpawns, "spawn points", checkWhole("team", m.Team, 0, level.MaxTeams),
			level.CheckSpawnName(spawn.Name))
	case "ladder":
		ladder := level.Ladder{Foot: at, Yaw: yaw, HeightM: size.Y, WidthM: size.X}
		return add(&f.Ladders, ladder, level.MaxLadders, "ladders", ladder.Check())
	case "trigger":
		trigger := level.Trigger{Name: name, Block: block, Values: m.Values}
		for i, value := range trigger.Values {
			if value.Kind == level.PointValue {
				trigger.Values[i].Vector = s.inMap(value.Vector.Wide()).Narrow()
			}
		}
		return add(&f.Triggers, trigger, level.MaxTriggers, "triggers", trigger.Check())
	case "water":
		water := level.Water{Name: name, Block: block, Color: m.Color}
		return add(&f.Waters, water, level.MaxWaters, "bodies of water", water.Check())
	case "sector":
		sector := level.Sector{Name: name, Order: uint8(m.Order), Block: block}
		s.sectorPaths[sector] = m.Path
		return add(&f.Sectors, sector, level.MaxSectors, "sectors", checkWhole("order", m.Order, 0, math.MaxUint8), sector.Check())
	case "vehicle":
		vehicle := level.VehicleSpawn{Vehicle: name, Ground: at, Yaw: yaw}
		return add(&f.Vehicles, vehicle, level.MaxVehicleSpawns, "vehicle spawns", vehicle.Check())
	case "destructible":
		wall := level.Destructible{Name: name, Block: block, Color: m.Color, Health: uint16(m.Health)}
		return add(&f.Destructibles, wall, level.MaxDestructibles, "destructibles", checkWhole("health", m.Health, 1, math.MaxUint16), wall.Check())
	case "mover":
		mover := level.Mover{
			Name: name, Block: block, Color: m.Color, Travel: m.Travel.Scale(scale), Hinge: m.Hinge.Scale(scale),
			SwingDeg: m.Swing, TiltDeg: m.Tilt, Seconds: m.Seconds, Usable: m.Usable, PauseS: m.Pause,
		}
		return add(&f.Movers, mover, level.MaxMovers, "doors and lifts", mover.Check())
	}
	return fmt.Errorf("this salient command knows no level node of the kind %.80q", m.Kind)
}

func add[T any](list *[]T, item T, limit int, what string, checks ...error) error {
	for _, err := range checks {
		if err != nil {
			return err
		}
	}
	if len(*list) == limit {
		return fmt.Errorf("with it the map has over %d %s", limit, what)
	}
	*list = append(*list, item)
	return nil
}

func checkWhole(field string, value, low, high int) error {
	if value < low || value > high {
		return fmt.Errorf("its %s is %d, and must be from %d to %d", field, value, low, high)
	}
	return nil
}

// SpawnPath returns the path of the node that one of the spawn points came from, or "".
func (s *Scene) SpawnPath(index int) string {
	if index >= len(s.spawnPaths) {
		return ""
	}
	return s.spawnPaths[index]
}

// SectorPath returns the path of the node that a sector came from, or "".
func (s *Scene) SectorPath(sector level.Sector) string { return s.sectorPaths[sector] }

// CheckSpawns warns of each spawn point at which a player would be stuck, or fall out of the baked level.
func (s *Scene) CheckSpawns(l *level.Level) {
	const kneeM = 0.5 // a marker may be a little sunk into the floor
	r := rules.Default()
	for i, path := range s.spawnPaths {
		knees := s.Spawns[i].Feet.Raised(kneeM)
		_, grounded := l.Raycast(knees, geom.V(0, -1, 0), 2*level.MaxCoordinateM)
		torso := level.Capsule{Feet: knees, RadiusM: r.Body.RadiusM, HeightM: r.Stand.HeightM - kneeM}
		switch {
		case !grounded:
			s.warn(path, "there is no ground under it")
		case l.Overlaps(torso) || enclosed(l, knees.Raised(torso.HeightM/2)):
			s.warn(path, "it is inside something solid, or too close to it for a player to stand")
		}
	}
}

// enclosed reports whether a point sees only the backs of faces, above it and to each side.
func enclosed(l *level.Level, at geom.Vec3) bool {
	for _, direction := range []geom.Vec3{{X: 1}, {X: -1}, {Y: 1}, {Z: 1}, {Z: -1}} {
		hit, ok := l.Raycast(at, direction, 2*level.MaxCoordinateM)
		if !ok || l.Triangle(hit.Triangle).Normal().Dot(direction) < 0 {
			return false
		}
	}
	return true
}
