package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

const (
	// closeM is the distance to which a bot approaches the enemy that it is fighting.
	closeM = 15
	// wallProbeM is how far ahead a wall makes the bot turn. The ray is cast at wallProbeHeightM, above any stair.
	wallProbeM       = 2.5
	wallProbeHeightM = 1
	// A bot that moves less than stuckM in a second is stuck.
	stuckM = 1
)

type locomotion struct {
	right, forward float32
	sprint         bool
	strafeAt       int
	// A jump for no reason is next made at jumpAt. The bot does not steer until landsAt, or steers freely until steersUntil.
	jumpAt, landsAt, steersUntil int
	// With no navigator, the bot moves along shy, away from an edge, until shyUntil.
	shy      geom.Vec3
	shyUntil int

	// A detour holds a heading for a while, to get round what is in the way.
	detour      geom.Angle
	detourUntil int
	// side is the direction to turn at a wall. Keeping the same side makes the bot follow the wall instead of
	// oscillating.
	side       geom.Angle
	sideUntil  int
	checkpoint geom.Vec3
	checkAt    int
}

// fight returns the movement during a fight: it strafes, and approaches a distant enemy.
func (b *Bot) fight(view *client.View, target *client.Other) intent {
	l := &b.locomotion
	rangeM := target.Feet.Sub(view.Local.Feet).Length()
	if rangeM > b.inventory.reachM() && b.canReturnFrom(view, target.Feet) {
		return b.goTo(view, target, target.Feet)
	}
	if b.restrafe() {
		l.forward = float32(b.random.Below(3) - 1)
		if rangeM > closeM {
			l.forward = min(l.forward+1, 1)
		}
	}
	l.checkAt = 0
	s := intent{Controls: client.Controls{Right: l.right, Forward: l.forward}, free: true}
	s.Buttons = b.stance(view, target)
	if s.Buttons == 0 {
		s.Buttons = b.jump(view)
	}
	return s
}

// restrafe switches the strafe direction (left, none or right) when a switch is due, and reports whether it did.
func (b *Bot) restrafe() bool {
	l := &b.locomotion
	if b.tick < l.strafeAt {
		return false
	}
	l.right = float32((int(l.right)+2+b.random.Below(2))%3 - 1)
	l.strafeAt = b.tickAfter(0.3, 1.5)
	return true
}

// jump returns the button every few seconds, if there is ground to land on.
func (b *Bot) jump(view *client.View) sim.Buttons {
	const marginS = 0.25
	l, p := &b.locomotion, &view.Local
	if b.tick < l.jumpAt {
		return 0
	}
	first := l.jumpAt == 0
	l.jumpAt = b.tickAfter(2, 8)
	r := &b.world.Rules().Movement
	flightS := float32(2*r.JumpSpeedMps)/r.GravityMps2 + marginS
	if first || !p.Grounded || !b.hasRunway(view, p.Velocity.Flat().Scale(flightS)) {
		return 0
	}
	// Steering in the air is safe only with room to spare.
	if b.hasRoomAllRound(view) {
		l.steersUntil = b.tickAfter(flightS, flightS)
	} else {
		l.landsAt = b.tickAfter(flightS, flightS)
	}
	return sim.Jump
}

// feelWay returns the heading towards a point, or round what blocks the way.
func (b *Bot) feelWay(view *client.View, to geom.Vec3) geom.Angle {
	l, feet := &b.locomotion, view.Local.Feet
	if b.tick >= l.checkAt {
		if l.checkAt != 0 && feet.Sub(l.checkpoint).Length() < stuckM {
			l.detour = b.random.Angle()
			l.detourUntil = b.tickAfter(1, 2.5)
			l.jumpAt = b.tick
		}
		l.checkpoint = feet
		l.checkAt = b.tick + sim.TickRate
	}
	heading := l.detour
	if b.tick >= l.detourUntil {
		heading, _ = geom.Aim(to.Sub(feet))
	}
	// A wall behind the goal is not in the way.
	if b.tick%4 != 0 || to.Sub(feet).Length() < wallProbeM || b.wayIsClear(view, heading) {
		return heading
	}
	if b.tick >= l.sideUntil {
		l.side, l.sideUntil = geom.Angle(2*b.random.Below(2)-1), b.tickAfter(8, 20)
	}
	for eighth := geom.Angle(1); eighth < 8; eighth++ {
		if turned := heading + l.side*eighth*(geom.QuarterTurn/2); b.wayIsClear(view, turned) {
			l.detour, l.detourUntil = turned, b.tickAfter(0.4, 1)
			return turned
		}
	}
	return heading
}

func (b *Bot) wayIsClear(view *client.View, heading geom.Angle) bool {
	return b.levelIsClear(view.Local.Feet.Raised(wallProbeHeightM), heading, wallProbeM)
}

// levelIsClear reports whether no wall of the level lies within reachM ahead. A walkable slope does not count.
func (b *Bot) levelIsClear(from geom.Vec3, heading geom.Angle, reachM float32) bool {
	hit, blocked := b.world.Level().Raycast(from, geom.Direction(heading, 0), reachM)
	return !blocked || hit.Normal.Y > 0.7
}

// moveAlong returns the move axes that go along a heading, wherever the bot looks.
func (b *Bot) moveAlong(heading geom.Angle) client.Controls {
	left, ahead := (heading - b.aiming.yaw).SinCos()
	return client.Controls{Right: -left, Forward: ahead}
}

// moveBy is moveAlong for a direction in the world, at most one unit long.
func (b *Bot) moveBy(wish geom.Vec3) client.Controls {
	sin, cos := b.aiming.yaw.SinCos()
	return client.Controls{Right: wish.Dot(geom.V(cos, 0, -sin)), Forward: wish.Dot(geom.V(-sin, 0, -cos))}
}

// straightTo returns the move axes that lead to a point and stop on it.
func (b *Bot) straightTo(view *client.View, to geom.Vec3) client.Controls {
	const thereM = 0.2
	way := to.Sub(view.Local.Feet).Flat()
	if way.Within(thereM) {
		return client.Controls{}
	}
	heading, _ := geom.Aim(way)
	return b.moveAlong(heading)
}
