package gdext

import (
	"sync/atomic"

	"github.com/salient-net/salient/gdext/internal/godot"
	"github.com/salient-net/salient/gdext/internal/terrain"
)

func (c *salientLink) hasTerrain() bool {
	return c.frame.Level != nil && len(c.frame.Level.HeightFields()) > 0
}

// terrain starts to measure the map's height fields on first use. It returns nil until that is done.
func (c *salientLink) terrain() *terrain.Terrain {
	l := c.frame.Level
	if !c.hasTerrain() {
		return nil
	}
	if c.tiles == nil {
		done := &atomic.Pointer[terrain.Terrain]{}
		c.tiles = done
		go func() { done.Store(terrain.New(l.HeightFields(), l.Surfaces())) }()
	}
	return c.tiles.Load()
}

// terrainTiles returns the tiles to draw for a viewer. With a range, they are the exact ones within it.
func (c *salientLink) terrainTiles(viewer godot.Vector3, exactRangeM float32) (ids []int64) {
	var tiles []terrain.Tile
	switch t := c.terrain(); {
	case t == nil:
	case exactRangeM > 0:
		tiles = t.SelectExact(toMap(c.frame, viewer), exactRangeM)
	default:
		tiles = t.Select(toMap(c.frame, viewer))
	}
	for _, tile := range tiles {
		ids = append(ids, int64(tile))
	}
	return ids
}

// terrainTileArrays returns a tile's mesh in the map's coordinates, or nothing if it has no triangle. An exact one has
// no skirt and no indices.
func (c *salientLink) terrainTileArrays(tile terrain.Tile, exact bool) godot.Array {
	var mesh terrain.Mesh
	if t := c.terrain(); t != nil {
		mesh = t.Mesh(tile, !exact)
	}
	if len(mesh.Indices) == 0 {
		return nil
	}
	var vertices, normals []godot.Vector3
	var colors []godot.Color
	add := func(i int) {
		vertices = append(vertices, godot.Vector3(mesh.Vertices[i]))
		normals = append(normals, godot.Vector3(mesh.Normals[i]))
		colors = append(colors, godot.RGB(mesh.Colors[i]))
	}
	if exact {
		for _, i := range mesh.Indices {
			add(int(i))
		}
		return godot.MeshArrays(vertices, normals, colors)
	}
	for i := range mesh.Vertices {
		add(i)
	}
	return godot.IndexedMeshArrays(vertices, normals, colors, mesh.Indices)
}
