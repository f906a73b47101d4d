package tiles

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/nav/internal/graph"
)

const (
	// clearanceM is the room, beyond a body's radius, that must be free round a block.
	clearanceM = 0.1
	// headroomM is the room, beyond a body's height, that must be free over a block. A round foot stands higher on a
	// slope.
	headroomM = 0.2
	// uprightCosine is the normal's Y below which a triangle is a wall, and covers no ground.
	uprightCosine = 0.05
	// spanGapM is the least gap between two spans.
	spanGapM = 0.05
	// openM is the height that must be empty over and under a floor for it to be graph.Open.
	openM = 6
	// A tile's triangles may touch blocksPerFace blocks each, and maxSpareFragments more. Only stacked sheets and long
	// slivers come near that.
	blocksPerFace, maxSpareFragments = 16, 500_000
)

// A face is a triangle, counter-clockwise as seen from above.
type face struct {
	corners [3]geom.Vec3
	// normal points up, or along the ground.
	normal geom.Vec3
	bounds geom.Box
	// isWater marks the level at which a swimmer's feet float.
	isWater bool
}

func (f *face) isUpright() bool { return f.normal.Y < uprightCosine }

// inside is positive for a point that is on the inner side of an edge, as seen from above.
func (f *face) inside(edge int, x, z float32) float64 {
	a, b := f.corners[edge].Wide(), f.corners[(edge+1)%3].Wide()
	return float64((b.Z-a.Z)*(float64(x)-a.X)) - float64((b.X-a.X)*(float64(z)-a.Z))
}

func (f *face) covers(p geom.Vec3) bool {
	return !f.isUpright() && f.inside(0, p.X, p.Z) >= 0 && f.inside(1, p.X, p.Z) >= 0 && f.inside(2, p.X, p.Z) >= 0
}

// heightAt returns the height of the plane of a face that is not upright.
func (f *face) heightAt(p geom.Vec3) float32 {
	return f.corners[0].Y - p.Sub(f.corners[0]).Flat().Dot(f.normal)/f.normal.Y
}

// What a triangle brings to a block.
const (
	hasFloor = 1 << iota
	hasSteep
	// hasCliff is a steep face that is too tall to step over.
	hasCliff
	// hasBreak is a wall, or an edge at which a surface ends.
	hasBreak
)

// A fragment is the part of a face that is within a body's reach of a block.
type fragment struct {
	face        int32
	lowY, highY float32
	has         uint8
}

// A block is one square metre of a tile, from top to bottom.
type block struct {
	fragments []fragment
	// first is the first of its whole nodes. hasCells says whether its entries of firstCell are set.
	first    int32
	hasCells bool
}

func (b *Baker) gatherFaces() {
	reachM := b.profile.RadiusM + clearanceM
	box := geom.Box{Min: b.corner, Max: b.corner.Add(geom.V(blocksAcross*blockM, 0, blocksAcross*blockM))}.Grown(reachM)
	box.Min.Y, box.Max.Y = -math.MaxInt16, math.MaxInt16
	b.faces = b.faces[:0]
	b.indices = b.level.AppendTriangles(b.indices[:0], box)
	for _, index := range b.indices {
		b.addFace(b.level.Triangle(int(index)), false)
	}
	b.waters = b.waters[:0]
	waters := b.level.Fixtures().Waters
	for i := range waters {
		water := &waters[i]
		pose := geom.NewPose(water.Center, geom.YawQuat(water.Yaw))
		half := water.Half.Raised(-b.profile.FloatM)
		var corners [4]geom.Vec3
		bounds := geom.EmptyBox()
		for c, sign := range [4][2]float32{{-1, -1}, {-1, 1}, {1, 1}, {1, -1}} {
			corners[c] = pose.World(geom.V(float32(sign[0]*half.X), half.Y, float32(sign[1]*half.Z)))
			bounds = bounds.With(corners[c])
		}
		if !bounds.Overlaps(box) {
			continue
		}
		b.waters = append(b.waters, water)
		if half.Y > -water.Half.Y-b.profile.StandM {
			b.addFace(geom.Triangle{A: corners[0], B: corners[1], C: corners[2]}, true)
			b.addFace(geom.Triangle{A: corners[0], B: corners[2], C: corners[3]}, true)
		}
	}
}

func (b *Baker) addFace(t geom.Triangle, isWater bool) {
	f := face{corners: [3]geom.Vec3{t.A, t.B, t.C}, normal: t.Normal(), bounds: t.Bounds(), isWater: isWater}
	if f.inside(0, t.C.X, t.C.Z) < 0 {
		f.corners[1], f.corners[2] = t.C, t.B
	}
	if f.normal.Y < 0 {
		f.normal = f.normal.Neg()
	}
	b.faces = append(b.faces, f)
}

// waterDepthM returns how far some feet are under the surface of any water, or 0.
func (b *Baker) waterDepthM(feet geom.Vec3) (depthM float32) {
	for _, water := range b.waters {
		pose := geom.NewPose(water.Center, geom.YawQuat(water.Yaw))
		local := pose.Local(feet)
		if abs(local.X) <= water.Half.X && abs(local.Z) <= water.Half.Z && local.Y+b.profile.StandM >= -water.Half.Y {
			depthM = max(depthM, water.Half.Y-local.Y)
		}
	}
	return depthM
}

// waterAt returns the area of a floor. It reports false for one that is too far under water to stand on.
func (b *Baker) waterAt(floor geom.Vec3) (_ graph.Area, ok bool) {
	const kneeM, toleranceM = 0.4, 0.05
	switch depthM, swimM := b.waterDepthM(floor), b.profile.FloatM; {
	case depthM > swimM-toleranceM:
		return graph.Deep, depthM < swimM+2*shoreM
	case depthM > kneeM:
		return graph.Shallow, true
	}
	return 0, true
}

// edgeKey identifies an edge by its ends. The side is 1 or 2, by the direction in which the face runs along it.
func (f *face) edgeKey(edge int) (key uint64, side uint8) {
	hash := func(p geom.Vec3) uint64 {
		mix := geom.Random(uint64(math.Float32bits(p.X))<<32 | uint64(math.Float32bits(p.Z)))
		return mix.Uint64() ^ uint64(math.Float32bits(p.Y))*0x9e3779b97f4a7c15
	}
	from, to := hash(f.corners[edge]), hash(f.corners[(edge+1)%3])
	if from < to {
		return from + bits.RotateLeft64(to, 29), 1
	}
	return to + bits.RotateLeft64(from, 29), 2
}

// fillBlocks gives each block the fragments of the faces near it.
func (b *Baker) fillBlocks() error {
	clear(b.edges)
	for i := range b.faces {
		for edge := 0; edge < 3 && !b.faces[i].isUpright(); edge++ {
			key, side := b.faces[i].edgeKey(edge)
			b.edges[key] |= side
		}
	}
	for i := range b.blocks {
		b.blocks[i] = block{fragments: b.blocks[i].fragments[:0], first: none}
	}
	left := maxSpareFragments + blocksPerFace*len(b.faces)
	for i := range b.faces {
		left -= b.addFragments(int32(i))
		if left < 0 {
			return fmt.Errorf("too many long triangles overlap round (%.0f, %.0f) to find the walkable ground there",
				b.corner.X+tileM/2, b.corner.Z+tileM/2)
		}
	}
	return nil
}

func (b *Baker) middleOfBlock(x, z int) geom.Vec3 {
	return b.corner.AddScaled(geom.V(float32(x)+0.5, 0, float32(z)+0.5), blockM)
}

// addFragments adds a face to the blocks that it is near, and returns how many those are.
func (b *Baker) addFragments(index int32) (count int) {
	f := &b.faces[index]
	halfM := blockM/2 + b.profile.RadiusM + clearanceM
	whole := fragment{face: index, lowY: f.bounds.Min.Y, highY: f.bounds.Max.Y, has: hasFloor}
	switch {
	case f.isUpright():
		whole.has = hasBreak
	case f.normal.Y < b.slopeCosine && whole.highY-whole.lowY > b.profile.StepM:
		whole.has = hasSteep | hasCliff
	case f.normal.Y < b.slopeCosine:
		whole.has = hasSteep
	}
	// Over a block, the face's height varies by riseM, and each edge's function by its spread.
	var riseM float32
	if !f.isUpright() {
		riseM = float32(halfM*(abs(f.normal.X)+abs(f.normal.Z))) / f.normal.Y
	}
	var spread [3]float64
	var isOpen [3]bool
	for edge := range 3 {
		along := f.corners[(edge+1)%3].Sub(f.corners[edge])
		spread[edge] = float64(float32(halfM * (abs(along.X) + abs(along.Z))))
		key, _ := f.edgeKey(edge)
		isOpen[edge] = !f.isUpright() && b.edges[key] != 3
	}
	low := f.bounds.Min.Sub(b.corner)
	high := f.bounds.Max.Sub(b.corner)
	first := func(at float32) int { return max(int(math.Ceil(float64(at-halfM-0.5))), 0) }
	last := func(at float32) int { return min(int(math.Floor(float64(at+halfM-0.5))), blocksAcross-1) }
	for z := first(low.Z); z <= last(high.Z); z++ {
		for x := first(low.X); x <= last(high.X); x++ {
			middle := b.middleOfBlock(x, z)
			part, touches := whole, true
			for edge := 0; edge < 3 && touches; edge++ {
				inside := f.inside(edge, middle.X, middle.Z)
				touches = inside >= -spread[edge]
				if isOpen[edge] && inside <= spread[edge] {
					part.has |= hasBreak
				}
			}
			if !touches {
				continue
			}
			if !f.isUpright() {
				y := f.heightAt(middle)
				part.lowY = geom.Clamp(y-riseM, whole.lowY, whole.highY)
				part.highY = geom.Clamp(y+riseM, whole.lowY, whole.highY)
			}
			into := &b.blocks[z*blocksAcross+x]
			into.fragments = append(into.fragments, part)
			count++
		}
	}
	return count
}

// addFloors merges a block's fragments into spans, and adds the nodes of each.
func (b *Baker) addFloors(index int) {
	left := b.blocks[index].fragments
	slices.SortFunc(left, func(a, b fragment) int { return cmp.Or(cmp.Compare(a.lowY, b.lowY), int(a.face-b.face)) })
	// belowY is the highest floor so far that has room over it.
	belowY := float32(-math.MaxFloat32)
	for len(left) > 0 {
		span, count := left[0], 1
		for count < len(left) && left[count].lowY <= span.highY+spanGapM {
			span.highY = max(span.highY, left[count].highY)
			span.has |= left[count].has
			count++
		}
		parts := left[:count]
		left = left[count:]
		ceilingY := float32(math.MaxFloat32)
		if len(left) > 0 {
			ceilingY = left[0].lowY
		}
		isCovered := len(left) > 0 && left[0].has&hasBreak == 0 && left[0].highY-span.lowY < b.profile.CrouchM && b.coversBlock(index, left[0])
		isHillside := b.isLarge && span.has&(hasCliff|hasBreak) == hasCliff && !slices.ContainsFunc(parts, b.isWater)
		if span.has&hasFloor == 0 || isCovered || isHillside {
			continue
		}
		isOpen := ceilingY-span.highY >= openM && span.lowY-belowY >= openM
		belowY = span.highY
		if span.has != hasFloor || ceilingY-span.highY < b.profile.StandM+headroomM || !b.addBlock(index, span, parts, isOpen) {
			b.addCells(index, parts)
		}
	}
}

func (b *Baker) isWater(part fragment) bool { return b.faces[part.face].isWater }

// coversBlock reports whether a fragment is a level sheet over a block's middle, such as the top of a slab.
func (b *Baker) coversBlock(index int, part fragment) bool {
	f := &b.faces[part.face]
	return part.lowY == part.highY && !f.isWater && f.covers(b.middleOfBlock(index%blocksAcross, index/blocksAcross))
}

// addBlock adds one node for a span that is all floor. It reports false if no face covers the block's middle.
func (b *Baker) addBlock(index int, span fragment, parts []fragment, isOpen bool) bool {
	x, z := index%blocksAcross, index/blocksAcross
	feet := b.middleOfBlock(x, z)
	feet.Y = -math.MaxFloat32
	for _, part := range parts {
		if f := &b.faces[part.face]; f.covers(feet) {
			feet.Y = max(feet.Y, f.heightAt(feet))
		}
	}
	if feet.Y == -math.MaxFloat32 {
		return false
	}
	area, ok := b.waterAt(feet)
	if !ok {
		return true
	}
	if isOpen && area == 0 {
		area = graph.Open
	}
	b.nodes = append(b.nodes, node{
		feet: feet, floorY: feet.Y, lowY: span.lowY, highY: span.highY, links: unlinked, next: b.blocks[index].first, polygon: none,
		at: [2]int16{int16(x * graph.BlockCells), int16(z * graph.BlockCells)}, area: area | graph.Coarse, standing: true, clear: true,
	})
	b.blocks[index].first = int32(len(b.nodes) - 1)
	return true
}

var unlinked = [graph.Sides]int32{none, none, none, none}

// beside returns the cell that is some cells away through a side, and whether it is within the apron.
func beside(at [2]int16, side graph.Side, cells int) (_ [2]int16, ok bool) {
	at[side.Axis()] += int16(side.Sign() * cells)
	return at, at[side.Axis()] >= 0 && at[side.Axis()] < cellsAcross
}

func (b *Baker) blockAt(cell [2]int16) *block {
	return &b.blocks[int(cell[1])/graph.BlockCells*blocksAcross+int(cell[0])/graph.BlockCells]
}

// wholeNodeAt returns the block at a cell whose floor reaches into a range of heights.
func (b *Baker) wholeNodeAt(cell [2]int16, lowY, highY float32) int32 {
	id := b.blockAt(cell).first
	for id != none && (b.nodes[id].lowY > highY+spanGapM || b.nodes[id].highY < lowY-spanGapM) {
		id = b.nodes[id].next
	}
	return id
}

// isOnTop reports whether a cell that is beside a block is on the block's floor, and not under it.
func (b *Baker) isOnTop(cell, whole *node) bool {
	middle := b.middleOfCell(cell.at)
	return !slices.ContainsFunc(b.blockAt(whole.at).fragments, func(part fragment) bool {
		f := &b.faces[part.face]
		return part.lowY <= whole.highY && part.highY > cell.floorY && f.covers(middle) && f.heightAt(middle) > cell.floorY+shoreM
	})
}

// linkBlocks links the blocks of one surface. The free room round each reaches into the next, so no walk is needed.
func (b *Baker) linkBlocks() {
	for id := range b.nodes {
		n := &b.nodes[id]
		for side := graph.Side(0); side < 2 && n.isBlock(); side++ {
			if cell, ok := beside(n.at, side, graph.BlockCells); ok {
				// A span may also hold a surface that runs under the one on top.
				other := b.wholeNodeAt(cell, n.lowY, n.highY)
				if other != none && abs(b.nodes[other].floorY-n.floorY) <= float32(graph.BlockCells*b.cellRiseM)+spanGapM {
					b.link(int32(id), side, other)
				}
			}
		}
	}
}

func (b *Baker) link(from int32, side graph.Side, to int32) {
	if b.nodes[to].links[side.Opposite()] == none {
		b.nodes[from].links[side] = to
		b.nodes[to].links[side.Opposite()] = from
	}
}
