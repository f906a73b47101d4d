package gdext

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/gdext/internal/godot"
	"github.com/salient-net/salient/gdext/internal/playback"
)

// openReplay makes the link show a file or a live address in place of a match that is played.
func (c *salientLink) openReplay(address, password string) {
	c.close()
	c.replay = playback.Open(address, password)
}

func (c *salientLink) replayStatus() godot.Dictionary {
	s := c.replay.Status()
	return godot.Dictionary{"time": s.Time, "start": s.Start, "end": s.End, "live": s.Live, "finished": s.Finished}
}

// mapClearance returns how much of a path is clear of the map, in metres. It keeps a camera out of walls.
func (c *salientLink) mapClearance(from, path godot.Vector3) float32 {
	lengthM := geom.Vec3(path).Length()
	if c.frame.Level != nil && lengthM > 0 {
		if hit, ok := c.frame.Level.Raycast(geom.Vec3(from), geom.Vec3(path).Scale(1/lengthM), lengthM); ok {
			return hit.DistanceM
		}
	}
	return lengthM
}
