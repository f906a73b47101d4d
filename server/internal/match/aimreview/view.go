package aimreview

import (
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/roster"
)

const (
	degreesPerRadian = 180 / math.Pi
	degreesPerAngle  = 180 / float32(geom.HalfTurn)
	// shotConeDeg is how far from the aim an enemy may be, and still count as what a shot was meant for.
	shotConeDeg = 10
	// minRangeM leaves out enemies who fill the screen, and so say nothing of aim.
	minRangeM = 4
	// driftM is further than anyone on foot moves between their place on a screen and their place now.
	driftM = 6
)

// A view is what one player had on screen in a tick.
type view struct {
	reviewer *Reviewer
	client   *roster.Client
	own      *sim.Player
	eye      geom.Vec3
	// forward is where the weapon points, recoil included and spread not.
	forward, right, up geom.Vec3
	// now is the newest frame, and drawn the one nearest to the input's view time.
	now, drawn *sim.Frame
}

// A sighting is an enemy as a player's client had them. The zero value is no one.
type sighting struct {
	id         sim.ID
	feet, head geom.Vec3
	rangeM     float32
	// aim is where the player aims, from the middle of the enemy's chest.
	aim offset
	// missM is how far the aim passes from the line between their feet and head.
	missM float32
}

func (r *Reviewer) viewOf(c *roster.Client, in *sim.Input) view {
	history, slot := r.config.History, c.ID.Slot()
	v := view{reviewer: r, client: c, now: history.Newest(), drawn: history.Newest()}
	v.own = &v.now.Players[slot]
	v.eye = r.world.Eye(v.own)
	// The newest frame has the kick of this tick's shot, which comes from the same seed as its spread.
	recoiled := v.own
	if before := history.At(v.now.Tick - 1); before != nil && slot < len(before.Players) {
		recoiled = &before.Players[slot]
	}
	yaw, pitch := v.own.Yaw+recoiled.RecoilYaw, v.own.Pitch+recoiled.RecoilPitch
	v.forward = geom.Direction(yaw, pitch)
	v.right = geom.Direction(yaw-geom.QuarterTurn, 0)
	v.up = geom.Direction(yaw, pitch+geom.QuarterTurn)
	at := in.ViewTime.Clamped()
	blended := (int(at.Span)*int(at.Blend) + sim.FullBlend/2) / sim.FullBlend
	if drawn := history.At(v.now.Tick - sim.Tick(max(int(at.Age)-blended, 0))); drawn != nil {
		v.drawn = drawn
	}
	return v
}

// nearestToAim returns the enemy at the smallest angle from the aim, among those whom the client knew within a cone.
// With a maxRangeM, they must be no further than that.
func (v *view) nearestToAim(coneDeg, maxRangeM float32) (nearest sighting) {
	slope := coneDeg / degreesPerRadian
	for slot := range v.now.Players {
		// The older frame is seldom in the processor's cache, so the newest rules out most players first.
		to := v.now.Players[slot].Feet.Sub(v.eye)
		aheadM := to.Dot(v.forward)
		widthM := aheadM*slope + driftM
		if aheadM < 0 || maxRangeM > 0 && aheadM > maxRangeM || to.Dot(to)-aheadM*aheadM > widthM*widthM {
			continue
		}
		if seen := v.sight(v.now.ID(slot)); seen.id != 0 && seen.missM/seen.rangeM < slope {
			nearest = seen
			slope = seen.missM / seen.rangeM
		}
	}
	return nearest
}

// sight returns a living enemy on foot as the client had them, or no one.
func (v *view) sight(id sim.ID) sighting {
	world := v.reviewer.world
	p := v.drawn.Player(id)
	if p == nil || id == v.client.ID || !p.Alive() || p.Vehicle != 0 || p.Team.Allied(v.own.Team) || !v.reviewer.config.Knows(v.client, id) {
		return sighting{}
	}
	s := sighting{id: id, feet: p.Feet, head: world.Eye(p)}
	to := s.chest().Sub(v.eye)
	s.rangeM = to.Dot(v.forward)
	if s.rangeM < minRangeM {
		return sighting{}
	}
	rightM, upM := -to.Dot(v.right), -to.Dot(v.up)
	s.aim = offset{rightM / s.rangeM * degreesPerRadian, upM / s.rangeM * degreesPerRadian}
	aboveM, belowM := s.head.Sub(s.chest()).Dot(v.up), s.feet.Sub(s.chest()).Dot(v.up)
	s.missM = offset{rightM, max(upM-aboveM, belowM-upM, 0)}.length()
	return s
}

func (s *sighting) chest() geom.Vec3 { return s.feet.AddScaled(s.head.Sub(s.feet), 0.75) }

// isHidden reports whether the level hides all of an enemy, with a margin for their width and their weapon.
func (v *view) isHidden(s *sighting) bool {
	const marginM = 0.5
	level := v.reviewer.world.Level()
	points := [...]geom.Vec3{s.head.Raised(marginM / 2), s.feet.Raised(marginM / 2), s.chest().AddScaled(v.right, marginM), s.chest().AddScaled(v.right, -marginM), s.chest()}
	for _, point := range points {
		if !level.Blocked(v.eye, point) {
			return false
		}
	}
	return true
}

// turnTicks is how many ticks of a player's turning are remembered.
const turnTicks = 16

// turns remembers how a player's view has moved, tick by tick.
type turns struct {
	ring [turnTicks]offset
	// count is how many ticks in a row the player's own hand has moved the view. A spawn, a vehicle and a lost input
	// all make it jump, so each starts the count again.
	count      int
	yaw, pitch geom.Angle
	life       uint8
	steered    bool
}

func (t *turns) add(p *sim.Player, in *sim.Input) {
	steered := p.Alive() && p.Vehicle == 0 && !in.Guessed
	if steered && t.steered && p.Life == t.life {
		_, cos := p.Pitch.SinCos()
		t.ring[t.count%turnTicks] = offset{float32((t.yaw - p.Yaw).Signed()) * degreesPerAngle * cos, float32((p.Pitch - t.pitch).Signed()) * degreesPerAngle}
		t.count++
	} else {
		t.count = 0
	}
	t.yaw = p.Yaw
	t.pitch = p.Pitch
	t.life = p.Life
	t.steered = steered
}

// ago returns the turn of some ticks before the newest, which must be fewer than count and turnTicks.
func (t *turns) ago(ticks int) offset { return t.ring[(t.count-1-ticks)%turnTicks] }
