package gdext

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/gdext/internal/godot"
)

func (c *salientLink) setKillCam(on bool) {
	if c.link != nil {
		c.link.InMatch(func(s *client.Session) { s.SetKillCam(on) })
	}
}

func (c *salientLink) skipKillCam() {
	if c.link != nil {
		c.link.InMatch((*client.Session).SkipKillCam)
	}
}

// killCam returns nothing unless one plays. Then it returns the killer, the progress, and the camera's position,
// rotation and zoom.
func (c *salientLink) killCam() godot.Array {
	k := &c.frame.KillCam
	if k.Killer == 0 {
		return nil
	}
	return godot.Array{k.Killer, k.Progress, toScene(c.frame, k.Eye), rotation(k.Yaw, k.Pitch), k.Zoom}
}
