package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/sim"
)

const (
	// weaveM is how far off the route's next corner must be for a bot to weave on the way to it.
	weaveM = 5
	// staleTicks is how long a route lasts while the bot does something else.
	staleTicks = 20
	// alignedCos is the cosine of how far a bot may look away from its route, and still steer by looking.
	alignedCos = 0.95
)

// SetNavigator gives the bot routes, for as long as it plays on the navigator's map. With none, it feels its way along
// walls, and seldom finds another floor.
//
// Play updates the navigator, so each bot with a session needs its own. Bots that Think on one goroutine can share one,
// which their caller updates once a tick.
func (b *Bot) SetNavigator(n *nav.Navigator) {
	b.navigator = n
}

// steer returns the next step of the way to a point.
func (b *Bot) steer(view *client.View, to geom.Vec3, agent nav.Agent) nav.Steering {
	if b.navigator == nil {
		heading := b.feelWay(view, to)
		return nav.Steering{Status: nav.Moving, Wish: geom.Direction(heading, 0), Yaw: heading}
	}
	if b.tick-b.steeredAt > staleTicks { // the follower would take the pause for being stuck
		b.follower.Stop()
		b.follower.Steer(b.navigator, &view.Local)
	}
	b.steeredAt = b.tick
	b.follower.Agent = agent
	b.follower.SetGoal(to)
	return b.follower.Steer(b.navigator, &view.Local)
}

// hasRoomToWeave reports whether the route runs straight for a while.
func (b *Bot) hasRoomToWeave(view *client.View, to geom.Vec3) bool {
	if b.navigator == nil {
		return to.Sub(view.Local.Feet).Flat().Length() > weaveM
	}
	route := b.follower.Route()
	return len(route) > 0 && route[0].Feet.Sub(view.Local.Feet).Flat().Length() > weaveM
}

// goTo follows the route to a point. Where there is room it weaves and jumps, as a person under fire does. With no
// target it looks where it goes, and mostly sprints.
func (b *Bot) goTo(view *client.View, target *client.Other, to geom.Vec3) intent {
	const weave = geom.QuarterTurn / 3
	l := &b.locomotion
	step := b.steer(view, to, nav.Agent{})
	s := intent{heading: step.Yaw, status: step.Status, exact: step.Exact}
	s.Controls = b.moveBy(step.Wish)
	s.Buttons = step.Buttons
	b.routeGoal = to
	if step.Exact {
		route := b.follower.Route()
		b.onLink = b.follower.IsOnLink()
		s.locksAim = len(route) > 0 && route[0].Link != nil || target == nil
		return s
	}
	// One who stands can be pushed off an edge, and with no routes any step may lead over one.
	s.free = step.Status != nav.Moving || b.navigator == nil
	if step.Status != nav.Moving {
		s.heading = b.aiming.yaw
		return s
	}
	if b.restrafe() {
		l.sprint = b.random.Below(5) > 0
	}
	if l.sprint && target == nil {
		s.Buttons |= sim.Sprint
	}
	if !b.hasRoomToWeave(view, to) {
		return s
	}
	if target == nil && geom.Direction(b.aiming.yaw, 0).Dot(step.Wish) > alignedCos {
		s.Right = l.right
		s.Forward = 1
	} else {
		heading, _ := geom.Aim(step.Wish)
		along := b.moveAlong(heading - geom.Angle(int32(l.right))*weave)
		s.Right = along.Right
		s.Forward = along.Forward
	}
	s.Buttons |= b.jump(view)
	s.free = true
	s.routeWish = step.Wish
	return s
}

// canReturnFrom reports whether there is a way to a point and a way back, so that going there is no trap.
func (b *Bot) canReturnFrom(view *client.View, point geom.Vec3) bool {
	return b.navigator == nil || b.navigator.Reachable(view.Local.Feet, point) && b.navigator.Reachable(point, view.Local.Feet)
}

// placeNear returns a random place within a radius of a point. With a navigator it is one that can be walked to from
// there.
func (b *Bot) placeNear(point geom.Vec3, radiusM float32) geom.Vec3 {
	if b.navigator != nil {
		if place, ok := b.navigator.RandomPlace(&b.random, point, radiusM); ok {
			return place
		}
	}
	return point.AddScaled(geom.Direction(b.random.Angle(), 0), b.random.Between(0, radiusM))
}
