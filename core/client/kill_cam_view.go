package client

import (
	"math"
	"slices"
	"sort"
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
)

// This file makes the frames of a kill cam.

// A pastTime is a fraction of a tick after a tick.
type pastTime struct {
	tick     sim.Tick
	fraction float64
}

// blendBetween returns how far the time is from one tick to a later one, and stays between the two.
func (t pastTime) blendBetween(from, to sim.Tick) sim.ViewTime {
	span := to.Since(from)
	if span <= 0 {
		return sim.ViewTime{}
	}
	share := min(max((float64(t.tick.Since(from))+t.fraction)/float64(span), 0), 1)
	return sim.ViewTime{Span: uint8(min(span, sim.MaxViewSpan)), Blend: uint16(sim.FullBlend * share)}
}

// draw makes the frame of a time. The game's state of the match is shown as the newest snapshot has it.
func (p *killCamPlayback) draw(now time.Duration, newest *snapshot.Snapshot) *KillCam {
	elapsed := min(max(now-p.startedAt, 0), p.length())
	whole, fraction := math.Modf(elapsed.Seconds() * sim.TickRate)
	killers := pastTime{p.track[0].Tick.Add(int(whole)), fraction}
	others := pastTime{killers.tick.Add(-p.lagTicks), fraction}

	view := &p.drawn.view
	p.drawn.count++
	p.drawn.at = now
	*view = View{ID: p.killer, Tick: others.tick, Fraction: float32(fraction), Words: newest.Words, Others: view.Others[:0], Entities: view.Entities[:0]}
	vehicle := p.drawKiller(killers)
	p.drawOthers(others)
	p.drawEntities(others, vehicle)
	p.walls.measure(p.world, view)

	p.tracers.update(p.world, &p.drawn, &p.events)
	p.showKillersShots(killers.tick)
	for _, explosion := range p.past.explosions {
		if explosion.tick.Since(p.reached) > 0 && others.tick.Since(explosion.tick) >= 0 {
			p.events.add(explosion.event)
		}
	}
	p.reached = others.tick
	p.frame = KillCam{View: *view, Progress: float32(elapsed) / float32(p.length()), Events: p.events.take()}
	return &p.frame
}

// drawKiller sets the view's Local, Eye and Muzzle, and returns the killer's vehicle, whose ID is zero if there is
// none.
func (p *killCamPlayback) drawKiller(t pastTime) (vehicle sim.Entity) {
	at := max(sort.Search(len(p.track), func(i int) bool { return p.track[i].Tick.Since(t.tick) > 0 })-1, 0)
	from, to := &p.track[at], &p.track[min(at+1, len(p.track)-1)]
	if from.Player.Vehicle != to.Player.Vehicle || from.Player.Seat != to.Player.Seat {
		to = from
	}
	blend := t.blendBetween(from.Tick, to.Tick)
	share := blend.Share()
	view := &p.drawn.view
	view.Local = from.Player
	view.Local.Feet = from.Player.Feet.Lerp(to.Player.Feet, share)
	view.Local.Yaw = from.Player.Yaw.Lerp(to.Player.Yaw, share)
	view.Local.Pitch = from.Player.Pitch.Lerp(to.Player.Pitch, share)
	p.world.Declaration().Player.Blend(view.Local.Words[:], to.Player.Words[:], share)
	view.Eye = p.world.Eye(&from.Player).Lerp(p.world.Eye(&to.Player), share)
	view.Muzzle = sim.Muzzle{From: view.Eye, Direction: geom.Direction(view.Local.Aim())}
	if from.Vehicle.ID == 0 {
		return sim.Entity{}
	}
	return rewoundEntity(p.world, &from.Vehicle, &to.Vehicle, blend)
}

func (p *killCamPlayback) drawOthers(t pastTime) {
	at := p.past.indexAt(t.tick)
	for _, id := range p.shown {
		from, fromTick := p.past.nearest(id, at, -1)
		to, toTick := p.past.nearest(id, at+1, +1)
		if from == nil {
			continue
		}
		if to == nil || to.Life != from.Life || to.Vehicle != from.Vehicle {
			to = from
		}
		blend := t.blendBetween(fromTick, toTick)
		p.drawn.shots[id.Slot()] = from.Shots
		other := p.drawn.view.addOther(id, from, p.world.Weapon(from))
		other.Figure = blend.Between(from.Figure(), to.Figure())
		other.Velocity = from.Velocity.Lerp(to.Velocity, blend.Share())
		other.Pitch = from.Pitch.Lerp(to.Pitch, blend.Share())
		p.world.Declaration().Player.Blend(other.State.Words[:], to.Words[:], blend.Share())
	}
}

// drawEntities draws the past's entities, with the killer's vehicle from their track. It leaves out a vehicle whose
// crew is not shown.
func (p *killCamPlayback) drawEntities(t pastTime, vehicle sim.Entity) {
	view, at := &p.drawn.view, p.past.indexAt(t.tick)
	older, newer := &p.past.moments[at], &p.past.moments[min(at+1, len(p.past.moments)-1)]
	blend := t.blendBetween(older.tick, newer.tick)
	view.Entities = append(view.Entities, p.still...)
	for i := range older.entities {
		e := older.entities[i]
		isShownRider := func(o Other) bool { return o.Vehicle == e.ID }
		if e.ID == vehicle.ID || e.Kind == sim.Vehicle && e.Seats != 0 && !slices.ContainsFunc(view.Others, isShownRider) {
			continue
		}
		if later := newer.entity(e.ID); later != nil {
			e = rewoundEntity(p.world, &e, later, blend)
			p.world.Kind(e.Kind).State.Blend(e.Words[:], later.Words[:], blend.Share())
		}
		view.Entities = append(view.Entities, e)
	}
	if vehicle.ID == 0 {
		return
	}
	view.Entities = append(view.Entities, vehicle)
	for i := range view.Others { // the killer's crew would otherwise trail behind it
		if o := &view.Others[i]; o.Vehicle == vehicle.ID {
			o.Feet = p.world.SeatOf(&vehicle, o.Seat)
		}
	}
}

// showKillersShots gives the events of the shots that the track has up to a tick.
func (p *killCamPlayback) showKillersShots(tick sim.Tick) {
	for shown := 0; p.nextPoint < len(p.track) && tick.Since(p.track[p.nextPoint].Tick) >= 0; p.nextPoint++ {
		point := &p.track[p.nextPoint]
		for fired := point.Player.Shots - p.track[p.nextPoint-1].Player.Shots; fired > 0 && shown < maxTracers; fired-- {
			p.tracers.show(p.world, &p.drawn, &p.events, &point.Player, sim.Event{Actor: p.killer, From: point.Shot.From, Direction: point.Shot.Direction})
			shown++
		}
	}
}
