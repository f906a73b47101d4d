package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
)

const (
	// ladderFootM is how far in front of a ladder a bot lines up, and ladderTopM how far past its top it stands.
	ladderFootM = 1
	ladderTopM  = 1
	// floorToleranceM is how near a floor counts as being on it.
	floorToleranceM = 0.5
)

func (b *Bot) nearestLadder(view *client.View) (nearest *level.Ladder) {
	ladders := b.world.Level().Fixtures().Ladders
	nearestM := float32(taskRangeM)
	for i := range ladders {
		if distanceM, ok := inTaskRange(view, ladders[i].Foot, nearestM); ok {
			nearest, nearestM = &ladders[i], distanceM
		}
	}
	return nearest
}

// climb goes up a ladder, fights from its top for a while, and backs down it again.
func (b *Bot) climb(view *client.View, target *client.Other) (s intent, busy bool) {
	l, p := b.task.ladder, &view.Local
	facing := geom.Direction(l.Yaw, 0)
	foot := l.Foot.AddScaled(facing, -ladderFootM)
	top := l.Foot.AddScaled(facing, ladderTopM)
	onTop := p.Feet.Y > l.Foot.Y+l.HeightM-floorToleranceM
	s = intent{heading: l.Yaw, locksAim: true}
	switch b.task.stage {
	case toLadder:
		if game.Ladder.Of(p).Climbing() || foot.Sub(p.Feet).Flat().Within(floorToleranceM) {
			climbS := l.HeightM / b.world.Rules().Movement.LadderSpeedMps
			b.beginStage(upLadder, climbS+2, climbS+3)
		}
		return b.approach(view, target, foot), true
	case upLadder:
		if onTop && p.Grounded {
			b.beginStage(atLadderTop, 3, 8)
		}
		s.Controls = b.straightTo(view, top)
		return s, true
	case atLadderTop:
		s = intent{Controls: b.straightTo(view, top)}
		s.heading, _ = geom.Aim(b.destination(view).Sub(p.Feet))
		if target != nil {
			s.Buttons = b.stance(view, target)
		}
		return s, onTop
	default:
		// A player who backs off the edge grabs the ladder only if they are facing it.
		if game.Ladder.Of(p).Climbing() || facing.Dot(geom.Direction(b.aiming.yaw, 0)) > aheadCos {
			s.Controls = b.straightTo(view, foot)
		}
		if p.Grounded && !onTop {
			b.sidestep(l)
			return s, false
		}
		return s, true
	}
}

// leaveLadder jumps off a ladder that the bot grabbed by accident.
func (b *Bot) leaveLadder(view *client.View) sim.Buttons {
	if held := game.Ladder.Of(&view.Local).Held(b.world.Level()); held != nil && view.Local.Held&sim.Jump == 0 {
		b.sidestep(held)
		return sim.Jump
	}
	return 0
}

// sidestep moves away from a ladder, as running on into it would grab it again.
func (b *Bot) sidestep(l *level.Ladder) {
	b.locomotion.detour = l.Yaw + geom.Angle(2*b.random.Below(2)-1)*(geom.QuarterTurn+geom.QuarterTurn/4)
	b.locomotion.detourUntil = b.tickAfter(0.6, 1)
}
