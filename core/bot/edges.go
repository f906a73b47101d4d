package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

const (
	// With no navigator, a bot looks for ground edgeProbeM ahead. It counts down to harmlessDropM below its feet.
	edgeProbeM    = 1.5
	harmlessDropM = 2.5
)

// keepOffEdges changes move axes that would lead off the ground that the bot stands on.
func (b *Bot) keepOffEdges(view *client.View, c *client.Controls) {
	p := &view.Local
	if !p.Grounded && !p.Swimming {
		if b.tick < b.locomotion.landsAt { // the jump was checked for its speed at take-off, so keep that
			c.Right = 0
			c.Forward = 0
		}
		return
	}
	in := client.Controls{Right: c.Right, Forward: c.Forward, Yaw: b.aiming.yaw}.Input()
	wish := in.WishDirection()
	safe := wish
	switch {
	case b.navigator != nil:
		safe = b.navigator.Confine(p, wish)
	case wish != geom.Vec3{} && !p.Swimming && !b.hasGroundAt(p, wish.Unit().Scale(edgeProbeM)):
		safe = wish.Neg()
	}
	if safe != wish {
		along := b.moveBy(safe)
		c.Right = along.Right
		c.Forward = along.Forward
		c.Buttons &^= sim.Jump
	}
}

// hasGroundAt reports whether the level has ground, or a wall, at an offset from a player's feet.
func (b *Bot) hasGroundAt(p *sim.Player, offset geom.Vec3) bool {
	l, waist := b.world.Level(), p.Feet.Raised(wallProbeHeightM)
	ahead := waist.Add(offset)
	return l.Blocked(ahead, ahead.Raised(-wallProbeHeightM-harmlessDropM)) || l.Blocked(waist, ahead)
}

// hasRunway reports whether the ground goes on for a whole offset from the bot's feet.
func (b *Bot) hasRunway(view *client.View, offset geom.Vec3) bool {
	p := &view.Local
	if b.navigator == nil {
		return b.endsSafely(view, offset)
	}
	_, isClear := b.navigator.Ray(p.Feet, p.Feet.Add(offset))
	return isClear
}

// hasRoomAllRound reports whether the ground goes on in every direction for as far as a jump or a dash can lead.
func (b *Bot) hasRoomAllRound(view *client.View) bool {
	const directions, roomM = 8, 7
	for i := range geom.Angle(directions) {
		if !b.endsSafely(view, geom.Direction(i*(1<<16/directions), 0).Scale(roomM)) {
			return false
		}
	}
	return true
}

// endsSafely reports whether a straight move by an offset meets only ground and walls.
func (b *Bot) endsSafely(view *client.View, offset geom.Vec3) bool {
	const probes = 4
	for i := range probes {
		if !b.hasGroundAt(&view.Local, offset.Scale(float32(i+1)/probes)) {
			return false
		}
	}
	return true
}
