package gdext

import (
	"math/bits"
	"slices"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/gdext/internal/drawn"
	"github.com/salient-net/salient/gdext/internal/figure"
	"github.com/salient-net/salient/gdext/internal/godot"
)

// poseFigures returns the placeholders of the rows of the player table that have a byte other than zero, in the map's
// coordinates: a MultiMesh's buffer and count for the capsules, and the same for the boxes.
func (c *salientLink) poseFigures(wanted []byte, viewer godot.Vector3, zoom float32) godot.Array {
	f := c.frame
	c.figures.Clear()
	for row := range min(len(wanted), 1+len(f.Others)) {
		if o := playerAt(f, row); wanted[row] != 0 && f.World != nil {
			c.figures.Add(f, o, c.motions.Motion(o.ID), toMap(f, viewer), zoom)
		}
	}
	capsules := len(c.figures.Capsules) / figure.InstanceFloats
	boxes := len(c.figures.Boxes) / figure.InstanceFloats
	c.figures.Capsules = padded(c.figures.Capsules)
	c.figures.Boxes = padded(c.figures.Boxes)
	return godot.Array{c.figures.Capsules, capsules, c.figures.Boxes, boxes}
}

// padded rounds a buffer up to a power of two of instances, so that its MultiMesh is seldom resized. Godot does not draw
// the padding.
func padded(buffer []float32) []float32 {
	const least = 32
	length := figure.InstanceFloats << bits.Len(uint(max(len(buffer)/figure.InstanceFloats, least)-1))
	return slices.Grow(buffer, length-len(buffer))[:length]
}

// playerFact makes a method that works out something about the drawn player with an id. It returns zero if there is
// none.
func playerFact[T any](fact func(*salientLink, *client.Other) T) func(*salientLink, sim.ID) T {
	return func(c *salientLink, id sim.ID) (value T) {
		if o := drawn.Player(c.frame, id); o != nil {
			value = fact(c, o)
		}
		return value
	}
}

func (c *salientLink) playerMuzzle(o *client.Other) godot.Vector3 {
	return toScene(c.frame, c.figures.Muzzle(c.frame, o, c.motions.Motion(o.ID)))
}

func (c *salientLink) playerSurface(o *client.Other) string {
	if drawn.Airborne(o) && !c.playerIsInWater(o) {
		return ""
	}
	return surfaceName(c.frame, c.frame.World.SurfaceUnder(o.Feet, c.frame.Entities))
}

func (c *salientLink) playerIsInWater(o *client.Other) bool {
	return c.frame.World.ImmersionM(&sim.Player{Feet: o.Feet}) > 0
}

func (c *salientLink) playerHitboxes(o *client.Other) (boxes godot.Array) {
	for _, box := range c.frame.World.AppendHitboxes(nil, o.Figure) {
		boxes = append(boxes, godot.Dictionary{
			"zone": slices.Index(rules.Zones(), box.Zone), "from": godot.Vector3(box.From), "to": godot.Vector3(box.To), "radius": box.RadiusM,
		})
	}
	return boxes
}
