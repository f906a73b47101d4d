package main

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/gdext/internal/godot"
	"github.com/salient-net/salient/gdext/internal/outline"
)

// nearShotM is how close to a round's path a player's feet must be for their hitboxes to be drawn.
const nearShotM = 4

// outlineRewoundHitboxes returns lines round the hitboxes near one of this frame's own shots, in
// the poses that the server rewinds them to.
func (c *salientLink) outlineRewoundHitboxes(from, to godot.Vector3) []godot.Vector3 {
	var lines []geom.Vec3
	start := geom.Vec3(from)
	path := geom.Vec3(to).Sub(geom.Vec3(from))
	for i := range c.frame.Sighted {
		o := &c.frame.Sighted[i]
		along := geom.Clamp(o.Feet.Sub(start).Dot(path)/max(path.Dot(path), 1e-6), 0, 1)
		if o.Alive && start.AddScaled(path, along).Sub(o.Feet).Length() <= nearShotM {
			lines = outline.AppendHitboxes(lines, &c.frame.Rules, o.Figure)
		}
	}
	return points(lines, 0)
}
