package sceneimport

import (
	"math"
	"slices"
)

// Terrain addons keep their holes and textures in images, with a pixel for each sample. The collector passes those on
// as they are, because a script takes seconds to go through millions of pixels. A cell takes the texture of its first
// sample.

// paint reads a height map's holes and surfaces.
func (h *heightMap) paint(f *file, s shape) error {
	if slices.ContainsFunc(s.Surfaces, func(i int) bool { return i < 0 || i >= len(f.Surfaces) }) {
		return errDamaged
	}
	images := map[string]array{}
	for name, at := range s.Paint {
		image, err := f.array(at, 1)
		if err != nil {
			return err
		}
		images[name] = image
	}
	fits := func(name string) bool { return images[name].len() == len(h.heights) }
	if fits("terrain3d_control") {
		h.paintTerrain3D(images["terrain3d_control"])
	}
	if fits("hterrain_color") {
		h.cutPaintedHoles(images["hterrain_color"])
	}
	switch splats := images["hterrain_splats"]; {
	case len(images["cells"]) >= h.cells() && len(images["cells"]) > 0:
		h.cellSurfaces = images["cells"][:h.cells()]
	case fits("hterrain_indices") && fits("hterrain_weights"):
		h.paintIndexed(images["hterrain_indices"], images["hterrain_weights"])
	case len(splats) > 0 && len(h.heights) > 0 && splats.len()%len(h.heights) == 0:
		h.paintSplats(splats)
	}
	return nil
}

func (h *heightMap) paintCells(textureOf func(sample int) uint8) {
	h.cellSurfaces = make([]uint8, h.cells())
	for cell := range h.cellSurfaces {
		h.cellSurfaces[cell] = textureOf(cell + cell/(h.width-1))
	}
}

// paintTerrain3D reads a control map. From the top bit, a pixel has the base texture in 5 bits, the overlay in 5 and
// their blend in 8. Its third lowest bit is a hole.
func (h *heightMap) paintTerrain3D(control array) {
	const holeBit = 1 << 2
	for i := range h.heights {
		if control.word(i)&holeBit != 0 {
			h.heights[i] = float32(math.NaN())
		}
	}
	h.paintCells(func(sample int) uint8 {
		pixel := control.word(sample)
		if blend := uint8(pixel >> 14); blend > math.MaxUint8/2 {
			return uint8(pixel >> 22 & 31)
		}
		return uint8(pixel >> 27)
	})
}

// paintSplats reads RGBA images, one after another, in which each channel is the weight of a texture.
func (h *heightMap) paintSplats(splats array) {
	imageBytes := 4 * len(h.heights)
	h.paintCells(func(sample int) (texture uint8) {
		var most uint8
		for i := range min(4*len(splats)/imageBytes, math.MaxUint8) {
			if weight := splats[i/4*imageBytes+4*sample+i%4]; weight > most {
				texture, most = uint8(i), weight
			}
		}
		return texture
	})
}

// paintIndexed reads three textures from the R, G and B of one image, and the weights of the first two from another.
func (h *heightMap) paintIndexed(indices, weights array) {
	h.paintCells(func(sample int) uint8 {
		first, second := int(weights[4*sample]), int(weights[4*sample+1])
		all := []int{first, second, math.MaxUint8 - first - second}
		return indices[4*sample+slices.Index(all, slices.Max(all))]
	})
}

// cutPaintedHoles makes a hole of each sample that is transparent, as are all round it. A hole removes the triangles up
// to the next sample, so cutting every transparent one would let players fall through ground that they can see.
func (h *heightMap) cutPaintedHoles(colors array) {
	isClear := func(column, row int) bool {
		return colors[4*(min(max(row, 0), h.depth-1)*h.width+min(max(column, 0), h.width-1))+3] <= math.MaxUint8/2
	}
	for i := range h.heights {
		isHole := true
		for n := 0; n < 9 && isHole; n++ {
			isHole = isClear(i%h.width+n%3-1, i/h.width+n/3-1)
		}
		if isHole {
			h.heights[i] = float32(math.NaN())
			h.hasPaintedHoles = true
		}
	}
}
