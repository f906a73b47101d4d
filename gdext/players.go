package gdext

import (
	"math"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/gdext/internal/godot"
)

// setInput takes move as Input.get_vector gives it, with forward as negative Y. The game's axes come in two pairs.
func (c *salientLink) setInput(move godot.Vector2, yaw, pitch float64, buttons sim.Buttons, slot int, first, second godot.Vector2) {
	if c.link != nil {
		c.link.SetControls(client.Controls{
			Right: move.X, Forward: -move.Y, Buttons: buttons, Slot: slot,
			Axes: [...]float32{first.X, first.Y, second.X, second.Y},
			// An Angle wraps, so a pitch far past straight up would come back as down.
			Yaw: geom.Radians(yaw), Pitch: geom.Radians(min(max(pitch, -math.Pi/2), math.Pi/2)),
		})
	}
}

func (c *salientLink) setOthers(mode client.Mode) error {
	if c.link == nil {
		return client.ErrNotPlaying
	}
	return c.link.Send(func(s *client.Session) error { return s.SetOthers(mode) })
}

// markers returns the ids, the feet and the yaws of the living teammates.
func (c *salientLink) markers() godot.Array {
	var ids []int64
	var feet []godot.Vector3
	var yaws []float32
	for _, m := range c.frame.Markers {
		if m.Alive && m.ID != c.frame.ID {
			ids = append(ids, int64(m.ID))
			feet = append(feet, toScene(c.frame, m.Feet))
			yaws = append(yaws, float32(m.Yaw.Radians()))
		}
	}
	return godot.Array{ids, feet, yaws}
}

// memberField makes a method that returns one field of the player with an id, or zero if there is none.
func memberField[T any](field func(client.Member) T) func(*salientLink, sim.ID) T {
	return func(c *salientLink, id sim.ID) T {
		if c.link == nil {
			return field(c.replay.Member(id))
		}
		return field(c.link.Member(id))
	}
}

// localBreath returns the share of their breath that the local player has left.
func (c *salientLink) localBreath() float32 {
	return max(1-float32(c.frame.Local.BreathTicks)/max(c.frame.Rules.Water.BreathS*sim.TickRate, 1), 0)
}
