package nav

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/nav/internal/graph"
)

const (
	// siteM is the distance between the points of the border from which leaps are tried.
	siteM = 1
	// leapSpacingM is the least distance between two leaps from one floor to another.
	leapSpacingM = 5
	// footingM is how far from the border a leap starts and ends, where there is room.
	footingM = 0.5
	// maxLeapM and maxDropM bound the search, whatever the rules.
	maxLeapM, maxDropM = 12, 40
	// A leap within an island must save a walk of detourM, which is looked for over detourNodes polygons.
	detourM, detourNodes = 12, 400
)

// A leapSite is a stretch of the border that has been tried.
type leapSite struct {
	island  int32
	x, y, z int32
	outward geom.Vec3
}

// A leapFinder finds the jumps and drops that start in a tile.
type leapFinder struct {
	prover
	tried map[leapSite]bool
	// settled has the leaps of the tile that work, and those that would save no walk.
	settled []Link
	leaps   []graph.Leap
	border  []Wall
}

func linkOf(leap graph.Leap) Link {
	// These stand for the stop at the start, and the risk.
	const dropCostM, jumpCostM = 3, 6
	link := Link{From: leap.From, To: leap.To, Kind: Drop, runUpM: leap.RunUpM, costM: dropCostM + leap.To.Sub(leap.From).Length()}
	if leap.Jump {
		link.Kind = Jump
		link.costM += jumpCostM - dropCostM
	}
	return link
}

func (f *leapFinder) find(tile int) []graph.Leap {
	clear(f.tried)
	f.settled = f.settled[:0]
	f.leaps = nil
	first, _ := slices.BinarySearchFunc(f.graph.Polygons, tile, func(p graph.Polygon, tile int) int { return f.graph.TileOf(&p) - tile })
	for id := int32(first); int(id) < len(f.graph.Polygons) && f.graph.TileOf(&f.graph.Polygons[id]) == tile; id++ {
		// A block's border is a hillside.
		if f.graph.Polygons[id].Area&(graph.Coarse|graph.Low) != 0 {
			continue
		}
		f.border = f.appendWallsOf(f.border[:0], id)
		for _, wall := range f.border {
			count := int(flatDistance(wall.From, wall.To)/siteM) + 1
			for i := range count {
				at := wall.From.Lerp(wall.To, (float32(i)+0.5)/float32(count))
				f.trySite(place{at, id}, wall.Outward, count == 1)
			}
		}
	}
	return f.leaps
}

// climbM returns the height of the tallest ledge that a player may jump onto from a polygon.
func (f *leapFinder) climbM(from *graph.Polygon) float32 {
	profile := &f.graph.Profile
	if from.Area&graph.Deep != 0 {
		return profile.FloatM + profile.ClimbOutM + profile.StepM
	}
	return float32(profile.JumpMps*profile.JumpMps)/(profile.GravityMps2+profile.GravityMps2) + profile.StepM
}

// trySite looks outward from a point of the border for floors to leap to.
func (f *leapFinder) trySite(edge place, outward geom.Vec3, isShort bool) {
	const sites geom.Grid = 1.0 / siteM
	site := leapSite{f.mesh.islandOf[edge.id], sites.Index(edge.at.X), sites.Index(edge.at.Y), sites.Index(edge.at.Z), outward}
	if f.tried[site] {
		return
	}
	f.tried[site] = true
	profile, polygon := &f.graph.Profile, &f.graph.Polygons[edge.id]
	edge.at = f.mesh.ground(polygon, edge.at.AddScaled(outward, -graph.CellM/4))
	climbM := f.climbM(polygon)
	// The way out must be clear just over the top of a jump, or under the ceiling if that is lower.
	headM := min(climbM+0.1, profile.StandM-0.1)
	if apexM := climbM - profile.StepM + 0.1; apexM > headM {
		headM += max(f.mesh.level.Reach(edge.at.Raised(headM), geom.V(0, 1, 0), apexM-headM+0.1)-0.1, 0)
	}
	head := edge.at.Raised(headM)
	leastM := profile.RadiusM + 2*graph.CellM
	if f.mesh.level.Blocked(head, head.AddScaled(outward, leastM)) {
		return
	}
	if isShort {
		outward = f.smoothOutward(edge, outward)
	}
	dropM := min(float32(profile.SafeFallMps*profile.SafeFallMps)/(profile.GravityMps2+profile.GravityMps2), maxDropM)
	reachM := min(float32(profile.SprintMps*f.flightSeconds(profile.JumpMps, -dropM))+footingM, maxLeapM)
	reachM = f.mesh.level.Reach(head, outward, reachM) - profile.RadiusM
	previous, previousY := int32(none), float32(0)
	for aheadM := float32(2 * graph.CellM); aheadM <= reachM; aheadM += graph.CellM {
		landing, ok := f.highestFloor(edge.at.AddScaled(outward, aheadM), edge.at.Y-dropM, edge.at.Y+climbM)
		if !ok {
			previous = none
			continue
		}
		if island := f.mesh.islandOf[landing.id]; island != previous || abs(landing.at.Y-previousY) > sameFloorM {
			f.tryLeap(edge, landing, outward)
		}
		previous, previousY = f.mesh.islandOf[landing.id], landing.at.Y
		if landing.at.Y > edge.at.Y-profile.StepM {
			return
		}
	}
}

// smoothOutward returns the direction in which a slanting border faces, as its walls are steps along X and Z.
func (f *leapFinder) smoothOutward(edge place, outward geom.Vec3) geom.Vec3 {
	const radiusM = 1
	var sum geom.Vec3
	f.walls = f.appendWallsNear(f.walls[:0], edge, radiusM)
	for _, wall := range f.walls {
		if wall.Outward.Dot(outward) >= 0 {
			sum = sum.AddScaled(wall.Outward, min(flatDistance(wall.From, wall.To), radiusM))
		}
	}
	return sum.Unit()
}

// tryLeap adds a drop or a jump from the border to a floor, if one works and is of use.
func (f *leapFinder) tryLeap(edge, landing place, outward geom.Vec3) {
	from, to := f.stepInward(edge, outward.Neg(), footingM), f.stepInward(landing, outward, footingM)
	link := Link{From: from.at, To: to.at, fromPolygon: from.id, toPolygon: to.id}
	if slices.ContainsFunc(f.settled, func(other Link) bool { return f.areAlike(&link, &other) }) {
		return
	}
	if f.mesh.islandOf[from.id] == f.mesh.islandOf[to.id] && f.isShortWalk(from, to) {
		f.settled = append(f.settled, link)
		return
	}
	isGap := flatDistance(edge.at, landing.at) > f.graph.Profile.RadiusM+3*graph.CellM
	toEdgeM := flatDistance(from.at, edge.at)
	// The ground goes on for about a cell beyond the mesh. A jump onto a ledge starts before its wall.
	tries := [...]graph.Leap{{RunUpM: toEdgeM + 2*graph.CellM}, {RunUpM: toEdgeM + graph.CellM, Jump: true}, {RunUpM: toEdgeM, Jump: true}, {Jump: true}}
	for i, leap := range tries {
		leap.From, leap.To = from.at, to.at
		leap.RunUpM = graph.LinkGrid.Value(graph.LinkGrid.Index(leap.RunUpM))
		tried := linkOf(leap)
		isPointless := i == 0 && to.at.Y > from.at.Y-graph.CellM || i == 3 && to.at.Y < from.at.Y-graph.CellM || i == 2 && !isGap
		if !isPointless && f.leapSpeed(&tried) < float32(1.3*f.graph.Profile.SprintMps) && f.leapWorks(&tried) {
			f.leaps = append(f.leaps, leap)
			f.settled = append(f.settled, link)
			return
		}
	}
}

// areAlike reports whether two leaps go from about the same place to about the same place.
func (f *leapFinder) areAlike(a, b *Link) bool {
	isNear := func(p, q geom.Vec3) bool { return abs(p.Y-q.Y) < sameFloorM && flatDistance(p, q) < leapSpacingM }
	islandOf := f.mesh.islandOf
	if islandOf[a.fromPolygon] != islandOf[b.fromPolygon] || islandOf[a.toPolygon] != islandOf[b.toPolygon] {
		return false
	}
	isSameWay := islandOf[a.fromPolygon] != islandOf[a.toPolygon] || flatDirection(a.From, a.To).Dot(flatDirection(b.From, b.To)) > -0.5
	return isSameWay && isNear(a.From, b.From) && isNear(a.To, b.To)
}
