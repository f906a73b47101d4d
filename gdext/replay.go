package gdext

import (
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
