// Package marker turns the objects of an OBJ or a glTF file into spawn points and fixtures, by their
// names. It knows no file format.
package marker

import (
	"fmt"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

const (
	// maxFixtures rejects an oversized file early. The limit of each kind is checked after all are read.
	maxFixtures = level.MaxLadders + level.MaxTriggers + level.MaxMovers + level.MaxDestructibles + level.MaxVehicleSpawns + level.MaxWaters
	// maxCorners is the limit on face corners, for all the fixtures together.
	maxCorners = 4_000_000
)

// An origin is a marker's name as written, and its location in the file.
type origin struct{ text, location string }

// A Set collects markers as a file is read. The zero value is empty.
type Set struct {
	spawns   []*spawnMarker
	fixtures []*fixtureMarker
	corners  int
	// At most one of these is being read.
	spawn   *spawnMarker
	fixture *fixtureMarker
}

// Is reports whether an object of that name is a marker, and so not scenery.
func Is(name string) bool {
	_, isSpawn := spawnTeam(name)
	return isSpawn || isFixture(name)
}

// Begin starts an object, which need not be a marker. location is used in Apply's messages.
func (s *Set) Begin(name, location string) error {
	s.spawn = nil
	s.fixture = nil
	switch team, isSpawn := spawnTeam(name); {
	case isSpawn:
		if len(s.spawns) == level.MaxSpawns {
			return fmt.Errorf("more than %d spawn points", level.MaxSpawns)
		}
		s.spawn = &spawnMarker{origin{name, location}, team, geom.EmptyBox(), geom.EmptyBox()}
		s.spawns = append(s.spawns, s.spawn)
	case isFixture(name):
		if len(s.fixtures) == maxFixtures {
			return fmt.Errorf("more than %d fixtures", maxFixtures)
		}
		parsed, err := parseFixtureName(name)
		if err != nil {
			return fmt.Errorf("%.80q: %w", name, err)
		}
		s.fixture = &fixtureMarker{fixtureName: parsed, origin: origin{name, location}}
		s.fixtures = append(s.fixtures, s.fixture)
	}
	return nil
}

// Reading reports whether the object that was last begun is a marker.
func (s *Set) Reading() bool { return s.spawn != nil || s.fixture != nil }

// AddVertex gives the marker a point, which counts only if it turns out to have no faces.
func (s *Set) AddVertex(p geom.Vec3) {
	switch {
	case s.spawn != nil:
		s.spawn.listed = s.spawn.listed.With(p)
	case s.fixture != nil:
		s.fixture.listed = append(s.fixture.listed, p)
	}
}

// AddFace adds a face to the marker. It calls surface only if the marker needs a colour, so that no surface is
// registered needlessly.
func (s *Set) AddFace(corners []geom.Vec3, surface func() uint8) error {
	switch {
	case s.spawn != nil:
		for _, p := range corners {
			s.spawn.faces = s.spawn.faces.With(p)
		}
	case s.fixture != nil:
		s.corners += len(corners)
		if s.corners > maxCorners {
			return fmt.Errorf("the fixtures have more than %d corners; mark each with a plain box", maxCorners)
		}
		if len(s.fixture.corners) == 0 {
			s.fixture.surface = surface()
		}
		s.fixture.corners = append(s.fixture.corners, corners...)
	}
	return nil
}

// Apply adds the spawn points and the fixtures to a source that has its faces and surfaces.
func (s *Set) Apply(source *level.Source, warn func(location, text string)) error {
	source.Spawns = append(source.Spawns, spawnsOf(s.spawns, warn)...)
	builder := fixtureBuilder{source: source}
	for _, m := range s.fixtures {
		if err := builder.add(m); err != nil {
			return fmt.Errorf("%s: %.80q: %w", m.location, m.text, err)
		}
	}
	return nil
}
