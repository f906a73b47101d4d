// Package level owns the static world: baking triangles into a map, the .smap file, and ray and
// capsule queries. It knows nothing of players or rules.
package level

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
)

// Limits of a map.
const (
	// MaxCoordinateM keeps the spacing of stored positions below half a millimetre.
	MaxCoordinateM = 4096
	MaxTriangles   = 8_000_000
	MaxSurfaces    = 256
	MaxSpawns      = 4096
	// MaxTeams is the highest team that a spawn point can be for, and MaxSpawnNameBytes limits its name.
	MaxTeams          = 16
	MaxSpawnNameBytes = 32
	// MaxNameBytes limits the names of the map, its surfaces and its fixtures.
	MaxNameBytes = 64
	MaxFileBytes = 512 << 20
	// MaxNavigationBytes limits the stored navigation mesh.
	MaxNavigationBytes = 128 << 20
)

// A Surface is what a triangle is made of.
type Surface struct {
	Name string
	// Color is sRGB, as 0xRRGGBB.
	Color uint32
}

// A Spawn is a point where players enter the match.
type Spawn struct {
	Feet geom.Vec3
	Yaw  geom.Angle
	// Team is from 1 to MaxTeams, or 0 for any.
	Team uint8
	// Name, if set, lets players ask for the points that have it.
	Name string
}

// A Level is a baked map. It never changes, so any number of goroutines may query it.
type Level struct {
	name      string
	tree      *bvh.Tree
	surfaceOf []uint8
	surfaces  []Surface
	spawns    []Spawn
	fixtures  Fixtures
	origin    geom.Vec3d
	// heightFields share the memory of the tree.
	heightFields []HeightField
	// navigation is opaque here.
	navigation []byte
}

func init() { bvh.Of = func(l any) *bvh.Tree { return l.(*Level).tree } }

// Name returns the map's name.
func (l *Level) Name() string { return l.name }

// Bounds returns the smallest box that holds every triangle.
func (l *Level) Bounds() geom.Box { return l.tree.Bounds }

// TriangleCount returns how many triangles there are: those of the mesh, and then two for each cell of each height
// field. One in a hole has no area.
func (l *Level) TriangleCount() int { return l.tree.Triangles + l.tree.FieldTriangles }

// MeshTriangleCount returns how many triangles are in no height field. They have the lowest indices.
func (l *Level) MeshTriangleCount() int { return l.tree.Triangles }

// Triangle returns one triangle. Those with near indices tend to lie near each other.
func (l *Level) Triangle(index int) geom.Triangle { return l.tree.Triangle(uint32(index)) }

// Surface returns what a triangle is made of.
func (l *Level) Surface(triangle int) Surface { return l.surfaces[l.SurfaceIndex(triangle)] }

// SurfaceIndex returns which of Surfaces a triangle is made of.
func (l *Level) SurfaceIndex(triangle int) int {
	if triangle >= len(l.surfaceOf) {
		return l.tree.FieldSurface(uint32(triangle))
	}
	return int(l.surfaceOf[triangle])
}

// Surfaces returns the map's surfaces, which the caller must not change. There is at least one.
func (l *Level) Surfaces() []Surface { return l.surfaces }

// HeightFields returns the map's height fields, which the caller must not change.
func (l *Level) HeightFields() []HeightField { return l.heightFields }

// Navigation returns the stored navigation mesh, for package nav to read, or nothing. The caller must not change it.
func (l *Level) Navigation() []byte { return l.navigation }

// WithNavigation returns the same map with another navigation mesh, or with none. That changes the map's file and hash.
func (l *Level) WithNavigation(mesh []byte) (*Level, error) {
	if err := checkNavigationSize(len(mesh)); err != nil {
		return nil, err
	}
	changed := *l
	changed.navigation = slices.Clone(mesh)
	return &changed, nil
}

// Spawns returns the spawn points, which the caller must not change. There may be none.
func (l *Level) Spawns() []Spawn { return l.spawns }

// WithSpawns returns the same map with other spawn points.
func (l *Level) WithSpawns(spawns []Spawn) (*Level, error) {
	if err := checkSpawns(spawns); err != nil {
		return nil, err
	}
	changed := *l
	changed.spawns = append([]Spawn(nil), spawns...)
	return &changed, nil
}
