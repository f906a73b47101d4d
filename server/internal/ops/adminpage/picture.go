package adminpage

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"sync"
	"weak"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

// pictureSide is the length of a picture's longer side, in pixels. Each takes one ray.
const pictureSide = 1024

// A pictureCache has the picture of the last map that was asked for, and does not keep that map in memory.
type pictureCache struct {
	mu    sync.Mutex
	level weak.Pointer[level.Level]
	png   []byte
}

func (c *pictureCache) of(l *level.Level) []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.level.Value() != l {
		var encoded bytes.Buffer
		_ = png.Encode(&encoded, draw(l)) // a buffer takes all, and the picture is never empty
		c.level = weak.Make(l)
		c.png = encoded.Bytes()
	}
	return c.png
}

// draw returns the level's bounds as seen from above, with +X to the right and +Z down. Higher is lighter, slopes and
// edges are lit from the top left, and where there is nothing it is black.
func draw(l *level.Level) *image.Gray {
	bounds := l.Bounds()
	size := bounds.Max.Sub(bounds.Min)
	pixelM := max(size.X, size.Z, 1) / pictureSide
	width, height := max(int(size.X/pixelM), 1), max(int(size.Z/pixelM), 1)
	picture := image.NewGray(image.Rect(0, 0, width, height))
	// aboveM has the depths of the row above, which give the slope.
	aboveM := make([]float32, width)
	for y := range height {
		var leftM float32
		for x := range width {
			from := geom.V(bounds.Min.X+size.X*(float32(x)+0.5)/float32(width), bounds.Max.Y+1, bounds.Min.Z+size.Z*(float32(y)+0.5)/float32(height))
			hit, found := l.Raycast(from, geom.V(0, -1, 0), size.Y+2)
			if found {
				light := 110 - 60*(hit.DistanceM-1)/max(size.Y, 1)
				if leftM > 0 && aboveM[x] > 0 {
					light += 45 * geom.Clamp((leftM+aboveM[x]-2*hit.DistanceM)/pixelM, -1, 1)
				}
				picture.SetGray(x, y, color.Gray{Y: uint8(max(light, 1))})
			}
			leftM = hit.DistanceM
			aboveM[x] = hit.DistanceM
		}
	}
	return picture
}
