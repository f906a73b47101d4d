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
	// berthM is how far from an edge it keeps, and any bot jumps.
	berthM = 0.8
	// A bot stops weaving where walls and edges leave it under leastProgress of its speed along the route.
	leastProgress = 0.4
)

// keepOffEdges changes move axes that would lead off the ground that the bot stands on.
func (b *Bot) keepOffEdges(view *client.View, c *intent) {
	p := &view.Local
	switch isFlying := !p.Grounded && !p.Swimming; {
	case isFlying && b.tick < b.locomotion.landsAt: // the jump was checked for its speed at take-off, so keep that
		c.Right = 0
		c.Forward = 0
		return
	case isFlying && b.tick < b.locomotion.steersUntil:
		return
	}
	in := client.Controls{Right: c.Right, Forward: c.Forward, Yaw: b.aiming.yaw}.Input()
	wish := in.WishDirection()
	safe := wish
	switch {
	case b.navigator != nil:
		safe = b.navigator.Confine(p, wish)
		if safe != wish && safe.Dot(c.routeWish) < float32(leastProgress*c.routeWish.Dot(c.routeWish)) && c.routeWish != (geom.Vec3{}) {
			safe = c.routeWish
		}
	case !p.Swimming:
		safe = b.feelForEdges(p, wish)
	}
	if safe != wish {
		along := b.moveBy(safe)
		c.Right = along.Right
		c.Forward = along.Forward
		c.Buttons &^= sim.Jump
	}
}

// avoidSliding waits with a crouch until the bot has slowed to a walk, where there is an edge about. In some games a crouch
// at speed is a slide, which cannot be stopped.
func (b *Bot) avoidSliding(view *client.View, s *intent) {
	p := &view.Local
	isFast := p.Sprinting || p.Velocity.Flat().Length() > b.world.Rules().Movement.WalkSpeedMps+0.1
	if s.Buttons&sim.Crouch != 0 && p.Stance == sim.Standing && isFast && !b.hasRoomAllRound(view) {
		s.Buttons &^= sim.Crouch | sim.Sprint
	}
}

// feelForEdges is Confine for a bot with no navigator. It looks where the bot wants to go, and to one side in each tick.
func (b *Bot) feelForEdges(p *sim.Player, wish geom.Vec3) geom.Vec3 {
	const sides, shyTicks = 8, 12
	l := &b.locomotion
	if side := geom.Direction(geom.Angle(3*b.tick%sides*(1<<16/sides)), 0); !b.hasGroundAt(p, side.Scale(berthM)) {
		l.shy = side.Neg()
		l.shyUntil = b.tick + shyTicks
	}
	if b.tick < l.shyUntil {
		wish = wish.AddScaled(l.shy, 0.5-min(wish.Dot(l.shy), 0))
		wish = wish.Scale(1 / max(wish.Length(), 1))
	}
	ahead := wish.Unit()
	if wish != (geom.Vec3{}) && !(b.hasGroundAt(p, ahead.Scale(edgeProbeM)) && b.hasGroundAt(p, ahead.Scale(edgeProbeM/3.0))) {
		return p.Velocity.Flat().Scale(-1 / b.world.Rules().Movement.SprintSpeedMps)
	}
	return wish
}

// hasGroundAt reports whether the level has ground, or a wall, at an offset from a player's feet.
func (b *Bot) hasGroundAt(p *sim.Player, offset geom.Vec3) bool {
	l, waist := b.world.Level(), p.Feet.Raised(wallProbeHeightM)
	ahead := waist.Add(offset)
	return l.Blocked(ahead, ahead.Raised(-wallProbeHeightM-harmlessDropM)) || l.Blocked(waist, ahead)
}

// hasRunway reports whether the ground goes on for a whole offset from the bot's feet, and a little round its end.
func (b *Bot) hasRunway(view *client.View, offset geom.Vec3) bool {
	p := &view.Local
	for side := range geom.Angle(4) {
		if !b.hasGroundAt(p, offset.AddScaled(geom.Direction(side*geom.QuarterTurn, 0), berthM)) {
			return false
		}
	}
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
