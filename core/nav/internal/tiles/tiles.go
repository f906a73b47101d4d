// Package tiles bakes the walkable ground of a level into polygons, one tile at a time. It knows the level's fixed
// geometry and the character controller, and nothing of links, entities or searches.
//
// A tile is baked in four steps:
//
//   - columns.go sorts its triangles into blocks of one metre. A floor with nothing near it becomes one node.
//   - cells.go covers every other floor with nodes of one cell, and walks the controller between them.
//   - rim.go takes away the cells at edges and against walls, where that cuts no way.
//   - rectangles.go merges the nodes into polygons.
//
// Like the simulation, it rounds every product, so that it gives the same result everywhere.
package tiles

import (
	"cmp"
	"math"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/internal/physics/walk"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/nav/internal/graph"
)

const (
	// A tile is baked with an apron of one block, which shows what its border leads to.
	apronCells   = graph.BlockCells
	cellsAcross  = graph.TileCells + 2*apronCells
	blocksAcross = cellsAcross / graph.BlockCells
	blockM       = graph.BlockCells * graph.CellM
	tileM        = graph.TileCells * graph.CellM

	// largeLevelM is the width from which a level's steep hillsides are outlined in blocks, and not in cells.
	largeLevelM = 400
	// minIslandCells is the least roomy ground that an island must have to be kept.
	minIslandCells = 2
	// minTerrainIslandCells is the same for an island of blocks alone, of which rough terrain has very many.
	minTerrainIslandCells = 8 * graph.BlockCells * graph.BlockCells

	none = graph.None
)

// A node is a block or a cell of one floor.
type node struct {
	// feet is where a body stands in it, and floorY the height of the surface under its middle.
	feet   geom.Vec3
	floorY float32
	// lowY and highY bound a block's floor.
	lowY, highY float32
	// links has the node that can be walked to and back from through each side. A block's lead only to blocks.
	links [graph.Sides]int32
	// next is another floor of the same block or cell.
	next    int32
	polygon int32
	// at is its least cell, counted from the apron's corner.
	at   [2]int16
	area graph.Area
	// tried has a bit for each side that has been walked through.
	tried uint8
	// standing says that a body can be there. clear says that it touches nothing there but the floor.
	standing, clear bool
}

func (n *node) isBlock() bool { return n.area&graph.Coarse != 0 }

func (n *node) cells() int {
	if n.isBlock() {
		return graph.BlockCells
	}
	return 1
}

func (n *node) inApron() bool {
	return min(n.at[0], n.at[1]) < apronCells || max(n.at[0], n.at[1]) >= apronCells+graph.TileCells
}

// A Baker has the scratch space to bake tiles, for one goroutine.
type Baker struct {
	level   *level.Level
	profile graph.Profile
	grid    graph.Grid
	isLarge bool

	space         *solid.Space
	walker        walk.Walker
	stand, crouch walk.Shape
	slopeCosine   float32
	// cellRiseM is the most that walkable ground rises from one cell to the next.
	cellRiseM float32

	// corner is the apron's least corner, and cornerCell the same in cells from the grid's origin.
	corner     geom.Vec3
	cornerCell [2]int
	waters     []*level.Water
	indices    []uint32
	faces      []face
	edges      map[uint64]uint8
	blocks     [blocksAcross * blocksAcross]block
	nodes      []node
	firstCell  [cellsAcross * cellsAcross]int32
	surfaces   []surface
	queue      []int32
	members    [graph.TileCells][graph.TileCells]int32
}

// NewGrid returns the tiles that cover a box of a level.
func NewGrid(l *level.Level, box geom.Box) graph.Grid {
	// With the middles of blocks on a terrain's vertices, the mesh ends half a block from a steep triangle.
	phase := l.Bounds().Min
	if fields := l.HeightFields(); len(fields) > 0 {
		phase = fields[0].Corner.Narrow()
	}
	const cells geom.Grid = 1 / graph.CellM
	phase = cells.Snap(phase)
	start := func(least, phase float32) float32 {
		return phase + float32(math.Floor(float64(least-phase))) - 1.5*blockM
	}
	origin := geom.V(start(box.Min.X, phase.X), 0, start(box.Min.Z, phase.Z))
	size := box.Max.Sub(origin)
	return graph.Grid{Origin: origin, Tiles: [2]int{int(size.X/tileM) + 1, int(size.Z/tileM) + 1}}
}

// NewBaker returns a baker of a level's tiles.
func NewBaker(l *level.Level, profile graph.Profile, grid graph.Grid) *Baker {
	b := &Baker{level: l, profile: profile, grid: grid, space: solid.NewSpace(l), edges: map[uint64]uint8{}}
	size := l.Bounds().Max.Sub(l.Bounds().Min)
	b.isLarge = max(size.X, size.Z) >= largeLevelM
	shape := func(heightM float32) walk.Shape {
		stepM := min(profile.StepM, heightM-profile.RadiusM-profile.RadiusM-0.01)
		return walk.Shape{RadiusM: profile.RadiusM, HeightM: heightM, StepM: stepM, SlopeLimit: geom.Degrees(profile.SlopeDeg)}
	}
	b.stand = shape(profile.StandM)
	b.crouch = shape(profile.CrouchM)
	sine, cosine := b.stand.SlopeLimit.SinCos()
	b.slopeCosine = cosine - 0.001
	b.cellRiseM = float32(graph.CellM*sine) / cosine
	return b
}

// A Tile is the polygons of one tile, and the ways between them and to the next tiles.
type Tile struct {
	polygons []graph.Polygon
	joins    []graph.Join
	// exits lead through the +X and +Z borders, to the entrances of the next tile.
	exits, entrances []doorway
}

// A doorway is a stretch of a tile's border, and the floor of the node that is on its greater side.
type doorway struct {
	polygon     int32
	floorY      float32
	from, until uint16
	side        graph.Side
}

// Bake bakes the tile at an index of the grid.
func (b *Baker) Bake(index int) (Tile, error) {
	b.cornerCell[0] = index%b.grid.Tiles[0]*graph.TileCells - apronCells
	b.cornerCell[1] = index/b.grid.Tiles[0]*graph.TileCells - apronCells
	b.corner = b.grid.ToWorld(float32(b.cornerCell[0]), float32(b.cornerCell[1]))
	b.nodes = b.nodes[:0]
	b.gatherFaces()
	if len(b.faces) == 0 {
		return Tile{}, nil
	}
	if err := b.fillBlocks(); err != nil {
		return Tile{}, err
	}
	for i := range b.blocks {
		b.addFloors(i)
	}
	b.linkBlocks()
	b.linkCells()
	b.trimRim()
	return b.outline(), nil
}

// Assemble joins the tiles of a grid, and drops the islands that are too small to stand on.
func Assemble(profile graph.Profile, grid graph.Grid, tiles []Tile) (*graph.Graph, error) {
	var polygons []graph.Polygon
	first := make([]int32, len(tiles))
	for i := range tiles {
		first[i] = int32(len(polygons))
		polygons = append(polygons, tiles[i].polygons...)
	}
	var joins, crossings []graph.Join
	for i := range tiles {
		for _, j := range tiles[i].joins {
			j.Polygon += first[i]
			j.To += first[i]
			joins = append(joins, j)
		}
		crossings = crossings[:0]
		for _, exit := range tiles[i].exits {
			next := i + [2]int{1, grid.Tiles[0]}[exit.side]
			if next >= len(tiles) || exit.side == 0 && next%grid.Tiles[0] == 0 {
				continue
			}
			if to := tiles[next].entranceAt(exit); to != none {
				portal := graph.Portal{To: first[next] + to, From: exit.from, Until: exit.until, Side: exit.side}
				crossings = append(crossings, graph.Join{Polygon: first[i] + exit.polygon, Portal: portal})
			}
		}
		joins = append(joins, mergeRuns(crossings)...)
	}
	whole, err := graph.New(profile, grid, polygons, joins)
	if err != nil {
		return nil, err
	}
	return withoutScraps(whole, joins)
}

// entranceAt returns the polygon that an exit of the previous tile leads to.
func (t *Tile) entranceAt(exit doorway) int32 {
	const sameFloorM = 0.3
	for _, e := range t.entrances {
		if e.side == exit.side && e.from <= exit.from && exit.until <= e.until && abs(e.floorY-exit.floorY) < sameFloorM {
			return e.polygon
		}
	}
	return none
}

// mergeRuns sorts joins, and makes one of those that continue each other.
func mergeRuns(joins []graph.Join) []graph.Join {
	slices.SortFunc(joins, func(a, b graph.Join) int {
		return cmp.Or(int(a.Polygon-b.Polygon), int(a.To-b.To), int(a.From)-int(b.From))
	})
	merged := joins[:0]
	for _, j := range joins {
		last := len(merged) - 1
		if last >= 0 && merged[last].Polygon == j.Polygon && merged[last].To == j.To && merged[last].Until >= j.From {
			merged[last].Until = max(merged[last].Until, j.Until)
		} else {
			merged = append(merged, j)
		}
	}
	return merged
}

func withoutScraps(g *graph.Graph, joins []graph.Join) (*graph.Graph, error) {
	islandOf, count := g.Islands()
	roomyCells := make([]int, count)
	hasCells := make([]bool, count)
	for i := range g.Polygons {
		if p := &g.Polygons[i]; p.Area&(graph.Tight|graph.Low) == 0 {
			roomyCells[islandOf[i]] += p.Cells()
			hasCells[islandOf[i]] = hasCells[islandOf[i]] || p.Area&graph.Coarse == 0
		}
	}
	var polygons []graph.Polygon
	moved := make([]int32, len(g.Polygons))
	for i, island := range islandOf {
		moved[i] = none
		if roomyCells[island] >= minTerrainIslandCells || hasCells[island] && roomyCells[island] >= minIslandCells {
			moved[i] = int32(len(polygons))
			polygons = append(polygons, g.Polygons[i])
		}
	}
	kept := joins[:0]
	for _, j := range joins {
		j.Polygon, j.To = moved[j.Polygon], moved[j.To]
		if j.Polygon != none {
			kept = append(kept, j)
		}
	}
	return graph.New(g.Profile, g.Grid, polygons, kept)
}

func abs(x float32) float32 { return max(x, -x) }
