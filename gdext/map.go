package gdext

import (
	"fmt"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/gdext/internal/godot"
)

func (c *salientLink) mapName() string {
	if c.frame.Level == nil {
		return ""
	}
	return c.frame.Level.Name()
}

// mapBounds returns the least and the greatest corner.
func (c *salientLink) mapBounds() []godot.Vector3 {
	var box geom.Box
	if c.frame.Level != nil {
		box = c.frame.Level.Bounds()
	}
	return []godot.Vector3{toScene(c.frame, box.Min), toScene(c.frame, box.Max)}
}

func (c *salientLink) destructibleCenters() (centers []godot.Vector3) {
	if c.frame.Level != nil {
		for _, wall := range c.frame.Level.Fixtures().Destructibles {
			centers = append(centers, toScene(c.frame, wall.Center))
		}
	}
	return centers
}

// mapChunks starts to split the map on first use, as a game that has its own art never asks. It
// returns none until that is done.
func (c *salientLink) mapChunks() []mapChunk {
	if c.frame.Level == nil {
		return nil
	}
	if c.chunks == nil {
		c.chunks = startMapSplit(c.frame.Level, c.frame.Local.Feet, func(work func()) { go work() })
	}
	return c.chunks.result()
}

func (c *salientLink) mapChunkArrays(index int) (godot.Array, error) {
	chunks := c.mapChunks()
	if index < 0 || index >= len(chunks) {
		return nil, fmt.Errorf("there is no chunk %d: the map has %d", index, len(chunks))
	}
	return godot.MeshArrays(chunks[index].mesh()), nil
}
