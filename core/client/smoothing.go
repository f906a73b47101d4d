package client

import (
	"math"
	"slices"
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

const (
	// smoothingHalfLife is how fast a correction fades from the view.
	smoothingHalfLife = 40 * time.Millisecond
	// maxSmoothedM is the largest correction to smooth; a camera that glides further passes through walls.
	maxSmoothedM = 2
	// minOffsetM is where an offset is dropped, so that the view comes to rest on the exact position.
	minOffsetM = 1e-4
)

// An errorSmoother hides corrections of the prediction. A player or an entity that a correction has moved is drawn with
// an offset back to where it was, and the offset fades.
type errorSmoother struct {
	world   *sim.World
	offsets []smoothingOffset
	fadedAt time.Duration
	// old and corrected are scratch space for one correction.
	old, corrected []predictedPosition
}

type smoothingOffset struct {
	id     sim.ID
	offset geom.Vec3
}

// A predictedPosition is where the prediction has a player or an entity that moves freely.
type predictedPosition struct {
	id       sim.ID
	life     uint8
	position geom.Vec3
}

func (s *errorSmoother) appendPositions(positions []predictedPosition, f predictedFrames) []predictedPosition {
	for i, id := range f.ids {
		positions = append(positions, predictedPosition{id, f.newest.Players[i].Life, f.feet(i)})
	}
	for i := range f.newest.Entities {
		e := &f.newest.Entities[i]
		if !s.world.Kind(e.Kind).Interpolated() || !isSimulated(s.world, f.ids.local(), e) {
			continue
		}
		if previous := f.previous.Entity(e.ID); previous != nil {
			positions = append(positions, predictedPosition{id: e.ID, position: previous.Position.Lerp(e.Position, f.blend.Share())})
		}
	}
	return positions
}

// before records the prediction as it is before a correction.
func (s *errorSmoother) before(f predictedFrames) { s.old = s.appendPositions(s.old[:0], f) }

// after offsets whatever has moved since before. A spawn, a teleport or a large error is not smoothed.
func (s *errorSmoother) after(now time.Duration, f predictedFrames) {
	s.corrected = s.appendPositions(s.corrected[:0], f)
	s.fade(now)
	for _, corrected := range s.corrected {
		i := slices.IndexFunc(s.old, func(p predictedPosition) bool { return p.id == corrected.id })
		if i < 0 || s.old[i] == corrected {
			continue
		}
		offset := s.offsetOf(corrected.id).Add(s.old[i].position.Sub(corrected.position))
		s.offsets = slices.DeleteFunc(s.offsets, func(o smoothingOffset) bool { return o.id == corrected.id })
		if s.old[i].life == corrected.life && offset.Length() <= maxSmoothedM {
			s.offsets = append(s.offsets, smoothingOffset{corrected.id, offset})
		}
	}
}

// offsetOf returns what to add to the predicted position of a player or an entity.
func (s *errorSmoother) offsetOf(id sim.ID) geom.Vec3 {
	for _, o := range s.offsets {
		if o.id == id {
			return o.offset
		}
	}
	return geom.Vec3{}
}

func (s *errorSmoother) fade(now time.Duration) {
	if len(s.offsets) > 0 {
		left := float32(math.Exp2(-float64(now-s.fadedAt) / float64(smoothingHalfLife)))
		for i := range s.offsets {
			s.offsets[i].offset = s.offsets[i].offset.Scale(left)
		}
		s.offsets = slices.DeleteFunc(s.offsets, func(o smoothingOffset) bool { return o.offset.Within(minOffsetM) })
	}
	s.fadedAt = now
}
