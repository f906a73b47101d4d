package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

const (
	// closeM is the range that a fight closes to.
	closeM = 15
	// feelerM is how far ahead a wall makes the bot turn, and feelerHeightM is over any stair.
	feelerM       = 2.5
	feelerHeightM = 1
	// stuckM is less than a second's walk should cover.
	stuckM = 1
)

type legs struct {
	right, forward float32
	sprint         bool
	strafeAt       int
	jumpAt         int

	goal   geom.Vec3
	goalAt int
	// A detour holds a heading for a while, to get round what is in the way.
	detour      geom.Angle
	detourUntil int
	// side is the way to turn at a wall. Keeping to one leads along the wall and not to and fro.
	side       geom.Angle
	sideUntil  int
	checkpoint geom.Vec3
	checkAt    int
}

// fight dodges, and closes in from afar.
func (b *Bot) fight(view *client.View, target *client.Other) client.Controls {
	l := &b.legs
	if controls, ok := b.advance(view, target); ok {
		return controls
	}
	if b.restrafe() {
		l.forward = float32(b.random.Below(3) - 1)
		if target.Feet.Sub(view.Local.Feet).Length() > closeM {
			l.forward = min(l.forward+1, 1)
		}
	}
	l.checkAt = 0
	if stance := b.stance(view, target); stance != 0 {
		return client.Controls{Right: l.right, Forward: l.forward, Buttons: stance}
	}
	return client.Controls{Right: l.right, Forward: l.forward, Buttons: b.jump()}
}

// travel runs forward, weaving.
func (b *Bot) travel() client.Controls {
	l := &b.legs
	if b.restrafe() {
		l.forward, l.sprint = 1, b.random.Below(5) > 0
	}
	controls := client.Controls{Right: l.right, Forward: 1, Buttons: b.jump()}
	if l.sprint {
		controls.Buttons |= sim.Sprint
	}
	return controls
}

// restrafe moves to another of left, none and right when it is time, and reports whether it did.
func (b *Bot) restrafe() bool {
	l := &b.legs
	if b.tick < l.strafeAt {
		return false
	}
	l.right = float32((int(l.right)+2+b.random.Below(2))%3 - 1)
	l.strafeAt = b.after(0.3, 1.5)
	return true
}

func (b *Bot) jump() sim.Buttons {
	l := &b.legs
	if b.tick < l.jumpAt {
		return 0
	}
	first := l.jumpAt == 0
	l.jumpAt = b.after(2, 8)
	if first {
		return 0
	}
	return sim.Jump
}

// route returns the heading towards a place, or round what blocks it.
func (b *Bot) route(view *client.View, to geom.Vec3) geom.Angle {
	l, feet := &b.legs, view.Local.Feet
	if b.tick >= l.checkAt {
		if l.checkAt != 0 && feet.Sub(l.checkpoint).Length() < stuckM {
			l.detour = b.random.Angle()
			l.detourUntil = b.after(1, 2.5)
			l.jumpAt = b.tick
		}
		l.checkpoint = feet
		l.checkAt = b.tick + sim.TickRate
	}
	heading := l.detour
	if b.tick >= l.detourUntil {
		heading, _ = geom.Aim(to.Sub(feet))
	}
	// What stands behind the place is not in the way.
	if b.tick%4 != 0 || to.Sub(feet).Length() < feelerM || b.open(view, heading) {
		return heading
	}
	if b.tick >= l.sideUntil {
		l.side, l.sideUntil = geom.Angle(2*b.random.Below(2)-1), b.after(8, 20)
	}
	for eighth := geom.Angle(1); eighth < 8; eighth++ {
		if turned := heading + l.side*eighth*(geom.QuarterTurn/2); b.open(view, turned) {
			l.detour, l.detourUntil = turned, b.after(0.4, 1)
			return turned
		}
	}
	return heading
}

func (b *Bot) open(view *client.View, heading geom.Angle) bool {
	return b.free(view.Local.Feet.Raised(feelerHeightM), heading, feelerM)
}

// free reports whether the level leaves a way ahead. A hill is no obstacle.
func (b *Bot) free(from geom.Vec3, heading geom.Angle, reachM float32) bool {
	hit, blocked := b.world.Level().Raycast(from, geom.Direction(heading, 0), reachM)
	return !blocked || hit.Normal.Y > 0.7
}

// along returns the move axes that go along a heading, wherever the bot looks.
func (b *Bot) along(heading geom.Angle) client.Controls {
	left, ahead := (heading - b.hand.yaw).SinCos()
	return client.Controls{Right: -left, Forward: ahead}
}

// straightTo returns the move axes that lead to a place and stop on it.
func (b *Bot) straightTo(view *client.View, to geom.Vec3) client.Controls {
	const thereM = 0.2
	way := to.Sub(view.Local.Feet).Flat()
	if way.Within(thereM) {
		return client.Controls{}
	}
	heading, _ := geom.Aim(way)
	return b.along(heading)
}

// destination is the nearest known enemy, or else a place where enemies spawn. An objective comes before
// both, unless that enemy is close.
func (b *Bot) destination(view *client.View) geom.Vec3 {
	if place, ok := b.objective(view); ok && (!b.eyes.hasQuarry || b.eyes.quarry.Sub(view.Local.Feet).Length() > distractionM) {
		return place
	}
	if b.eyes.hasQuarry {
		return b.eyes.quarry
	}
	l, spawns := &b.legs, b.world.Level().Spawns()
	if len(spawns) > 0 && (b.tick >= l.goalAt || l.goal.Sub(view.Local.Feet).Length() < closeM/3) {
		if spawn := spawns[b.random.Below(len(spawns))]; sim.Team(spawn.Team) != view.Local.Team {
			l.goal, l.goalAt = spawn.Feet, b.after(20, 40)
		}
	}
	return l.goal
}
