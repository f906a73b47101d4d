package tiles

import (
	"cmp"
	"math"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/walk"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/nav/internal/graph"
)

const (
	// strideM is the length of one move of a walk: a little more than a sprinter covers in a tick.
	strideM = 0.13
	// maxStrides is enough to go from any point of a cell to any point of the next.
	maxStrides = 5
	// arrivedM is how near to its goal a walk must end, and minGainM the least progress with which it goes on.
	arrivedM, minGainM = 0.04, 0.01
	// flatM is a change of height so small that the way back need not be walked.
	flatM = 0.03
	// restM lifts a body off its floor, for a test of what else it touches.
	restM = 0.02
	// shoreM is how far under a swimmer's feet the ground takes the place of the water.
	shoreM = 0.15
)

// A surface is where a face crosses the middle of a cell.
type surface struct {
	y    float32
	face int32
}

func (b *Baker) middleOfCell(cell [2]int16) geom.Vec3 {
	return b.corner.AddScaled(geom.V(float32(cell[0])+0.5, 0, float32(cell[1])+0.5), graph.CellM)
}

func cellIndex(cell [2]int16) int { return int(cell[1])*cellsAcross + int(cell[0]) }

// addCells adds a node for each floor of a span, in each cell of a block. Those where a body touches nothing else are
// standing from the start. The others are once a body has walked there.
func (b *Baker) addCells(index int, parts []fragment) {
	for i := range graph.BlockCells * graph.BlockCells {
		cell := [2]int16{
			int16(index%blocksAcross*graph.BlockCells + i%graph.BlockCells),
			int16(index/blocksAcross*graph.BlockCells + i/graph.BlockCells),
		}
		if !b.blocks[index].hasCells {
			b.firstCell[cellIndex(cell)] = none
		}
		middle := b.middleOfCell(cell)
		b.surfaces = b.surfaces[:0]
		for _, part := range parts {
			if f := &b.faces[part.face]; f.covers(middle) {
				b.surfaces = append(b.surfaces, surface{f.heightAt(middle), part.face})
			}
		}
		slices.SortFunc(b.surfaces, func(a, b surface) int { return cmp.Or(cmp.Compare(b.y, a.y), int(a.face-b.face)) })
		aboveY := float32(math.MaxFloat32)
		for s, floor := range b.surfaces {
			f := &b.faces[floor.face]
			if f.isWater && s+1 < len(b.surfaces) && floor.y-b.surfaces[s+1].y < shoreM {
				continue
			}
			if aboveY-floor.y >= b.profile.CrouchM {
				b.addCell(cell, middle.Raised(floor.y), f.normal.Y)
			}
			aboveY = floor.y
		}
	}
	b.blocks[index].hasCells = true
}

func (b *Baker) addCell(cell [2]int16, floor geom.Vec3, slopeCosine float32) int32 {
	area, ok := b.waterAt(floor)
	if !ok {
		return none
	}
	n := node{feet: floor, floorY: floor.Y, links: unlinked, next: b.firstCell[cellIndex(cell)], polygon: none, at: cell, area: area}
	if slopeCosine >= b.slopeCosine {
		// On a slope the round foot touches uphill of its lowest point.
		n.feet.Y += b.profile.RadiusM/slopeCosine - b.profile.RadiusM + walk.SkinM
		n.clear = !b.overlaps(n.feet.Raised(restM), b.profile.StandM)
		n.standing = n.clear
	}
	b.firstCell[cellIndex(cell)] = int32(len(b.nodes))
	b.nodes = append(b.nodes, n)
	return int32(len(b.nodes) - 1)
}

func (b *Baker) overlaps(feet geom.Vec3, heightM float32) bool {
	return b.level.Overlaps(level.Capsule{Feet: feet, RadiusM: b.profile.RadiusM + walk.SkinM, HeightM: heightM})
}

// cellNodeAt returns the node of a cell that may be within a step of some feet.
func (b *Baker) cellNodeAt(cell [2]int16, feetY float32) int32 {
	if !b.blockAt(cell).hasCells {
		return none
	}
	best := int32(none)
	bestM := b.profile.StepM + b.cellRiseM + 0.15
	for id := b.firstCell[cellIndex(cell)]; id != none; id = b.nodes[id].next {
		if gapM := abs(b.nodes[id].floorY - feetY); gapM < bestM {
			best, bestM = id, gapM
		}
	}
	return best
}

// linkCells spreads from the cells that are standing to all that a body can walk to, and back from.
func (b *Baker) linkCells() {
	b.queue = b.queue[:0]
	for id := range b.nodes {
		if n := &b.nodes[id]; n.standing && !n.isBlock() {
			b.queue = append(b.queue, int32(id))
		}
	}
	for next := 0; next < len(b.queue); next++ { //nolint:intrange // the queue grows in the loop
		id := b.queue[next]
		for side := range graph.Sides {
			if b.nodes[id].tried&(1<<side) == 0 {
				b.linkCell(id, side)
			}
		}
	}
}

func (b *Baker) linkCell(id int32, side graph.Side) {
	from := b.nodes[id]
	cell, ok := beside(from.at, side, 1)
	if !ok {
		return
	}
	if whole := b.wholeNodeAt(cell, from.floorY, from.floorY); whole != none {
		if b.isOnTop(&from, &b.nodes[whole]) {
			b.nodes[id].links[side] = whole
		}
		return
	}
	other := b.cellNodeAt(cell, from.feet.Y)
	if other == none {
		other = b.bridgeCrack(&from, side, cell)
	}
	if other == none {
		b.nodes[id].area |= graph.Tight
		return
	}
	to := &b.nodes[other]
	wasStanding := to.standing
	outcome := b.connect(&from, to)
	switch outcome {
	case fell:
		b.nodes[id].area |= graph.Tight
	case arrived:
		b.link(id, side, other)
		to.tried |= 1 << side.Opposite()
		if !wasStanding {
			b.queue = append(b.queue, other)
		}
	case blocked:
	}
}

// bridgeCrack adds a node for a cell whose middle is over a gap between planks or bars.
func (b *Baker) bridgeCrack(from *node, side graph.Side, cell [2]int16) int32 {
	far, ok := beside(cell, side, 1)
	if !ok || !b.blockAt(cell).hasCells {
		return none
	}
	if beyond := b.cellNodeAt(far, from.feet.Y); beyond == none || abs(b.nodes[beyond].floorY-from.floorY) > b.profile.StepM {
		return none
	}
	return b.addCell(cell, b.middleOfCell(cell).Raised(from.floorY), 0)
}

// An outcome is how a walk ends.
type outcome uint8

const (
	arrived outcome = iota
	blocked
	// fell is also the outcome of a walk with no way back, or no sure one.
	fell
)

// connect walks from a standing node to the next, upright or else crouched, and makes that one standing.
func (b *Baker) connect(from, to *node) outcome {
	riseM := abs(from.feet.Y - to.feet.Y)
	isWet := (from.area|to.area)&graph.Deep != 0
	if from.clear && to.clear && (riseM <= b.cellRiseM || isWet && riseM <= b.cellRiseM+shoreM) {
		return arrived
	}
	if from.area&to.area&graph.Deep != 0 {
		return blocked
	}
	result := blocked
	if (from.area|to.area)&graph.Low == 0 {
		result = b.roundTrip(from, to, b.stand)
	}
	if result != blocked {
		return result
	}
	knees := to.feet.Raised(b.crouch.StepM)
	if !to.standing && b.overlaps(knees, b.crouch.HeightM-b.crouch.StepM) {
		return blocked
	}
	result = b.roundTrip(from, to, b.crouch)
	if result == arrived && (from.area&graph.Low == 0 || b.overlaps(to.feet.Raised(restM), b.profile.StandM)) {
		to.area |= graph.Low
	}
	return result
}

func (b *Baker) roundTrip(from, to *node, shape walk.Shape) outcome {
	end, grounded := b.walk(from.feet, to.feet, shape)
	if !grounded {
		return fell
	}
	miss := end.Sub(to.feet)
	if to.standing && !isSamePlace(end, to.feet) {
		return blocked
	}
	if !miss.Flat().Within(graph.CellM/2) || miss.Y < -b.profile.RadiusM || miss.Y > b.profile.StepM+b.cellRiseM {
		return blocked
	}
	if abs(end.Y-from.feet.Y) > flatM {
		if back, grounded := b.walk(end, from.feet, shape); !grounded || !isSamePlace(back, from.feet) {
			return fell
		}
	}
	if !b.isSureStep(from.feet, end, shape) {
		return fell
	}
	if !to.standing {
		to.standing = true
		to.feet = end
		if !miss.Flat().Within(arrivedM) {
			to.area |= graph.Tight
		}
	}
	return arrived
}

// isSureStep reports whether a step between two places can also be climbed a little to each side. One that works from a
// single spot, as where a slope only just reaches a ledge, would stop a player who follows a route.
func (b *Baker) isSureStep(low, high geom.Vec3, shape walk.Shape) bool {
	const leastStepM, asideM = 0.1, 0.1
	if low.Y > high.Y {
		low, high = high, low
	}
	ahead := high.Sub(low).Flat()
	left := geom.V(ahead.Z, 0, -ahead.X).Unit()
	for _, side := range [...]float32{asideM, -asideM} {
		if high.Y-low.Y < leastStepM {
			break
		}
		start, grounded := b.walk(low, low.AddScaled(left, side), shape)
		end, stillGrounded := b.walk(start, start.Add(ahead), shape)
		if grounded && stillGrounded && end.Y-start.Y < float32((high.Y-low.Y)/4) && end.Sub(start).Dot(ahead) < float32(0.7*ahead.Dot(ahead)) {
			return false
		}
	}
	return true
}

func isSamePlace(a, b geom.Vec3) bool { return a.Sub(b).Flat().Within(arrivedM) && abs(a.Y-b.Y) < 0.2 }

// walk goes as near to a goal as it can, whatever the goal's height. It stops if it leaves the ground.
func (b *Baker) walk(feet, goal geom.Vec3, shape walk.Shape) (_ geom.Vec3, grounded bool) {
	leftM := goal.Sub(feet).Flat().Length()
	for range maxStrides {
		if leftM < minGainM {
			break
		}
		body := walk.Body{Feet: feet, Velocity: goal.Sub(feet).Flat().Scale(min(strideM/leftM, 1)), Grounded: true}
		b.walker.Move(b.space, shape, &body, 1)
		if !body.Grounded {
			return feet, false
		}
		feet = body.Feet
		beforeM := leftM
		leftM = goal.Sub(feet).Flat().Length()
		if leftM > beforeM-minGainM {
			break
		}
	}
	return feet, true
}
