package level

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
)

// These checks run on both a source and a file, so that whatever bakes also loads.

func checkCount(what string, count, limit int) error {
	if count > limit {
		return fmt.Errorf("the map has %d %s; the limit is %d", count, what, limit)
	}
	return nil
}

func checkTriangleCount(count, heightFields int) error {
	if count == 0 && heightFields == 0 {
		return errors.New("the map has no triangles")
	}
	return checkCount("triangles", count, MaxTriangles)
}

func checkNavigationSize(bytes int) error {
	return checkCount("bytes of navigation mesh", bytes, MaxNavigationBytes)
}

func checkPoint(what string, index int, p geom.Vec3) error {
	if !p.Within(MaxCoordinateM) {
		return fmt.Errorf("%s %d, at (%g, %g, %g), is not within %d m of the origin on each axis",
			what, index, p.X, p.Y, p.Z, MaxCoordinateM)
	}
	return nil
}

func checkName(what, name string) error {
	if len(name) > MaxNameBytes || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("%s name %.80q is not printable UTF-8 of at most %d bytes", what, name, MaxNameBytes)
	}
	return nil
}

func checkSpawns(spawns []Spawn) error {
	if err := checkCount("spawn points", len(spawns), MaxSpawns); err != nil {
		return err
	}
	for i, spawn := range spawns {
		if err := checkPoint("spawn point", i, spawn.Feet); err != nil {
			return err
		}
		if spawn.Team > MaxTeams {
			return fmt.Errorf("spawn point %d is for team %d; teams are from 1 to %d, and 0 means any", i, spawn.Team, MaxTeams)
		}
		if err := CheckSpawnName(spawn.Name); err != nil {
			return fmt.Errorf("spawn point %d: %w", i, err)
		}
	}
	return nil
}

// CheckSpawnName returns an error unless a player could ask for a spawn point by this name. An empty one is no name.
func CheckSpawnName(name string) error {
	isHidden := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) }
	if len(name) > MaxSpawnNameBytes || !utf8.ValidString(name) || strings.ContainsFunc(name, isHidden) || strings.TrimSpace(name) != name {
		return fmt.Errorf("its spawn name %.80q is not printable UTF-8 of at most %d bytes, with no space at either end", name, MaxSpawnNameBytes)
	}
	return nil
}

// setTree builds the BVH. It refuses one that would take too much memory, or make a move somewhere too slow.
func (l *Level) setTree(mesh bvh.Mesh, shape bvh.Shape) error {
	// A node takes 8 bytes here and 256 in memory. A baked tree has one for about 30 triangles, or 6 patches.
	if err := checkCount("bytes of tree", len(shape), 4*len(mesh.Corners)+8*len(mesh.Patches)+512); err != nil {
		return err
	}
	tree, err := bvh.New(mesh, shape)
	if err != nil {
		return err
	}
	l.tree = tree
	for _, grid := range tree.Fields() {
		l.heightFields = append(l.heightFields, HeightField(grid))
	}
	return checkTriangleDensity(tree)
}

// checkMetadata checks all of a level but its geometry.
func (l *Level) checkMetadata() error {
	if err := checkName("the map's", l.name); err != nil {
		return err
	}
	if err := checkCount("surfaces", len(l.surfaces), MaxSurfaces); err != nil {
		return err
	}
	for _, surface := range l.surfaces {
		if err := checkName("the surface", surface.Name); err != nil {
			return err
		}
		if err := checkColor(surface.Color); err != nil {
			return fmt.Errorf("surface %q: %w", surface.Name, err)
		}
	}
	for _, surface := range l.surfaceOf {
		if int(surface) >= len(l.surfaces) {
			return fmt.Errorf("a triangle has surface %d, but the map has only %d", surface, len(l.surfaces))
		}
	}
	if err := checkOrigin(l.origin); err != nil {
		return err
	}
	if err := checkSpawns(l.spawns); err != nil {
		return err
	}
	return l.fixtures.Check()
}
