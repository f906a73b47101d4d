package playback

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/gdext/internal/drawn"
	"github.com/salient-net/salient/gdext/internal/link"
)

// recentBullets is how many bullets are remembered, to find the one that an impact belongs to.
const recentBullets = 512

// A bulletTracker turns a replay's shots, pellets and impacts into the events that a client makes of them.
type bulletTracker struct {
	count uint32
	// recent is indexed by a bullet's number, wrapped.
	recent [recentBullets]recentBullet
}

type recentBullet struct {
	number         uint32
	actor          sim.ID
	from, velocity geom.Vec3
	dropMps2       float32
}

// add appends the events of a Shot, a Pellet or an Impact to a frame.
func (t *bulletTracker) add(f *link.Frame, e *replay.Event) {
	event := client.Event{Actor: e.Actor, Target: e.Target, Zone: e.Zone, Weapon: e.Weapon, From: e.From.Metres(), To: e.To()}
	if e.Kind == sim.Impact {
		event.Kind = client.Impact
		event.Normal = e.Path.Metres().Unit()
		event.Surface = e.Surface
		event.Passage = e.Passage
		event.Bullet = t.nearest(e.Actor, event.From)
		f.Events = append(f.Events, event)
		return
	}
	weapon := &rules.Weapon{} // The first version of the format names none.
	if e.Weapon != 0 {
		weapon = &f.Rules.Weapons[e.Weapon-1]
	}
	direction := e.Path.Metres().Unit()
	tracer := t.fire(f, event, weapon, direction)
	if e.Kind == sim.Shot {
		event.Kind = client.Shot
		event.To = tracer.To
		if weapon.Melee {
			event.To = event.From
		}
		f.Events = append(f.Events, event)
	}
	if !weapon.Melee {
		f.Events = append(f.Events, tracer)
	}
	if impact, hit := impactOf(f, tracer, direction); hit && weapon.MuzzleSpeedMps == 0 {
		f.Events = append(f.Events, impact)
	}
}

// fire numbers a bullet, and returns its Tracer.
func (t *bulletTracker) fire(f *link.Frame, tracer client.Event, weapon *rules.Weapon, direction geom.Vec3) client.Event {
	t.count++
	tracer.Kind = client.Tracer
	tracer.Bullet = t.count
	t.recent[t.count%recentBullets] = recentBullet{t.count, tracer.Actor, tracer.From, direction, 0}
	if weapon.MuzzleSpeedMps > 0 {
		tracer.Velocity = direction.Scale(weapon.MuzzleSpeedMps)
		tracer.DropMps2 = weapon.DropMps2
		followArc(f, &tracer, weapon.RangeM/weapon.MuzzleSpeedMps)
		t.recent[t.count%recentBullets] = recentBullet{t.count, tracer.Actor, tracer.From, tracer.Velocity, tracer.DropMps2}
	}
	return tracer
}

// followArc sets where and when the Tracer of a bullet that flies meets the level, or else reaches its range.
func followArc(f *link.Frame, tracer *client.Event, flightS float32) {
	const chords = 12
	tracer.To = tracer.From
	for i := 1; i <= chords; i++ {
		seconds := flightS * float32(i) / chords
		next := tracer.From.AddScaled(tracer.Velocity, seconds).Raised(-tracer.DropMps2 * seconds * seconds / 2)
		if hit, met := drawn.Cast(f, tracer.To, next, drawn.Map); met {
			tracer.Seconds += flightS / chords * hit.DistanceM / next.Sub(tracer.To).Length()
			tracer.To = hit.Point
			return
		}
		tracer.Seconds = seconds
		tracer.To = next
	}
}

// nearest returns the number of the recent bullet of a shooter's whose path passes nearest to a point, or zero.
func (t *bulletTracker) nearest(actor sim.ID, point geom.Vec3) (number uint32) {
	nearestM := float32(1)
	for i := range t.recent {
		b := &t.recent[(t.count+1+uint32(i))%recentBullets]
		if b.actor != actor {
			continue
		}
		seconds := point.Sub(b.from).Flat().Length() / max(b.velocity.Flat().Length(), 1e-6)
		if offM := b.from.AddScaled(b.velocity, seconds).Raised(-b.dropMps2 * seconds * seconds / 2).Sub(point).Length(); offM <= nearestM {
			number, nearestM = b.number, offM
		}
	}
	return number
}

// impactOf returns the Impact at the end of a ray, unless that ends in the air.
func impactOf(f *link.Frame, tracer client.Event, direction geom.Vec3) (impact client.Event, hit bool) {
	// The end is rounded, so the surface is sought a little before it and after.
	const slackM = 0.2
	impact = tracer
	impact.Kind = client.Impact
	impact.From = tracer.To
	impact.Normal = direction.Neg()
	if e := f.Entity(tracer.Target); e != nil {
		impact.Normal = drawn.EntityNormal(f.World, e, tracer.To, direction)
		impact.Surface = f.World.EntitySurface(e)
	}
	if tracer.Target != 0 {
		return impact, true
	}
	met, hit := drawn.Cast(f, tracer.To.AddScaled(direction, -slackM), tracer.To.AddScaled(direction, slackM), drawn.Map)
	impact.Normal = met.Normal
	impact.Surface = met.Surface
	return impact, hit
}
