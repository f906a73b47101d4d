package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/sim"
)

// A bot never stays in one spot for long, whether it is stuck, camping or in a duel. It first walks to a place nearby.
// If that does not get it away, it runs and jumps in random directions.

const (
	// spotM is the radius of one spot.
	spotM = 2
	// A bot leaves a spot after leaveTicks, and struggles after struggleTicks.
	leaveTicks, struggleTicks = 4 * sim.TickRate, 6 * sim.TickRate
	// linkWaitTicks is how long it waits on its route, as for a lift.
	linkWaitTicks = 8 * sim.TickRate
	// elsewhereM is how far it goes.
	elsewhereM = 12
)

type restlessness struct {
	spot  geom.Vec3
	since int
	// elsewhere is the place to walk to, and heading the direction to struggle in. Each holds until chooseAt.
	elsewhere geom.Vec3
	heading   geom.Angle
	chooseAt  int
}

// noteProgress starts a new spot, if the bot has left the last one.
func (b *Bot) noteProgress(view *client.View) {
	r, p := &b.restlessness, &view.Local
	if r.since == 0 || p.Feet.Sub(r.spot).Length() > spotM || p.Vehicle != 0 {
		r.spot = p.Feet
		r.since = b.tick
	}
}

// leaveSpot returns the intent of a bot that has stayed too long, if it has.
func (b *Bot) leaveSpot(view *client.View, target *client.Other) (s intent, leaving bool) {
	r := &b.restlessness
	stayed := b.tick - r.since
	if stayed < leaveTicks {
		return s, false
	}
	if b.tick >= r.chooseAt {
		r.elsewhere = b.placeNear(view.Local.Feet, elsewhereM)
		r.heading = b.random.Angle()
		r.chooseAt = b.tickAfter(0.8, 1.2)
	}
	if stayed < struggleTicks {
		s = b.goTo(view, target, r.elsewhere)
		if s.status == nav.Arrived {
			r.chooseAt = 0
		}
		return s, true
	}
	b.endTask()
	s = intent{Controls: b.moveAlong(r.heading), heading: r.heading, exact: true}
	if !b.endsSafely(view, geom.Direction(r.heading, 0).Scale(2*spotM)) {
		r.chooseAt = 0
		return intent{heading: r.heading}, true
	}
	if b.tick%(sim.TickRate/2) == 0 {
		s.Buttons = sim.Jump | b.useNearbyMover(view)
	}
	return s, true
}
