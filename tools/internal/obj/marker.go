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

type markers struct {
	all []marker
	// active is whether the last marker is being read, and wholeObject whether an object began it.
	active, wholeObject bool
}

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

func (m *markers) beginObject(name string) error {
	err := m.begin(name)
	m.wholeObject = m.active
	return err
}

// beginGroup takes a list of names: Maya gives a shape's parents as well.
func (m *markers) beginGroup(names string) error {
	if m.wholeObject {
		return nil
	}
	for name := range strings.FieldsSeq(names) {
		if _, ok := markerTeam(name); ok {
			return m.begin(name)
		}
	}
	m.active = false
	return nil
}

func (m *markers) begin(name string) error {
	team, ok := markerTeam(name)
	if m.active = ok; !ok {
		return nil
	}
	if len(m.all) == level.MaxSpawns {
		return fmt.Errorf("more than %d spawn points", level.MaxSpawns)
	}
	m.all = append(m.all, marker{team: team, faces: geom.EmptyBox(), listed: geom.EmptyBox()})
	return nil
}

func (m *markers) addVertex(p geom.Vec3) {
	if m.active {
		last := &m.all[len(m.all)-1]
		last.listed = last.listed.With(p)
	}
}

// addFace reports whether the face belongs to a marker, and so not to the level.
func (m *markers) addFace(corners []geom.Vec3) bool {
	if m.active {
		last := &m.all[len(m.all)-1]
		for _, p := range corners {
			last.faces = last.faces.With(p)
		}
	}
	return m.active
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
