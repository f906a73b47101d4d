package tiles

import "github.com/salient-net/salient/core/nav/internal/graph"

// isRim reports whether a node is at an edge, against a wall or under something low.
func (n *node) isRim() bool { return n.area&(graph.Tight|graph.Low) != 0 }

// trimRim removes each cell of the rim that has roomy ground beside it, unless a way leads through it. So a doorway or
// a beam keeps the cells that it needs, and an open edge loses one row.
func (b *Baker) trimRim() {
	// Removing one cell can free another that comes before it.
	for range 2 {
		for id := range b.nodes {
			if n := &b.nodes[id]; n.standing && n.isRim() && !n.inApron() && b.isSpare(n) {
				b.remove(n)
			}
		}
	}
}

func (b *Baker) remove(n *node) {
	for side, other := range n.links {
		if other != none && !b.nodes[other].isBlock() {
			b.nodes[other].links[graph.Side(side).Opposite()] = none
		}
	}
	n.links = unlinked
	n.standing = false
}

// isSpare reports whether a cell's neighbours are connected without it, round its corners, and one of them is roomy.
func (b *Baker) isSpare(n *node) bool {
	// The next tile may remove a cell of the apron's rim, so no way may depend on one.
	isUnsure := func(id int32) bool { return b.nodes[id].isRim() && b.nodes[id].inApron() }
	var turns [graph.Sides]bool
	hasRoom := false
	for side := range graph.Sides {
		if corner := b.cornerOf(n, side); corner != none && !isUnsure(corner) {
			turns[side] = true
			hasRoom = hasRoom || !b.nodes[corner].isRim()
		}
	}
	groups := 0
	for side, other := range n.links {
		if other == none {
			continue
		}
		hasRoom = hasRoom || !b.nodes[other].isRim()
		if !turns[side] || turns[(side+3)%4] && isUnsure(other) {
			groups++
		}
	}
	return hasRoom && groups == 1
}

// cornerOf returns the node that connects a cell's neighbours through one side and through the next.
func (b *Baker) cornerOf(n *node, side graph.Side) int32 {
	next := (side + 1) % graph.Sides
	first, second := n.links[side], n.links[next]
	if first == none || second == none {
		return none
	}
	if b.nodes[first].isBlock() {
		first, second = second, first
		side, next = next, side
	}
	corner := b.nodes[first].links[next]
	if corner == none || b.nodes[first].isBlock() {
		return none
	}
	if corner == second || b.nodes[second].links[side] == corner || b.nodes[corner].links[side.Opposite()] == second {
		return corner
	}
	return none
}
