package graph

// Islands numbers the groups of polygons between which a body can walk. It returns each polygon's, and their count.
func (g *Graph) Islands() (islandOf []int32, count int) {
	islandOf = make([]int32, len(g.Polygons))
	for i := range islandOf {
		islandOf[i] = None
	}
	var stack []int32
	for seed := range islandOf {
		if islandOf[seed] != None {
			continue
		}
		islandOf[seed] = int32(count)
		stack = append(stack, int32(seed))
		for len(stack) > 0 {
			from := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			for _, portal := range g.Portals(from) {
				if islandOf[portal.To] == None {
					islandOf[portal.To] = int32(count)
					stack = append(stack, portal.To)
				}
			}
		}
		count++
	}
	return islandOf, count
}

// Zones groups islands that can each be reached from the others: the strongly connected components of the links.
type Zones struct {
	// Of has each island's zone.
	Of []int32
	// Count is how many zones there are.
	Count int
	exits lists[int32]
}

// Exits returns the zones to which links lead from a zone. Each has a lower number.
func (z *Zones) Exits(zone int32) []int32 { return z.exits.of(int(zone)) }

// NewZones runs Kosaraju's algorithm on some islands, and the links from one to another.
func NewZones(islands int, links [][2]int32) Zones {
	adjacent := func(from, to int) lists[int32] {
		return newLists(islands, func(add func(int, int32)) {
			for _, link := range links {
				add(int(link[from]), link[to])
			}
		})
	}
	forward, backward := adjacent(0, 1), adjacent(1, 0)
	order := make([]int32, 0, islands)
	seen := make([]bool, islands)
	for island := range int32(islands) {
		order = appendPostorder(order, &backward, island, seen)
	}
	clear(seen)
	z := Zones{Of: make([]int32, islands)}
	var members []int32
	for i := islands - 1; i >= 0; i-- {
		members = appendPostorder(members[:0], &forward, order[i], seen)
		for _, island := range members {
			z.Of[island] = int32(z.Count)
		}
		z.Count += min(len(members), 1)
	}
	z.exits = newLists(z.Count, func(add func(int, int32)) {
		for _, link := range links {
			if from, to := z.Of[link[0]], z.Of[link[1]]; from != to {
				add(int(from), to)
			}
		}
	})
	return z
}

// appendPostorder appends each vertex that a depth-first search from root has not seen before, after its children.
func appendPostorder(order []int32, edges *lists[int32], root int32, seen []bool) []int32 {
	type visit struct {
		vertex int32
		left   []int32
	}
	if seen[root] {
		return order
	}
	seen[root] = true
	stack := []visit{{root, edges.of(int(root))}}
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if len(top.left) == 0 {
			order = append(order, top.vertex)
			stack = stack[:len(stack)-1]
			continue
		}
		next := top.left[0]
		top.left = top.left[1:]
		if !seen[next] {
			seen[next] = true
			stack = append(stack, visit{next, edges.of(int(next))})
		}
	}
	return order
}
