package bvh

import (
	"math/bits"
	"slices"

	"github.com/salient-net/salient/core/geom"
)

const (
	// A group is the boxes that one call of a kernel tests.
	groupBlocks = 8
	groupBoxes  = groupBlocks * width
	// With up to fewBoxes boxes, testing them all is quicker than sorting them.
	fewBoxes = 2 * groupBoxes
	// sortCells is how many cells the sorting grid has each way.
	sortCells = 64
)

// A Set is a broadphase for boxes that come, go and move. They are numbered from zero, and a query visits them in no
// fixed order. Any number of goroutines may query it between a Fit and the next Resize.
//
// A large set is sorted into groups of nearby boxes. A group's bounds only grow, until the groups have doubled in size
// and are sorted again.
type Set struct {
	boxes []geom.Box
	// blocks has the boxes in sorted order. positions maps an item to its position in that order, and items maps back.
	blocks           []block
	positions, items []int32
	// groups has the bounds of each group, or nothing if there are few boxes.
	groups     []block
	sortedSize float32
	resized    bool
}

// Len returns the number of boxes.
func (s *Set) Len() int { return len(s.boxes) }

// Resize sets the number of boxes. Each new one must then be Put.
func (s *Set) Resize(count int) {
	if count != len(s.boxes) {
		s.boxes = slices.Grow(s.boxes, max(count-len(s.boxes), 0))[:count]
		s.resized = true
	}
}

// Put sets a box, by its least and greatest corners. It needs no Fit, but must not run concurrently with a query.
func (s *Set) Put(item int, low, high geom.Vec3) {
	box := &s.boxes[item]
	box.Min = low
	box.Max = high
	if !s.resized {
		s.store(uint(s.positions[item]), box)
	}
}

func (s *Set) store(at uint, box *geom.Box) {
	s.blocks[at/width].set(at%width, box)
	if group := at / groupBoxes; len(s.groups) > 0 {
		s.groups[group/width].grow(group%width, box)
	}
}

// Fit readies the set for queries.
func (s *Set) Fit() {
	if !s.resized && s.size() <= s.sortedSize+s.sortedSize {
		return
	}
	count := len(s.boxes)
	s.positions = slices.Grow(s.positions[:0], count)[:count]
	s.items = slices.Grow(s.items[:0], count)[:count]
	s.blocks = appendEmpty(s.blocks[:0], count)
	s.groups = s.groups[:0]
	if count > fewBoxes {
		s.groups = appendEmpty(s.groups, (count+groupBoxes-1)/groupBoxes)
		s.sort()
	} else {
		for item := range s.positions {
			s.positions[item] = int32(item)
		}
	}
	for item, at := range s.positions {
		s.items[at] = int32(item)
		s.store(uint(at), &s.boxes[item])
	}
	s.sortedSize = s.size()
	s.resized = false
}

// size returns the sum of the lengths and widths of the groups' bounds.
func (s *Set) size() (sum float32) {
	for i := range s.groups {
		for lane, b := 0, &s.groups[i]; lane < width; lane++ {
			sum += max(b[3][lane]-b[0][lane], 0) + max(b[5][lane]-b[2][lane], 0)
		}
	}
	return sum
}

// sort sets the positions by a counting sort along a Z-order curve in the horizontal plane.
func (s *Set) sort() {
	all := geom.EmptyBox()
	for i := range s.boxes {
		all = all.With(s.boxes[i].Min)
	}
	cell := func(x, low, high float32) int32 {
		n := int32(geom.Clamp(float32((x-low)/(high-low+1))*sortCells, 0, sortCells-1))
		n = (n | n<<4) & 0x0f0f
		n = (n | n<<2) & 0x3333
		return (n | n<<1) & 0x5555
	}
	var starts [sortCells*sortCells + 1]int32
	for i := range s.boxes {
		corner := &s.boxes[i].Min
		s.positions[i] = cell(corner.X, all.Min.X, all.Max.X)<<1 | cell(corner.Z, all.Min.Z, all.Max.Z)
		starts[s.positions[i]+1]++
	}
	sum := int32(0)
	for i, count := range &starts {
		sum += count
		starts[i] = sum
	}
	for i, code := range s.positions {
		s.positions[i] = starts[code]
		starts[code]++
	}
}

// EachOverlapping visits the boxes that overlap a box.
func (s *Set) EachOverlapping(box *geom.Box, visit func(item int)) { s.each(nil, box, visit) }

// EachCrossed visits the boxes that a ray meets within its limit, give or take rounding.
func (s *Set) EachCrossed(r *Segment, visit func(item int)) { s.each(r, nil, visit) }

// EachCrossedBy is EachCrossed for up to 64 rays: those that have a bit in which.
func (s *Set) EachCrossedBy(rays []Segment, which uint64, visit func(ray, item int)) {
	if len(s.groups) > 0 {
		for ; which != 0; which &= which - 1 {
			ray := bits.TrailingZeros64(which)
			s.each(&rays[ray], nil, func(item int) { visit(ray, item) })
		}
		return
	}
	var found [64]uint64
	for first := 0; first < len(s.items); first += groupBoxes {
		// This loop does not branch on what a scan finds, so the processor can overlap the scans.
		blocks, finders := s.blocks[first/width:], uint64(0)
		for left := which; left != 0; left &= left - 1 {
			ray := bits.TrailingZeros64(left) % len(found)
			boxes := scan(blocks, &rays[ray], nil)
			found[ray] = boxes
			finders |= (boxes | -boxes) >> 63 << ray
		}
		for ; finders != 0; finders &= finders - 1 {
			ray := bits.TrailingZeros64(finders) % len(found)
			s.visit(first, found[ray], func(item int) { visit(ray, item) })
		}
	}
}

// each queries with a ray, or with a box if r is nil. A query that holds NaN or infinity may meet the unused lanes,
// which visit skips.
func (s *Set) each(r *Segment, box *geom.Box, visit func(item int)) {
	if len(s.groups) == 0 {
		for first := 0; first < len(s.items); first += groupBoxes {
			if found := scan(s.blocks[first/width:], r, box); found != 0 {
				s.visit(first, found, visit)
			}
		}
		return
	}
	for i := 0; i < len(s.groups); i += groupBlocks {
		for groups := scan(s.groups[i:], r, box); groups != 0; groups &= groups - 1 {
			if first := (i*width + bits.TrailingZeros64(groups)) * groupBoxes; first < len(s.items) {
				s.visit(first, scan(s.blocks[first/width:], r, box), visit)
			}
		}
	}
}

func (s *Set) visit(first int, found uint64, visit func(item int)) {
	for ; found != 0; found &= found - 1 {
		if at := first + bits.TrailingZeros64(found); at < len(s.items) {
			visit(int(s.items[at]))
		}
	}
}

// scanPortable tests one group's blocks, and returns a bit for each box that the ray meets. If r is nil, it tests for
// overlap with box instead.
func scanPortable(blocks []block, r *Segment, box *geom.Box) (found uint64) {
	blocks = blocks[:min(len(blocks), groupBlocks)]
	if r == nil {
		for i := range blocks {
			found |= uint64(blocks[i].overlapping(box)) << (width * i)
		}
		return found
	}
	c := newCaster(&Ray{Origin: r.Origin, Direction: r.Direction, Limit: r.Limit})
	for i := range blocks {
		var keys [width]uint32
		for _, key := range keys[:c.testBoxes(&blocks[i], &keys)] {
			found |= 1 << (width*uint32(i) + key%width)
		}
	}
	return found
}
