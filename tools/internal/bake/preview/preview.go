// Package preview turns a navigation mesh into what the Godot editor draws, so that no script has to loop over
// polygons.
//
// The file is a cache, which the addon of the same release reads: a line that names the format, a line of JSON, and the
// arrays that the JSON points into. Each is a PackedVector3Array, as Godot's bytes_to_var reads it. They hold four
// corners for each piece of ground, or two ends for each line of a link, in the map's coordinates.
package preview

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"maps"
	"math"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/nav"
)

const (
	format = "salient preview 1\n"
	// tileM is the side of the squares that the editor loads and culls.
	tileM = 128
	// A mesh of up to this many pieces is drawn in full from any distance.
	alwaysDetailed = 40_000
	// maxBatchPoints bounds the time that the editor takes over one array. The addon's navigation_view.gd has it too.
	maxBatchPoints = 16384
	// packedVector3Array is the number of that type in Godot's binary serialization.
	packedVector3Array = 36
)

// The kinds of ground. The other kinds of batch are the names of links.
const (
	reachable   = "reachable"
	unreachable = "unreachable"
)

type header struct {
	// Origin leads from the map's coordinates to the scene's.
	Origin [3]float64 `json:"origin"`
	// Spawns has only those that the bake found.
	Spawns []spawn `json:"spawns"`
	// Counts has the number of polygons or links of each kind.
	Counts map[string]int `json:"counts"`
	Tiles  []tile         `json:"tiles"`
}

type spawn struct {
	Feet       [3]float32 `json:"feet"`
	YawRadians float64    `json:"yaw"`
	Team       uint8      `json:"team"`
}

type tile struct {
	Min  [3]float32 `json:"min"`
	Max  [3]float32 `json:"max"`
	Near []batch    `json:"near"`
	// Far is drawn in place of Near from a distance, unless it is missing.
	Far []batch `json:"far,omitempty"`
}

type batch struct {
	Kind  string `json:"kind"`
	Start int    `json:"start"`
	End   int    `json:"end"`
}

// A drawing has points by their kind.
type drawing map[string][]geom.Vec3

// contents is what lies in one tile.
type contents struct {
	pieces []piece
	links  []nav.Link
}

// A piece is a polygon, or a part of one that lies closer to uneven ground.
type piece struct {
	corners [4]geom.Vec3
	kind    string
}

// Encode returns the preview of a mesh, which may be nil. reached has a flag for each of its zones.
func Encode(mesh *nav.Mesh, reached []bool, withSpawns bool) ([]byte, error) {
	h := header{Spawns: []spawn{}, Counts: map[string]int{}, Tiles: []tile{}}
	var arrays []byte
	if mesh != nil {
		origin := mesh.Level().Origin()
		h.Origin = [3]float64{origin.X, origin.Y, origin.Z}
		for _, s := range mesh.Level().Spawns() {
			if withSpawns {
				h.Spawns = append(h.Spawns, spawn{triple(s.Feet), s.Yaw.Radians(), s.Team})
			}
		}
		arrays = h.addTiles(mesh, reached)
	}
	text, err := json.Marshal(h)
	return slices.Concat([]byte(format), text, []byte("\n"), arrays), err
}

func (h *header) addTiles(mesh *nav.Mesh, reached []bool) (arrays []byte) {
	tiles := h.sortIntoTiles(mesh, reached)
	pieces := 0
	for _, t := range tiles {
		pieces += len(t.pieces)
	}
	store := func(d drawing) (batches []batch) {
		for _, kind := range slices.Sorted(maps.Keys(d)) {
			for points := range slices.Chunk(d[kind], maxBatchPoints) {
				start := len(arrays)
				arrays = appendArray(arrays, points)
				batches = append(batches, batch{kind, start, len(arrays)})
			}
		}
		return batches
	}
	for _, key := range sortedKeys(tiles) {
		near := tiles[key].detailed()
		bounds := near.bounds()
		t := tile{Min: triple(bounds.Min), Max: triple(bounds.Max), Near: store(near)}
		if pieces > alwaysDetailed {
			t.Far = store(tiles[key].coarse(mesh.Level()))
		}
		h.Tiles = append(h.Tiles, t)
	}
	return arrays
}

func (h *header) sortIntoTiles(mesh *nav.Mesh, reached []bool) map[[2]int]*contents {
	tiles := map[[2]int]*contents{}
	tileAt := func(p geom.Vec3) *contents {
		key := squareOf(p, tileM)
		if tiles[key] == nil {
			tiles[key] = &contents{}
		}
		return tiles[key]
	}
	for i := range mesh.PolygonCount() {
		polygon := mesh.Polygon(i)
		kind := unreachable
		if reached[polygon.Zone] {
			kind = reachable
		}
		t := tileAt(polygon.Corners[0].Add(polygon.Corners[2]).Scale(0.5))
		t.pieces = appendDraped(t.pieces, piece{polygon.Corners, kind}, func(p geom.Vec3) geom.Vec3 { return mesh.Ground(i, p) })
		h.Counts[kind]++
	}
	for _, link := range mesh.Links() {
		t := tileAt(link.From)
		t.links = append(t.links, link)
		h.Counts[link.Kind.String()]++
	}
	return tiles
}

func (d drawing) bounds() geom.Box {
	box := geom.Box{Min: geom.V(math.MaxFloat32, math.MaxFloat32, math.MaxFloat32)}
	box.Max = box.Min.Scale(-1)
	for _, points := range d {
		for _, p := range points {
			box = geom.Box{Min: box.Min.Min(p), Max: box.Max.Max(p)}
		}
	}
	return box
}

// squareOf returns the column and the row of a point in a level grid.
func squareOf(p geom.Vec3, sideM float64) [2]int {
	return [2]int{int(math.Floor(float64(p.X) / sideM)), int(math.Floor(float64(p.Z) / sideM))}
}

func sortedKeys[T any](squares map[[2]int]T) [][2]int {
	return slices.SortedFunc(maps.Keys(squares), func(a, b [2]int) int { return cmp.Or(a[0]-b[0], a[1]-b[1]) })
}

func triple(p geom.Vec3) [3]float32 { return [3]float32{p.X, p.Y, p.Z} }

func appendArray(arrays []byte, points []geom.Vec3) []byte {
	arrays = binary.LittleEndian.AppendUint32(arrays, packedVector3Array)
	arrays = binary.LittleEndian.AppendUint32(arrays, uint32(len(points)))
	for _, p := range points {
		for _, number := range triple(p) {
			arrays = binary.LittleEndian.AppendUint32(arrays, math.Float32bits(number))
		}
	}
	return arrays
}
