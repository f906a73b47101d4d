package marker

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

// roomM is the size above which an object named like a spawn point is more likely scenery, such as a spawn room.
const roomM = 5

// A spawnMarker is an object or group that stands for a spawn point.
type spawnMarker struct {
	origin
	team uint8
	// faces bounds the corners of its faces, and listed the vertices that follow its name. Some
	// exporters list an object's vertices before its name, so listed counts only if it has no faces.
	faces, listed geom.Box
}

var (
	numberedTeam = regexp.MustCompile(`^_team(\d+)`)
	// spawnNamePattern leaves out the number that Blender gives a copy, whose dot Godot turns into _.
	spawnNamePattern = regexp.MustCompile(`(?i)_at_(.+?)([._]\d{3})?$`)
)

// spawnName returns the name by which players may ask for a marker's point, as gate for spawn_a_at_gate.001.
func (m *spawnMarker) spawnName(warn func(location, text string)) string {
	found := spawnNamePattern.FindStringSubmatch(m.text)
	if found == nil {
		return ""
	}
	if err := level.CheckSpawnName(found[1]); err != nil {
		warn(m.location, fmt.Sprintf("players cannot ask for the spawn point %.80q: %v", m.text, err))
		return ""
	}
	return found[1]
}

// spawnTeam reports whether a name is a spawn point's, and for which team.
func spawnTeam(name string) (team uint8, ok bool) {
	suffix, ok := strings.CutPrefix(strings.ToLower(name), "spawn")
	if !ok {
		return 0, false
	}
	if numbered := numberedTeam.FindStringSubmatch(suffix); numbered != nil {
		number, err := strconv.ParseUint(numbered[1], 10, 8)
		if err != nil {
			number = math.MaxUint8 // the bake refuses it, as it does any above the last team
		}
		return uint8(number), true
	}
	// The letter must stand alone: spawn_bridge is for any team.
	if len(suffix) >= 2 && suffix[0] == '_' && (len(suffix) == 2 || !unicode.IsLetter(rune(suffix[2]))) {
		team = uint8(strings.IndexByte("ab", suffix[1]) + 1)
	}
	return team, true
}

// spawnsOf makes spawn points of markers. Each faces the centre of the markers that enemies can use.
func spawnsOf(markers []*spawnMarker, warn func(location, text string)) (spawns []level.Spawn) {
	var spans [math.MaxUint8 + 1]geom.Box // by team
	for team := range spans {
		spans[team] = geom.EmptyBox()
	}
	for _, m := range markers {
		box := m.faces
		if box == geom.EmptyBox() {
			box = m.listed
		} else if !box.Max.Sub(box.Min).Within(roomM) {
			warn(m.location, fmt.Sprintf("%.80q is over %d m across, but its name makes it a spawn point with no collision; rename it if it is scenery", m.text, roomM))
		}
		if box != geom.EmptyBox() {
			feet := box.Center().Flat().Raised(box.Min.Y)
			spawns = append(spawns, level.Spawn{Feet: feet, Team: m.team, Name: m.spawnName(warn)})
			spans[m.team] = spans[m.team].With(feet)
		}
	}
	for i, spawn := range spawns {
		target := spans[0]
		for team := uint8(1); team <= level.MaxTeams; team++ {
			if team != spawn.Team {
				target = target.Union(spans[team])
			}
		}
		// An empty box has its centre at the origin.
		spawns[i].Yaw, _ = geom.Aim(target.Center().Sub(spawn.Feet))
	}
	return spawns
}
