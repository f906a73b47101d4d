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
	jumpAt         int

	goal   geom.Vec3
	goalAt int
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
func (b *Bot) fight(view *client.View, target *client.Other) client.Controls {
	l := &b.locomotion
	if controls, ok := b.pushObjective(view, target); ok {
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
	l := &b.locomotion
	if b.restrafe() {
		l.forward, l.sprint = 1, b.random.Below(5) > 0
	}
	controls := client.Controls{Right: l.right, Forward: 1, Buttons: b.jump()}
	if l.sprint {
		controls.Buttons |= sim.Sprint
	}
	return controls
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

func (b *Bot) jump() sim.Buttons {
	l := &b.locomotion
	if b.tick < l.jumpAt {
		return 0
	}
	first := l.jumpAt == 0
	l.jumpAt = b.tickAfter(2, 8)
	if first {
		return 0
	}
	return sim.Jump
}

// route returns the heading towards a point, or round what blocks the way.
func (b *Bot) route(view *client.View, to geom.Vec3) geom.Angle {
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

// destination returns the objective, unless an enemy is close. Otherwise it returns the nearest known enemy, or else
// one of the enemy's spawn points.
func (b *Bot) destination(view *client.View) geom.Vec3 {
	distracted := b.perception.knowsEnemy && b.perception.nearestEnemy.Sub(view.Local.Feet).Length() <= distractionM
	if point, ok := b.objective(); ok && (!distracted || b.mustTouchGoal()) {
		return point
	}
	if b.perception.knowsEnemy {
		return b.perception.nearestEnemy
	}
	l, spawns := &b.locomotion, b.world.Level().Spawns()
	if len(spawns) > 0 && (b.tick >= l.goalAt || l.goal.Sub(view.Local.Feet).Length() < closeM/3) {
		if spawn := spawns[b.random.Below(len(spawns))]; !view.Local.Team.Allied(sim.Team(spawn.Team)) {
			l.goal, l.goalAt = spawn.Feet, b.tickAfter(20, 40)
		}
	}
	return l.goal
}
