package sim

import "github.com/salient-net/salient/core/geom"

func (w *World) shootSlot(_, slot int) {
	w.shots[slot] = Event{}
	p, in := &w.frame.Players[slot], w.input(slot)
	if p.Alive() && w.operateRifle(p, in.Buttons) {
		w.shots[slot] = w.hitscan(slot, in)
	}
}

// operateRifle runs the timers and the magazine, and reports whether a round is fired.
func (w *World) operateRifle(p *Player, buttons Buttons) bool {
	rifle := &w.rules.Rifle
	if p.CooldownTicks > 0 {
		p.CooldownTicks--
	}
	switch {
	case p.ReloadTicks > 0:
		if p.ReloadTicks--; p.ReloadTicks == 0 {
			p.Rounds = uint8(rifle.Magazine)
		}
	case p.Rounds == 0 || buttons&Reload != 0 && int(p.Rounds) < rifle.Magazine:
		p.ReloadTicks = ticksIn(rifle.ReloadS)
	case buttons&Fire != 0 && p.CooldownTicks == 0:
		p.Rounds--
		p.Shots++
		p.CooldownTicks = ticksIn(60 / rifle.RoundsPerMinute)
		return true
	}
	return false
}

// hitscan follows a round through the level, and through the enemies as the shooter saw them.
// Other slots are being written meanwhile, so it reads only their teams, lives and trails.
func (w *World) hitscan(slot int, in Input) Event {
	f, shooter := w.frame, &w.frame.Players[slot]
	from, direction := w.Eye(shooter.Feet), w.spread(shooter, in.Seed)
	reach := w.rules.Rifle.RangeM
	if hit, ok := w.level.Raycast(from, direction, reach); ok {
		reach = hit.DistanceM
	}
	shot, sight := Event{Kind: Shot, Actor: f.ID(slot), From: from, Direction: direction}, in.Sight.Clamped()
	for other := range f.trails {
		if target := &f.Players[other]; !target.Alive() || target.Team == shooter.Team {
			continue
		}
		if feet, there := f.seenAt(other, sight); there {
			if distance, hit := w.RayPlayer(from, direction, feet); hit && distance < reach {
				reach, shot.Target = distance, f.ID(other)
			}
		}
	}
	shot.DistanceM = reach
	return shot
}

// spread returns the direction of a round, evenly distributed over the rifle's cone.
func (w *World) spread(p *Player, seed uint32) geom.Vec3 {
	random := geom.Random(seed)
	sinCone, cosCone := geom.Degrees(w.rules.Rifle.SpreadDeg).SinCos()
	off := float32(sinCone / cosCone * geom.Sqrt(random.Float()))
	sin, cos := random.Angle().SinCos()
	right, up := geom.Direction(p.Yaw-geom.QuarterTurn, 0), geom.Direction(p.Yaw, p.Pitch+geom.QuarterTurn)
	return geom.Direction(p.Yaw, p.Pitch).AddScaled(right, float32(off*cos)).AddScaled(up, float32(off*sin)).Unit()
}

// Eye returns where a player with these feet sees and shoots from.
func (w *World) Eye(feet geom.Vec3) geom.Vec3 { return feet.Raised(w.rules.Body.EyeHeightM) }
