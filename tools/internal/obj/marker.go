package obj

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

// A marker is an object or group that stands for a spawn point.
type marker struct {
	team uint8
	// faces bounds the corners of its faces, and listed the vertices that follow its name. Some
	// exporters list an object's vertices before its name, so listed counts only if it has no faces.
	faces, listed geom.Box
}

// markers are the objects and groups that are not scenery.
type markers struct {
	all      []marker
	fixtures []*fixtureMarker
	// fixtureCorners counts the corners that the fixtures hold between them.
	fixtureCorners int
	// At most one of spawn and fixture is being read. wholeObject is whether an object began it.
	spawn       *marker
	fixture     *fixtureMarker
	wholeObject bool
}

// maxFixtures stops a file early. Each kind is held to its own limit once all are read.
const maxFixtures = level.MaxLadders + level.MaxTriggers + level.MaxMovers + level.MaxDestructibles + level.MaxVehicleSpawns

// markerTeam reports whether a name is a marker's, and for which team.
func markerTeam(name string) (team uint8, ok bool) {
	suffix, ok := strings.CutPrefix(strings.ToLower(name), "spawn")
	if !ok {
		return 0, false
	}
	// The letter must stand alone: spawn_bridge is for either team.
	if len(suffix) >= 2 && suffix[0] == '_' && (len(suffix) == 2 || !unicode.IsLetter(rune(suffix[2]))) {
		team = uint8(strings.IndexByte("ab", suffix[1]) + 1)
	}
	return team, true
}

func (m *markers) beginObject(name string, line int) error {
	err := m.begin(name, line)
	m.wholeObject = m.spawn != nil || m.fixture != nil
	return err
}

// beginGroup takes a list of names: Maya gives a shape's parents as well.
func (m *markers) beginGroup(names string, line int) error {
	if m.wholeObject {
		return nil
	}
	for name := range strings.FieldsSeq(names) {
		if _, ok := markerTeam(name); ok || isFixture(name) {
			return m.begin(name, line)
		}
	}
	return m.begin("", line)
}

func (m *markers) begin(name string, line int) error {
	m.spawn, m.fixture = nil, nil
	switch team, isSpawn := markerTeam(name); {
	case isSpawn:
		if len(m.all) == level.MaxSpawns {
			return fmt.Errorf("more than %d spawn points", level.MaxSpawns)
		}
		m.all = append(m.all, marker{team: team, faces: geom.EmptyBox(), listed: geom.EmptyBox()})
		m.spawn = &m.all[len(m.all)-1]
	case isFixture(name):
		if len(m.fixtures) == maxFixtures {
			return fmt.Errorf("more than %d fixtures", maxFixtures)
		}
		parsed, err := parseFixtureName(name)
		if err != nil {
			return fmt.Errorf("%.80q: %w", name, err)
		}
		m.fixture = &fixtureMarker{fixtureName: parsed, text: name, line: line}
		m.fixtures = append(m.fixtures, m.fixture)
	}
	return nil
}

func (m *markers) addVertex(p geom.Vec3) {
	switch {
	case m.spawn != nil:
		m.spawn.listed = m.spawn.listed.With(p)
	case m.fixture != nil:
		m.fixture.listed = append(m.fixture.listed, p)
	}
}

// addFace reports whether the face belongs to a marker, and so not to the level.
func (m *markers) addFace(corners []geom.Vec3, of *materials) (bool, error) {
	switch {
	case m.spawn != nil:
		for _, p := range corners {
			m.spawn.faces = m.spawn.faces.With(p)
		}
	case m.fixture != nil:
		if m.fixtureCorners += len(corners); m.fixtureCorners > maxVertices {
			return true, fmt.Errorf("the fixtures have more than %d corners; mark each with a plain box", maxVertices)
		}
		if len(m.fixture.corners) == 0 {
			m.fixture.surface = of.current()
		}
		m.fixture.corners = append(m.fixture.corners, corners...)
	default:
		return false, nil
	}
	return true, nil
}

// spawns turns each marker to face the middle of all those that are not its team's alone.
func (m *markers) spawns() (spawns []level.Spawn) {
	var spans [3]geom.Box // by team
	for team := range spans {
		spans[team] = geom.EmptyBox()
	}
	for _, marker := range m.all {
		boxes := []geom.Box{marker.faces, marker.listed}
		if i := slices.IndexFunc(boxes, func(b geom.Box) bool { return b != geom.EmptyBox() }); i >= 0 {
			feet := boxes[i].Center().Flat().Raised(boxes[i].Min.Y)
			spawns = append(spawns, level.Spawn{Feet: feet, Team: marker.team})
			spans[marker.team] = spans[marker.team].With(feet)
		}
	}
	targets := [3]geom.Box{spans[0].Union(spans[1]).Union(spans[2]), spans[0].Union(spans[2]), spans[0].Union(spans[1])}
	for i, spawn := range spawns {
		// An empty box has its centre at the origin.
		spawns[i].Yaw, _ = geom.Aim(targets[spawn.Team].Center().Sub(spawn.Feet))
	}
	return spawns
}
