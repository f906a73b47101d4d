package client

import (
	"math"
	"slices"
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

const (
	// easeHalfLife is how fast a correction fades from the view.
	easeHalfLife = 40 * time.Millisecond
	// easeLimitM is the largest correction to ease; a camera that glides further passes through walls.
	easeLimitM = 2
	// easedM is where an ease ends, so that the view comes to rest on the exact position.
	easedM = 1e-4
)

// An easing hides changes in the prediction behind offsets that fade.
type easing struct {
	offsets []offset
	fadedAt time.Duration
	// before and after are scratch space for one change.
	before, after []place
}

type offset struct {
	id sim.ID
	by geom.Vec3
}

// A place is where the prediction shows a player or a vehicle.
type place struct {
	id   sim.ID
	life uint8
	at   geom.Vec3
}

func (p *predictor) appendPlaces(places []place, now time.Duration) []place {
	previous, f, blend := p.moment(now)
	for i := range 1 + len(p.cast) {
		id := p.realID(f.ID(i))
		places = append(places, place{id, f.Players[i].Life, previous.Players[i].Feet.Lerp(f.Players[i].Feet, blend.Share())})
	}
	for i := range f.Entities {
		if e, from := &f.Entities[i], previous.Entity(f.Entities[i].ID); e.Kind == sim.Vehicle && from != nil {
			places = append(places, place{id: e.ID, at: from.Position.Lerp(e.Position, blend.Share())})
		}
	}
	return places
}

// eased runs something that changes the prediction, and keeps the view from jumping. A teleport snaps.
func (s *Session) eased(now time.Duration, change func()) {
	e := &s.viewer.easing
	e.before = s.predictor.appendPlaces(e.before[:0], now)
	change()
	e.after = s.predictor.appendPlaces(e.after[:0], now)
	e.fade(now)
	for _, is := range e.after {
		was := slices.IndexFunc(e.before, func(p place) bool { return p.id == is.id })
		if was < 0 || e.before[was] == is {
			continue
		}
		by := e.of(is.id).Add(e.before[was].at.Sub(is.at))
		e.offsets = slices.DeleteFunc(e.offsets, func(o offset) bool { return o.id == is.id })
		if e.before[was].life == is.life && by.Length() <= easeLimitM {
			e.offsets = append(e.offsets, offset{is.id, by})
		}
	}
}

func (e *easing) of(id sim.ID) geom.Vec3 {
	for _, o := range e.offsets {
		if o.id == id {
			return o.by
		}
	}
	return geom.Vec3{}
}

func (e *easing) fade(now time.Duration) {
	if len(e.offsets) > 0 {
		left := float32(math.Exp2(-float64(now-e.fadedAt) / float64(easeHalfLife)))
		for i := range e.offsets {
			e.offsets[i].by = e.offsets[i].by.Scale(left)
		}
		e.offsets = slices.DeleteFunc(e.offsets, func(o offset) bool { return o.by.Within(easedM) })
	}
	e.fadedAt = now
}
