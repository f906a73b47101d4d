package nav

import (
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/geom"
)

// spawnRangeM is how far from the mesh a spawn point may be.
const spawnRangeM = 2.5

// A Problem is a spawn point or a sector that players cannot get to or from.
type Problem struct {
	// What is "spawn point" or "sector", and Index its place in the map's list of those.
	What  string
	Index int
	Name  string
	// At is in the map's coordinates. origin leads from those to the level's own, which String shows.
	At     geom.Vec3
	origin geom.Vec3d
	// Why says what is wrong, and what to do.
	Why string
}

func (p Problem) String() string {
	if p.Name != "" {
		return fmt.Sprintf("the %s %q at %s %s", p.What, p.Name, FormatPlace(p.At, p.origin), p.Why)
	}
	return fmt.Sprintf("the %s at %s %s", p.What, FormatPlace(p.At, p.origin), p.Why)
}

// FormatPlace returns a point of a map as messages show it: in the coordinates of the level that has an Origin.
func FormatPlace(p geom.Vec3, origin geom.Vec3d) string {
	own := p.Wide().Add(origin)
	return fmt.Sprintf("(%.1f, %.1f, %.1f)", own.X, own.Y, own.Z)
}

// spawnZones returns the zone of each spawn point, or none for one that is off the mesh.
func (n *Navigator) spawnZones() (zones []int32) {
	const dropM = 20
	for _, spawn := range n.mesh.level.Spawns() {
		feet := spawn.Feet
		if hit, ok := n.mesh.level.Raycast(feet.Raised(standingGapM), geom.V(0, -1, 0), dropM); ok && n.world.WaterDepthM(feet) == 0 {
			feet.Y += standingGapM - hit.DistanceM
		}
		zone := int32(none)
		if found, ok := n.locate(feet, spawnRangeM); ok {
			zone = n.zoneOf(found.id)
		}
		zones = append(zones, zone)
	}
	return zones
}

// ZonesFromSpawns has a flag for each Polygon.Zone, which is set if it can be reached from a spawn point.
func (n *Navigator) ZonesFromSpawns() []bool {
	reached := make([]bool, n.mesh.zones.Count)
	for _, zone := range n.spawnZones() {
		if zone != none {
			reached[zone] = true
		}
	}
	for zone := len(reached) - 1; zone >= 0; zone-- { // links lead only to lower numbers
		for _, exit := range n.mesh.zones.Exits(int32(zone)) {
			reached[exit] = reached[exit] || reached[zone]
		}
	}
	return reached
}

// Unreachable lists the spawn points from which players cannot get to where most others can, and the sectors that
// they cannot all get to. Entities do not count.
func (n *Navigator) Unreachable() (problems []Problem) {
	zones := n.spawnZones()
	distinct := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(zones))), func(zone int32) bool { return zone == none })
	meeting := n.meetingZone(zones, distinct)
	for i, spawn := range n.mesh.level.Spawns() {
		problem := Problem{What: "spawn point", Index: i, Name: spawn.Name, At: spawn.Feet, origin: n.mesh.level.Origin()}
		switch {
		case zones[i] == none:
			problem.Why = "has no ground near it with room for a player; move it"
		case !n.leadsTo(zones[i], meeting):
			problem.Why = "has no way to where the other players are; move it, or add stairs, a ladder or a lift"
		default:
			continue
		}
		problems = append(problems, problem)
	}
	for i, sector := range n.mesh.level.Fixtures().Sectors {
		problem := Problem{What: "sector", Index: i, Name: sector.Name, At: sector.Center, origin: n.mesh.level.Origin()}
		inside := n.zonesIn(blockObstacle(sector.Block))
		switch {
		case len(inside) == 0:
			problem.Why = "has no ground in it with room for a player; move it, or make it taller"
		case meeting != none && !n.allLeadInto(distinct, inside, meeting):
			problem.Why = "cannot be reached from every spawn point; add stairs, a ladder or a lift"
		default:
			continue
		}
		problems = append(problems, problem)
	}
	return problems
}

// meetingZone returns the zone that the most spawn points lead to, and of those the largest.
func (n *Navigator) meetingZone(zones, distinct []int32) int32 {
	spawns := make([]int, n.mesh.zones.Count)
	reached := make([]bool, n.mesh.zones.Count)
	for _, from := range distinct {
		count := len(slices.DeleteFunc(slices.Clone(zones), func(zone int32) bool { return zone != from }))
		clear(reached)
		reached[from] = true
		for zone := from; zone >= 0; zone-- {
			if !reached[zone] {
				continue
			}
			spawns[zone] += count
			for _, exit := range n.mesh.zones.Exits(zone) {
				reached[exit] = true
			}
		}
	}
	cells := make([]int, n.mesh.zones.Count)
	for id := range n.graph.Polygons {
		cells[n.mesh.zoneOf(int32(id))] += n.graph.Polygons[id].Cells()
	}
	best := none
	for zone, count := range spawns {
		if count > 0 && (best == none || count > spawns[best] || count == spawns[best] && cells[zone] > cells[best]) {
			best = zone
		}
	}
	return int32(best)
}

// zonesIn returns the zones of the ground on which a player is inside a box.
func (n *Navigator) zonesIn(box obstacle) (zones []int32) {
	for id := range n.graph.Near(box.bounds()) {
		p := &n.graph.Polygons[id]
		feet := n.mesh.ground(p, inset(n.graph.Outline(p), 0.1).Nearest(box.center))
		if box.distanceM(feet) <= n.graph.Profile.RadiusM && box.spans(feet.Y-standingGapM, feet.Y+n.graph.Profile.StandM) {
			zones = append(zones, n.mesh.zoneOf(id))
		}
	}
	slices.Sort(zones)
	return slices.Compact(zones)
}

// allLeadInto reports whether each of some zones that leads to the meeting zone also leads to one of some others.
func (n *Navigator) allLeadInto(starts, ends []int32, meeting int32) bool {
	return !slices.ContainsFunc(starts, func(from int32) bool {
		return n.leadsTo(from, meeting) && !slices.ContainsFunc(ends, func(to int32) bool { return n.leadsTo(from, to) })
	})
}
