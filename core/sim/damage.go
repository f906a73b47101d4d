package sim

import (
	"math"

	"github.com/salient-net/salient/core/geom"
)

// resolveDamage applies the tick's shots. They were all fired before any landed, so two players
// can kill each other, and a low slot has no advantage but the credit for a shared kill.
func (w *World) resolveDamage() {
	f := w.frame
	for _, shot := range w.shots {
		if shot.Kind != Shot {
			continue
		}
		w.events = append(w.events, shot)
		if target := f.Player(shot.Target); target != nil && target.Alive() {
			damage := min(uint8(w.rules.Rifle.Damage), target.Health)
			w.events = append(w.events, Event{Kind: Hit, Actor: shot.Actor, Target: shot.Target, Damage: damage})
			if target.Health -= damage; !target.Alive() {
				w.kill(shot.Target, shot.Actor)
			}
		}
	}
	for slot := range f.Players {
		switch p := &f.Players[slot]; {
		case p.Alive() && p.Feet.Y < w.killY():
			w.kill(f.ID(slot), 0)
		case !p.Alive() && p.Present() && p.DeadTicks < math.MaxInt32:
			p.DeadTicks++
		}
	}
}

func (w *World) killY() float32 { return w.level.Bounds().Min.Y - w.rules.Match.KillDepthM }

func (w *World) kill(victim, killer ID) {
	p := w.frame.Player(victim)
	p.Health, p.Velocity, p.ReloadTicks, p.CooldownTicks, p.Sprinting = 0, geom.Vec3{}, 0, 0, false
	w.events = append(w.events, Event{Kind: Killed, Actor: killer, Target: victim})
}

// RespawnTicks returns how long a dead player still has to wait.
func (w *World) RespawnTicks(p *Player) int {
	return max(int(ticksIn(w.rules.Match.RespawnS))-int(p.DeadTicks), 0)
}
