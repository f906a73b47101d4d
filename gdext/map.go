package main

import (
	"fmt"

	"github.com/salient-net/salient/gdext/internal/godot"
	"github.com/salient-net/salient/gdext/internal/mapmesh"
)

func (c *netClient) mapName() string {
	if c.frame.Level == nil {
		return ""
	}
	return c.frame.Level.Name()
}

// mapChunks splits the map on first use: a game that has its own art never asks.
func (c *netClient) mapChunks() []mapmesh.Chunk {
	if c.chunks == nil && c.frame.Level != nil {
		c.chunks = mapmesh.Split(c.frame.Level)
	}
	return c.chunks
}

func (c *netClient) mapChunkArrays(index int) (godot.Array, error) {
	chunks := c.mapChunks()
	if index < 0 || index >= len(chunks) {
		return nil, fmt.Errorf("there is no chunk %d: get_map_chunk_count() is %d", index, len(chunks))
	}
	return godot.MeshArrays(chunks[index].Mesh()), nil
}
